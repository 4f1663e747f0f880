// The errors of the pseudo-data, by type, beside the real ones.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/sections.h"

enum { REAL, NOISE, N_KINDS };

static const struct {
    const char *label, *color;
} KINDS[N_KINDS] = {{"training pairs", "#2f6fde"}, {"noise", "#e08a1e"}};

typedef struct {
    const char *type;
    double shares[N_KINDS];
} Row;

typedef GEC_LIST(Row) Rows;

static double percent(int64_t count, int64_t whole)
{
    return 100 * (double)GEC_MAX(count, 0) / (double)GEC_MAX(whole, 1);
}

static bool add_rows(Rows *rows, const GecErrorCounts *counts, int kind, GecArena *arena, GecError *err)
{
    for (size_t t = 0; t < counts->types.count; t++) {
        const char *type = counts->types.items[t].type;
        size_t i = 0;
        while (i < rows->count && strcmp(rows->items[i].type, type) != 0)
            i++;
        Row *row = i < rows->count ? &rows->items[i] : GEC_PUSH(arena, rows, err);
        if (!row)
            return false;
        row->type = type;
        row->shares[kind] = percent(counts->types.items[t].edits, counts->edits);
    }
    return true;
}

static int by_real_share(const void *a, const void *b)
{
    const Row *first = a, *second = b;
    double difference = second->shares[REAL] - first->shares[REAL];
    return difference == 0 ? strcmp(first->type, second->type) : difference > 0 ? 1 : -1;
}

static void write_table(FILE *out, Rows rows)
{
    double largest = 1;
    for (size_t i = 0; i < rows.count; i++)
        largest = fmax(largest, fmax(rows.items[i].shares[REAL], rows.items[i].shares[NOISE]));
    fputs("<table><tr><th>type", out);
    for (int kind = 0; kind < N_KINDS; kind++)
        fprintf(out, "<th class='n'><span style='color:%s'>■</span> %s", KINDS[kind].color,
                KINDS[kind].label);
    fputs("<th style='width:45%'>share of edits\n", out);
    for (const Row *row = rows.items; row < rows.items + rows.count; row++) {
        fputs("<tr><td class='word'>", out);
        gec_markup_text(out, row->type);
        fprintf(out, "<td class='n'>%.1f%%<td class='n'>%.1f%%<td>", row->shares[REAL], row->shares[NOISE]);
        for (int kind = 0; kind < N_KINDS; kind++)
            fprintf(out, "<div style='height:6px;margin:2px 0;width:%.1f%%;background:%s'></div>",
                    100 * row->shares[kind] / largest, KINDS[kind].color);
        fputs("\n", out);
    }
    fputs("</table>\n", out);
}

bool gec_report_noise(FILE *out, const GecPseudoResult *pseudo, GecArena *arena, GecError *err)
{
    if (!pseudo)
        return true;
    const GecErrorCounts *counts[N_KINDS] = {&pseudo->real, &pseudo->noise};
    Rows rows = {0};
    for (int kind = 0; kind < N_KINDS; kind++)
        if (!add_rows(&rows, counts[kind], kind, arena, err))
            return false;
    if (!rows.count)
        return true;
    qsort(rows.items, rows.count, sizeof *rows.items, by_real_share);
    fprintf(out,
            "<h2>Noise against real errors</h2>\n<div class='card'>\n<p>The shares by type overlap by "
            "<b>%.0f%%</b>.</p>\n",
            100 * fmax(pseudo->overlap, 0));
    write_table(out, rows);
    for (int kind = 0; kind < N_KINDS; kind++) {
        fprintf(out,
                "<p class='note'>In %.0f sentences of the %s, %.0f%% have an error, and 100 words have "
                "%.1f.</p>\n",
                (double)counts[kind]->sentences, KINDS[kind].label,
                percent(counts[kind]->changed, counts[kind]->sentences),
                percent(counts[kind]->edits, counts[kind]->words));
    }
    fputs("</div>\n", out);
    return true;
}
