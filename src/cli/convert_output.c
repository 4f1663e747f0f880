#include "cli/convert_output.h"

#include <stdlib.h>
#include <string.h>

#include "data/corpus/header.h"
#include "data/corpus/labels.h"
#include "score/gold.h"

static int by_number(const void *left, const void *right)
{
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

static bool chosen_annotators(const GecConversion *conversion, const GecM2Block *block,
                              GecM2Annotators *chosen, GecError *err)
{
    if (!gec_m2_annotators(block, conversion->scratch, chosen, err))
        return false;
    if (conversion->annotator != GEC_ALL_ANNOTATORS) {
        chosen->items[0] = conversion->annotator;
        chosen->count = 1;
    }
    qsort(chosen->items, chosen->count, sizeof *chosen->items, by_number);
    return true;
}

static bool apply(const GecConversion *conversion, const GecM2Block *block, int annotator,
                  GecWords *corrected, GecError *err)
{
    return gec_m2_apply(block, annotator, conversion->corpus.name, conversion->scratch, corrected, err);
}

static bool cut_into_tokens(const GecConversion *conversion, GecWords *words, GecError *err)
{
    if (!conversion->by_character)
        return true;
    const char *text = gec_words_join(*words, conversion->scratch, err);
    return text && gec_characters_split(text, conversion->scratch, words, err);
}

static bool extract_edits(const GecConversion *conversion, const GecM2Block *block, GecM2Block *result,
                          GecError *err)
{
    GecArena *scratch = conversion->scratch;
    GecM2Annotators annotators;
    if (!chosen_annotators(conversion, block, &annotators, err) ||
        !cut_into_tokens(conversion, &result->source, err))
        return false;
    for (size_t i = 0; i < annotators.count; i++) {
        GecWords corrected;
        if (!apply(conversion, block, annotators.items[i], &corrected, err) ||
            !cut_into_tokens(conversion, &corrected, err))
            return false;
        if (!gec_block_add_correction(result, annotators.items[i], corrected, conversion->extractor, scratch,
                                      scratch, err))
            return gec_fail_within(err, "%s:%zu", conversion->corpus.name, block->line);
    }
    return true;
}

// The type that the edit would get if it were the sentence's only one; OTHER if it would be cut in several.
static bool give_type(const GecConversion *conversion, const GecM2Block *block, GecM2Edit *edit,
                      GecError *err)
{
    if (gec_m2_is_noop(edit) || gec_m2_is_uncorrected(edit))
        return true;
    enum { CONTEXT_WORDS = 16 }; // so that a long sentence with many edits takes linear time
    int first = GEC_MAX(edit->start - CONTEXT_WORDS, 0);
    size_t end = GEC_MIN((size_t)edit->end + CONTEXT_WORDS, block->source.count);
    GecM2Edit shifted = {edit->start - first, edit->end - first, edit->type, .correction = edit->correction};
    GecM2Block window = {{block->source.items + first, end - first}, .edits = {&shifted, 1, 1}};
    GecWords corrected;
    GecTypedEdits found;
    if (!apply(conversion, &window, 0, &corrected, err) ||
        !gec_annotate(conversion->extractor, window.source, corrected, conversion->scratch, &found, err))
        return gec_fail_within(err, "%s:%zu", conversion->corpus.name, block->line);
    edit->type = found.count == 1 ? found.items->type
                                  : gec_arena_printf(conversion->scratch, err, "%s:OTHER", edit->type);
    return edit->type;
}

// The block with the chosen annotators' edits. One chosen annotator becomes number 0.
static bool select_edits(const GecConversion *conversion, const GecM2Block *block, GecM2Block *result,
                         GecError *err)
{
    *result = (GecM2Block){.source = block->source};
    bool extracts = conversion->extractor && !conversion->keeps_spans;
    if (extracts && !extract_edits(conversion, block, result, err))
        return false;
    for (size_t i = 0; !extracts && i < block->edits.count; i++) {
        const GecM2Edit *edit = &block->edits.items[i];
        if (conversion->annotator != GEC_ALL_ANNOTATORS && edit->annotator != conversion->annotator)
            continue;
        if (!gec_m2_is_noop(edit) && !gec_m2_span_fits(block, edit))
            return gec_fail(err, "%s:%zu: the span %d %d does not fit its sentence of %zu words",
                            conversion->corpus.name, edit->line, edit->start, edit->end, block->source.count);
        if (!gec_m2_add_edit(result, *edit, conversion->scratch, err) ||
            (conversion->extractor &&
             !give_type(conversion, block, &result->edits.items[result->edits.count - 1], err)))
            return false;
    }
    for (size_t i = 0; conversion->annotator != GEC_ALL_ANNOTATORS && i < result->edits.count; i++)
        result->edits.items[i].annotator = 0;
    return true;
}

static bool write_labels(FILE *stream, const GecConversion *conversion, const GecM2Block *block,
                         GecError *err)
{
    GecWords words = block->source;
    if (!words.count)
        return true;
    GecLabels labels = {GEC_NEW(conversion->scratch, bool, words.count, err), words.count,
                        conversion->drop_final_insert};
    if (!labels.is_wrong)
        return false;
    for (size_t i = 0; i < block->edits.count; i++)
        if (!gec_m2_is_noop(&block->edits.items[i]))
            gec_labels_mark_edit(&labels, block->edits.items[i].start, block->edits.items[i].end);
    for (size_t i = 0; i < words.count; i++) {
        for (const char *byte = words.items[i]; *byte; byte++) {
            if (*byte == '"') // as MultiGED has it
                fputc('\\', stream);
            fputc(*byte, stream);
        }
        fputs(labels.is_wrong[i] ? "\ti\n" : "\tc\n", stream);
    }
    fputc('\n', stream);
    return true;
}

static void write_words(FILE *stream, const GecConversion *conversion, GecWords words)
{
    const char *space = conversion->by_character ? "" : " ";
    for (size_t i = 0; i < words.count; i++)
        fprintf(stream, "%s%s", i ? space : "", words.items[i]);
}

// A first pair such as "text" and "correct" would be read as a header, unless it follows one.
static bool looks_like_header(const GecConversion *conversion, GecWords *sentences, size_t count,
                              GecError *err)
{
    GecTableRow row = {GEC_NEW(conversion->scratch, char *, count, err), 0, 0};
    while (row.cells && row.count < count &&
           (row.cells[row.count] = gec_words_join(sentences[row.count], conversion->scratch, err)))
        row.count++;
    return row.count < count || gec_row_is_header(&row);
}

static bool write_tsv_row(FILE *stream, const GecConversion *conversion, const GecM2Block *block,
                          GecError *err)
{
    GecM2Annotators annotators;
    GecWords *cells;
    if (!chosen_annotators(conversion, block, &annotators, err) ||
        !(cells = GEC_NEW(conversion->scratch, GecWords, annotators.count + 1, err)))
        return false;
    cells[0] = block->source;
    for (size_t i = 0; i < annotators.count; i++)
        if (!apply(conversion, block, annotators.items[i], &cells[i + 1], err))
            return false;
    if (block == conversion->corpus.blocks.items &&
        looks_like_header(conversion, cells, annotators.count + 1, err))
        fputs("source\ttarget\n", stream);
    for (size_t i = 0; i <= annotators.count; i++) {
        fputs(i ? "\t" : "", stream);
        write_words(stream, conversion, cells[i]);
    }
    fputc('\n', stream);
    return true;
}

static void write_csv_cell(FILE *stream, const GecConversion *conversion, GecWords words, const char *after)
{
    fputs(words.count && gec_could_be_formula(words.items[0]) ? "\"'" : "\"", stream);
    for (size_t i = 0; i < words.count; i++) {
        fputs(i && !conversion->by_character ? " " : "", stream);
        for (const char *byte = words.items[i]; *byte; byte++)
            fprintf(stream, "%s%c", *byte == '"' ? "\"" : "", *byte);
    }
    fprintf(stream, "\"%s", after);
}

static bool write_csv_row(FILE *stream, const GecConversion *conversion, const GecM2Block *block,
                          GecError *err)
{
    GecWords target;
    if (!apply(conversion, block, conversion->annotator, &target, err))
        return false;
    fputs(block == conversion->corpus.blocks.items ? "source,target\n" : "", stream);
    write_csv_cell(stream, conversion, block->source, ",");
    write_csv_cell(stream, conversion, target, "\n");
    return true;
}

static bool write_sentence(FILE *stream, const GecConversion *conversion, const GecM2Block *block,
                           GecError *err)
{
    GecConvertTarget to = conversion->to;
    if (to == TO_TSV)
        return write_tsv_row(stream, conversion, block, err);
    if (to == TO_CSV)
        return write_csv_row(stream, conversion, block, err);
    if (to == TO_SOURCE || to == TO_TARGET) {
        GecWords words = block->source;
        if (to == TO_TARGET && !apply(conversion, block, conversion->annotator, &words, err))
            return false;
        write_words(stream, conversion, words);
        fputc('\n', stream);
        return true;
    }
    GecM2Block selected;
    if (!select_edits(conversion, block, &selected, err))
        return false;
    if (to == TO_LABELS)
        return write_labels(stream, conversion, &selected, err);
    gec_m2_write_block(stream, &selected);
    return true;
}

bool gec_convert_write(FILE *stream, const void *context, GecError *err)
{
    const GecConversion *conversion = context;
    for (size_t i = 0; i < conversion->corpus.blocks.count; i++) {
        gec_arena_reset(conversion->scratch);
        if (!write_sentence(stream, conversion, &conversion->corpus.blocks.items[i], err))
            return false;
    }
    return true;
}
