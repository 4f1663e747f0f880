#include "score/input.h"

#include <ctype.h>
#include <string.h>

static const char NO_ERROR[] = "没有错误", CANNOT_ANNOTATE[] = "无法标注";

bool gec_input_read(const char *path, GecArena *arena, GecInput *input, GecError *err)
{
    input->name = gec_input_name(path);
    return gec_lines_read(path, arena, &input->lines, err);
}

static const char *first_text(const GecInput *input)
{
    for (size_t i = 0; i < input->lines.count; i++)
        if (!gec_is_blank(input->lines.items[i]))
            return input->lines.items[i];
    return "";
}

// A sentence may start with the word "S", so it takes an edit line, or nothing but blocks without edits.
bool gec_input_is_m2(const GecInput *input)
{
    bool has_text = false, has_gap = false;
    for (size_t i = 0; i < input->lines.count; i++) {
        const char *line = input->lines.items[i];
        if (i && gec_m2_is_source_line(input->lines.items[i - 1]) && strncmp(line, "A ", 2) == 0 &&
            strstr(line, "|||"))
            return true;
        if (gec_is_blank(line))
            has_gap = true;
        else
            has_text |= !gec_m2_is_source_line(line);
    }
    return *first_text(input) && has_gap && !has_text;
}

bool gec_input_has_columns(const GecInput *input)
{
    const char *line = first_text(input), *tab = strchr(line + strspn(line, " \t"), '\t');
    return tab && !gec_is_blank(tab);
}

bool gec_input_has_labels(const GecInput *input)
{
    size_t n_rows = 0, n_labels = 0;
    for (size_t i = 0; i < input->lines.count; i++) {
        const char *line = input->lines.items[i], *tab = strchr(line + strspn(line, " \t"), '\t');
        n_rows += !gec_is_blank(line);
        const char *label = tab ? tab + 1 + strspn(tab + 1, " ") : "";
        n_labels += *label && strchr("ciCI", *label) && (label[1] == '\t' || gec_is_blank(label + 1));
    }
    return 2 * n_labels > n_rows;
}

// In a row of three or more columns, what follows the first; otherwise NULL.
static const char *after_id(const char *line)
{
    const char *tab = strchr(line, '\t');
    return tab && strchr(tab + 1, '\t') ? tab + 1 : NULL;
}

// Most rows start with a word such as "12" or "dev-12".
static bool has_ids(const GecInput *input)
{
    size_t n_rows = 0, n_ids = 0;
    for (size_t i = 0; i < input->lines.count; i++) {
        const char *line = input->lines.items[i], *end = line;
        while (isgraph((unsigned char)*end))
            end++;
        n_rows += !gec_is_blank(line);
        n_ids += *end == '\t' && after_id(line) && line + strcspn(line, "0123456789") < end;
    }
    return 2 * n_ids > n_rows;
}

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

static bool sentences_of_rows(const GecInput *input, GecArena *arena, GecLines *sentences, GecError *err)
{
    for (size_t i = 0; i < input->lines.count; i++) {
        const char *source = after_id(input->lines.items[i]);
        if (gec_is_blank(input->lines.items[i]))
            continue;
        if (!source)
            return gec_fail(err, "%s:%zu: expected id, source and correction, with tabs between", input->name,
                            i + 1);
        char *text = strchr(source, '\t') + 1;
        if (!gec_is_blank(text + strcspn(text, "\t")))
            return gec_fail(err, "%s:%zu: expected id, source and one correction, but there are more columns",
                            input->name, i + 1);
        if (!push_line(sentences, text, arena, err))
            return false;
    }
    return true;
}

static bool replace_marks(GecLines sentences, const GecM2 *gold, GecArena *arena, GecError *err)
{
    for (size_t i = 0; i < sentences.count; i++) {
        char **text = &sentences.items[i];
        if ((strcmp(*text, NO_ERROR) == 0 || strcmp(*text, CANNOT_ANNOTATE) == 0) &&
            !(*text = gec_words_join(gold->blocks.items[i].source, arena, err)))
            return false;
    }
    return true;
}

bool gec_input_sentences(const GecInput *input, const GecM2 *gold, GecArena *arena, GecLines *sentences,
                         GecError *err)
{
    *sentences = (GecLines){0};
    size_t n_wanted = gold->blocks.count;
    const char *unit = "line";
    if (gec_input_is_m2(input)) {
        unit = "M2 block";
        if (!sentences_of_m2(input, arena, sentences, err))
            return false;
    } else if (has_ids(input)) {
        if (!sentences_of_rows(input, arena, sentences, err))
            return false;
    } else {
        *sentences = input->lines;
        gec_lines_drop_surplus_blanks(sentences, n_wanted);
    }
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

static bool parse_row(const char *row, GecArena *arena, GecReference *reference, GecError *err)
{
    char *rest = gec_arena_strndup(arena, row, strlen(row), err);
    GEC_LIST(const char *) corrections = {0};
    if (!rest)
        return false;
    reference->source = strsep(&rest, "\t");
    if (gec_is_blank(reference->source))
        return gec_fail(err, "the source's column is empty");
    bool is_marked = false;
    for (const char *column; (column = strsep(&rest, "\t"));) {
        bool cannot_annotate = strcmp(column, CANNOT_ANNOTATE) == 0;
        is_marked |= cannot_annotate;
        if (cannot_annotate || gec_is_blank(column))
            continue;
        const char **slot = GEC_PUSH(arena, &corrections, err);
        if (!slot)
            return false;
        *slot = strcmp(column, NO_ERROR) == 0 ? reference->source : column;
    }
    reference->corrections = (GecWords){corrections.items, corrections.count};
    return corrections.count || is_marked || gec_fail(err, "expected a source, a tab and its corrections");
}

bool gec_references_from_table(const GecInput *table, GecArena *arena, GecReferences *references,
                               GecError *err)
{
    *references = (GecReferences){0};
    bool is_numbered = has_ids(table);
    for (size_t i = 0; i < table->lines.count; i++) {
        const char *row = table->lines.items[i];
        if (gec_is_blank(row))
            continue;
        if (is_numbered && !(row = after_id(row)))
            return gec_fail(err, "%s:%zu: expected an id, a source and its corrections, with tabs between",
                            table->name, i + 1);
        GecReference *reference = GEC_PUSH(arena, references, err);
        if (!reference || !parse_row(row, arena, reference, err))
            return gec_fail_within(err, "%s:%zu", table->name, i + 1);
        reference->line = i + 1;
    }
    return true;
}
