#include "cli/convert_input.h"

#include "base/escape.h"
#include "data/corpus/corpus.h"
#include "data/corpus/essays.h"
#include "data/corpus/parallel.h"
#include "data/corpus/resemblance.h"
#include "data/corpus/table.h"
#include "text/tokens.h"

// `style` is NULL for text that stays as it is.
static const char *cut(const GecTextStyle *style, const char *text, GecArena *arena, GecError *err)
{
    return style ? gec_tokenized(*style, text, arena, err) : text;
}

static bool add_reference(const GecReference *reference, const GecTextStyle *style, GecArena *arena,
                          GecM2 *corpus, GecError *err)
{
    const char *source = cut(style, reference->source, arena, err);
    GecM2Block *block = source ? gec_m2_add_source(corpus, source, reference->line, arena, err) : NULL;
    bool ok = block;
    if (ok)
        block->is_unannotated = !reference->corrections.count;
    for (size_t i = 0; ok && i < reference->corrections.count; i++) {
        const char *text = reference->corrections.items[i];
        GecM2Edit rewrite = {.end = (int)block->source.count, .type = "R", .annotator = (int)i};
        ok = !text || ((rewrite.correction = cut(style, text, arena, err)) &&
                       gec_m2_add_edit(block, rewrite, arena, err));
    }
    return ok;
}

static bool add_references(const GecConvertInput *input, GecReferences references, GecArena *arena,
                           GecM2 *corpus, GecError *err)
{
    GecTextStyle style = {0};
    if (input->tokenizes && references.count)
        style = gec_text_style_for_raw(
            gec_style_of_sources(&references.items->source, references.count, sizeof *references.items));
    const char *warning = NULL;
    bool ok = gec_find_task_prefix(references, corpus->name, arena, &warning, err);
    for (size_t i = 0; ok && i < references.count; i++)
        ok = add_reference(&references.items[i], input->tokenizes ? &style : NULL, arena, corpus, err);
    if (warning) {
        fputs("gectrain: warning: ", stderr);
        gec_write_string(stderr, warning);
        fputc('\n', stderr);
    }
    return ok;
}

// To write them would call them correct.
static void drop_unannotated(GecM2 *corpus)
{
    size_t n_read = corpus->blocks.count, first_line = 0;
    corpus->blocks.count = 0;
    for (const GecM2Block *block = corpus->blocks.items; block < corpus->blocks.items + n_read; block++)
        if (!block->is_unannotated)
            corpus->blocks.items[corpus->blocks.count++] = *block;
        else if (!first_line)
            first_line = block->line;
    if (first_line)
        fprintf(stderr, "%s:%zu: sentences without a correction, such as this one, were left out: %zu\n",
                corpus->name, first_line, n_read - corpus->blocks.count);
}

static bool read_one_file(GecConvertInput *input, GecArena *arena, GecM2 *corpus, GecReferences *references,
                          GecError *err)
{
    GecInput file;
    GecTable table;
    if (!gec_input_read(input->paths.items[0], input->encoding, arena, &file, err))
        return false;
    if (input->format == GEC_FORMAT_UNKNOWN)
        input->format = gec_input_format(&file);
    if (input->format == GEC_FORMAT_M2)
        return gec_m2_parse(file.lines, file.name, arena, corpus, err);
    if (input->format == GEC_FORMAT_ESSAYS)
        return input->keeps_raw ? gec_essays_paragraphs(&file, arena, references, err)
                                : gec_essays_sentences(&file, (GecTextStyle){0}, arena, corpus, err);
    if (!gec_table_read(&file, (GecTableOptions){input->format, .columns = input->columns}, arena, &table,
                        err))
        return false;
    input->format = table.format;
    *corpus = table.labels;
    *references = table.references;
    return true;
}

bool gec_convert_read(GecConvertInput *input, GecArena *arena, GecM2 *corpus, GecError *err)
{
    *corpus = (GecM2){.name = gec_input_name(input->paths.items[0])};
    GecReferences references = {0};
    if (input->paths.count > 1) {
        if (input->format != GEC_FORMAT_UNKNOWN)
            return gec_fail_usage(err, "--from is for one file; several are a source and its corrections");
        input->format = GEC_FORMAT_TEXT;
    }
    if (!(input->paths.count > 1 ? gec_parallel_read(input->paths, input->encoding, arena, &references, err)
                                 : read_one_file(input, arena, corpus, &references, err)))
        return false;
    if (input->keeps_raw && input->format != GEC_FORMAT_ESSAYS)
        return gec_fail_usage(err, "--raw is for JSON essays, but %s is %s", corpus->name,
                              gec_format_name(input->format));
    if (input->tokenizes && (input->format == GEC_FORMAT_M2 || input->format == GEC_FORMAT_LABELS))
        return gec_fail_usage(err, "--tokenize is for plain text, but %s is %s", corpus->name,
                              gec_format_name(input->format));
    if (input->columns && (input->paths.count > 1 || !references.count || input->format == GEC_FORMAT_ESSAYS))
        return gec_fail_usage(err, "--columns is for a table of sentences, but %s is %s", corpus->name,
                              gec_format_name(input->format));
    if (!add_references(input, references, arena, corpus, err))
        return false;
    drop_unannotated(corpus);
    return true;
}
