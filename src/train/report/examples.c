// Example corrections, as word diffs against their source.
#include <string.h>

#include "base/utf8.h"
#include "train/report/sections.h"

enum { MAX_DIFF_CELLS = 1 << 20 }; // past this, all from the first difference is one change

static void write_words(FILE *out, const char *tag, const char **words, size_t count)
{
    if (!count)
        return;
    fprintf(out, "<%s>", tag);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? " " : "", out);
        gec_markup_text(out, words[i]);
    }
    fprintf(out, "</%s> ", tag);
}

// Item [i, j] is the length of the longest common subsequence of before[i:] and after[j:].
static uint16_t *count_common(GecWords before, GecWords after, GecArena *arena, GecError *err)
{
    size_t stride = after.count + 1;
    uint16_t *common = GEC_NEW(arena, uint16_t, (before.count + 1) * stride, err);
    for (size_t i = before.count; common && i--;)
        for (size_t j = after.count; j--;) {
            uint16_t *cell = &common[i * stride + j];
            *cell = strcmp(before.items[i], after.items[j]) == 0 ? cell[stride + 1] + 1
                                                                 : GEC_MAX(cell[1], cell[stride]);
        }
    return common;
}

static bool write_diff(FILE *out, GecWords before, GecWords after, GecArena *arena, GecError *err)
{
    size_t stride = after.count + 1, i = 0, j = 0;
    const uint16_t *common = NULL;
    if ((before.count + 1) * stride <= MAX_DIFF_CELLS && !(common = count_common(before, after, arena, err)))
        return false;
    while (i < before.count || j < after.count) {
        size_t first_kept = i;
        while (i < before.count && j < after.count && strcmp(before.items[i], after.items[j]) == 0)
            i++, j++;
        write_words(out, "span", before.items + first_kept, i - first_kept);

        size_t first_i = i, first_j = j;
        while (common && i < before.count && j < after.count && strcmp(before.items[i], after.items[j]) != 0)
            if (common[(i + 1) * stride + j] >= common[i * stride + j + 1])
                i++;
            else
                j++;
        if (!common || i == before.count || j == after.count)
            i = before.count, j = after.count;
        write_words(out, "del", before.items + first_i, i - first_i);
        write_words(out, "ins", after.items + first_j, j - first_j);
    }
    return true;
}

static bool write_example(FILE *out, const json_t *example, GecArena *arena, GecError *err)
{
    static const char *const ROWS[] = {"reference", "precision", "balance", "recall"};
    GecWords source, corrected;
    if (!gec_words_split(gec_json_text(example, "source"), arena, &source, err))
        return false;
    fputs("<dl class='card example'>", out);
    for (size_t i = 0; i < GEC_COUNT(ROWS); i++) {
        const json_t *text = json_object_get(example, ROWS[i]);
        if (!json_is_string(text))
            continue;
        fprintf(out, "<dt>%s", ROWS[i]);
        while (i > 0 && i + 1 < GEC_COUNT(ROWS) && json_equal(text, json_object_get(example, ROWS[i + 1])))
            fprintf(out, ", %s", ROWS[++i]);
        fputs("</dt><dd>", out);
        if (!gec_words_split(json_string_value(text), arena, &corrected, err) ||
            !write_diff(out, source, corrected, arena, err))
            return false;
        fputs("</dd>\n", out);
    }
    fputs("</dl>\n", out);
    return true;
}

bool gec_report_examples(FILE *out, const json_t *examples, GecArena *arena, GecError *err)
{
    if (json_array_size(examples))
        fputs("<h2>Examples</h2>\n<p class='note'>The reference and the model's output at each setting, as "
              "changes to the source: <del>removed</del> <ins>added</ins>.</p>\n",
              out);
    for (size_t i = 0; i < json_array_size(examples); i++)
        if (!write_example(out, json_array_get(examples, i), arena, err))
            return false;
    return true;
}
