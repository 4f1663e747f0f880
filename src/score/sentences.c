#include "score/sentences.h"

#include <string.h>

#include "data/corpus/parallel.h"

static bool push_line(GecLines *lines, char *line, GecArena *arena, GecError *err)
{
    char **slot = line ? GEC_PUSH(arena, lines, err) : NULL;
    if (slot)
        *slot = line;
    return slot;
}

static bool sentences_of_m2(const GecInput *input, GecArena *arena, GecLines *sentences, GecError *err)
{
    GecM2 m2;
    if (!gec_m2_parse(input->lines, input->name, arena, &m2, err))
        return false;
    for (size_t i = 0; i < m2.blocks.count; i++) {
        const GecM2Block *block = &m2.blocks.items[i];
        GecWords words;
        if (!gec_m2_apply(block, gec_m2_first_annotator(block), m2.name, arena, &words, err) ||
            !push_line(sentences, gec_words_join(words, arena, err), arena, err))
            return false;
    }
    return true;
}

static bool sentences_of_rows(const GecInput *input, GecReferences rows, GecArena *arena, GecLines *sentences,
                              GecError *err)
{
    for (const GecReference *row = rows.items; row < rows.items + rows.count; row++) {
        for (size_t i = 1; i < row->corrections.count; i++)
            if (row->corrections.items[i] && *row->corrections.items[i])
                return gec_fail(err,
                                "%s:%zu: expected a source and one correction, but there are more columns",
                                input->name, row->line);
        const char *text = row->corrections.count ? row->corrections.items[0] : NULL;
        if (!gec_reference_is_blank(row) &&
            !push_line(sentences, gec_arena_printf(arena, err, "%s", text ? text : row->source), arena, err))
            return false;
    }
    return true;
}

static bool replace_marks(GecLines sentences, const GecM2 *gold, GecArena *arena, GecError *err)
{
    for (size_t i = 0; i < sentences.count; i++) {
        char **text = &sentences.items[i];
        if (gec_is_mark(*text) && !(*text = gec_words_join(gold->blocks.items[i].source, arena, err)))
            return false;
    }
    return true;
}

static bool starts_with_cell(const char *line, GecWords words)
{
    for (size_t i = 0; i < words.count; i++) {
        line += strspn(line, " ");
        if (strncmp(line, words.items[i], strlen(words.items[i])) != 0)
            return false;
        line += strlen(words.items[i]);
    }
    line += strspn(line, " ");
    return *line == '\t' && !gec_is_blank(line);
}

// Without a header or ids, only this tells a table from text with stray tabs.
static bool repeats_sources(GecLines lines, const GecM2 *gold)
{
    size_t n_repeated = 0, n_lines = 0;
    for (size_t i = 0; i < lines.count && n_lines < gold->blocks.count; i++)
        if (!gec_is_blank(lines.items[i]))
            n_repeated += starts_with_cell(lines.items[i], gold->blocks.items[n_lines++].source);
    return 2 * n_repeated > n_lines;
}

// `convert` leaves such sentences out, so the output for its text lacks them.
static bool restore_unannotated(GecLines *sentences, const GecM2 *gold, GecArena *arena, GecError *err)
{
    size_t n_annotated = 0;
    for (size_t i = 0; i < gold->blocks.count; i++)
        n_annotated += !gold->blocks.items[i].is_unannotated;
    if (sentences->count != n_annotated || n_annotated == gold->blocks.count)
        return true;
    char **given = sentences->items;
    *sentences = (GecLines){0};
    for (const GecM2Block *block = gold->blocks.items; block < gold->blocks.items + gold->blocks.count;
         block++)
        if (!push_line(sentences,
                       block->is_unannotated ? gec_words_join(block->source, arena, err) : *given++, arena,
                       err))
            return false;
    return true;
}

bool gec_input_sentences(const GecInput *file, const GecM2 *gold, GecTableOptions options, GecArena *arena,
                         GecLines *sentences, GecError *err)
{
    *sentences = (GecLines){0};
    GecInput joined = *file, *input = &joined;
    if (!gec_input_pair_essays(input, gold->essay_ids, false, arena, err))
        return false;
    size_t n_wanted = gold->blocks.count;
    const char *unit = "line";
    options.format = gec_input_is_json(input)                                       ? GEC_FORMAT_JSON_PAIRS
                     : options.columns && gec_input_format(input) == GEC_FORMAT_CSV ? GEC_FORMAT_CSV
                                                                                    : GEC_FORMAT_UNKNOWN;
    options.may_be_text = options.format == GEC_FORMAT_UNKNOWN && !repeats_sources(input->lines, gold);
    options.takes_any_label = true;
    GecTable table;
    if (gec_input_is_m2(input)) {
        unit = "M2 block";
        if (!sentences_of_m2(input, arena, sentences, err))
            return false;
    } else if (!gec_table_read(input, options, arena, &table, err)) {
        return false;
    } else if (table.references.count) {
        if (!sentences_of_rows(input, table.references, arena, sentences, err))
            return false;
    } else {
        *sentences = input->lines;
        gec_lines_drop_surplus_blanks(sentences, n_wanted);
    }
    if (!restore_unannotated(sentences, gold, arena, err))
        return false;
    if (sentences->count == n_wanted)
        return replace_marks(*sentences, gold, arena, err);

    size_t n_empty = 0;
    for (size_t i = 0; i < sentences->count; i++)
        n_empty += gec_is_blank(sentences->items[i]);
    return gec_fail(err, "%s has %zu %s%s but %s has %zu sentence%s; they must pair up%s", input->name,
                    sentences->count, unit, sentences->count == 1 ? "" : "s", gold->name, n_wanted,
                    n_wanted == 1 ? "" : "s",
                    n_empty && sentences->count > n_wanted ? " (an empty line counts as a sentence)" : "");
}
