// The tables of the papers' evidence: scores by λ, the time that APD takes, and scores by error type.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "train/report/sections.h"

static void write_percent_cell(FILE *out, const json_t *score, const char *key)
{
    fputs("<td class='n'>", out);
    gec_markup_percent(out, json_object_get(score, key));
}

static void write_set_rows(FILE *out, const GecScoredSet *set)
{
    static const char *const MEANINGS[] = {
        "plain: without APD or a floor", "precision: best dev F<sub>0.3</sub>",
        "balance: best dev F<sub>0.5</sub>", "recall: best dev F<sub>1</sub>"};
    fprintf(out, "<tr><td rowspan='%d'>", GEC_N_SETTINGS);
    gec_markup_text(out, set->name);
    fputs("<br><span class='note'>", out);
    gec_markup_text(out, set->split);
    fputs(" set, ", out);
    gec_markup_text(out, gec_metric_title(set->metric));
    fputs("</span>", out);
    for (int setting = 0; setting < GEC_N_SETTINGS; setting++) {
        const json_t *score = set->scores[setting],
                     *alarms = json_object_get(score, "false_alarms_per_1000_words");
        fprintf(out, "%s<td>%s<td class='n'>", setting ? "\n<tr>" : "", MEANINGS[setting]);
        gec_markup_value(out, json_object_get(score, "lambda"));
        fprintf(out, "<td class='n'>%g", json_number_value(json_object_get(score, "min_confidence")));
        write_percent_cell(out, score, "precision");
        write_percent_cell(out, score, "recall");
        write_percent_cell(out, score, json_object_get(score, "gleu") ? "gleu" : "f");
        fprintf(out, alarms ? "<td class='n'>%.1f" : "<td>", json_number_value(alarms));
    }
}

void gec_report_settings_table(FILE *out, GecScoredSets sets)
{
    fputs("<table><tr><th>set<th>setting<th class='n'>λ<th class='n'>floor<th class='n'>precision<th "
          "class='n'>recall"
          "<th class='n'>F<sub>0.5</sub> or GLEU<th class='n'>false alarms<br>per 1,000 words\n",
          out);
    for (size_t i = 0; i < sets.count; i++)
        if (*sets.items[i].metric && sets.items[i].scores[GEC_BALANCE])
            write_set_rows(out, &sets.items[i]);
    fputs("</table>\n", out);
}

void gec_report_timing(FILE *out, const json_t *timing)
{
    const json_t *rows = json_object_get(timing, "rows");
    if (!json_array_size(rows))
        return;
    fputs("<h2>Decoding time</h2>\n<p class='note'>Seconds for ", out);
    gec_markup_count(out, json_object_get(timing, "sentences"));
    fputs(" dev sentences on ", out);
    gec_markup_value(out, json_object_get(timing, "device"));
    fputs(", each measured once. λ also changes the output, and so the work.</p>\n<div class='card'><table>"
          "<tr><th>batch<th class='n'>without APD<th class='n'>precision setting<th class='n'>recall setting",
          out);
    double plain_seconds = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        double seconds = json_number_value(json_object_get(row, "seconds"));
        bool is_plain = strcmp(gec_json_text(row, "setting"), gec_setting_names[GEC_PLAIN]) == 0;
        if (is_plain) {
            plain_seconds = seconds;
            fputs("\n<tr><td>", out);
            gec_markup_value(out, json_object_get(row, "batch"));
        }
        fprintf(out, "<td class='n'>%.2f", seconds);
        if (!is_plain && plain_seconds > 0)
            fprintf(out, " <span class='note'>(%+.0f%%)</span>", 100 * (seconds / plain_seconds - 1));
    }
    fputs("\n</table></div>\n", out);
}

typedef struct {
    const char *type;
    const json_t *score;
    double n_gold;
} TypeRow;

static int commoner_first(const void *left, const void *right)
{
    const TypeRow *a = left, *b = right;
    return a->n_gold != b->n_gold ? (a->n_gold < b->n_gold ? 1 : -1) : strcmp(a->type, b->type);
}

static void write_type_row(FILE *out, TypeRow row, const json_t *baseline)
{
    fputs("<tr><td class='word'>", out);
    gec_markup_text(out, row.type);
    fprintf(out, "<td class='n'>%.0f", row.n_gold);
    write_percent_cell(out, row.score, "precision");
    write_percent_cell(out, row.score, "recall");
    write_percent_cell(out, row.score, "f");
    if (baseline) {
        const json_t *theirs = json_object_get(json_object_get(baseline, "types"), row.type);
        double lead = gec_json_number(row.score, "f") - gec_json_number(theirs, "f");
        write_percent_cell(out, theirs, "f");
        fputs("<td class='n'>", out);
        if (isfinite(lead))
            fprintf(out, "%+.2f", 100 * lead);
    }
    fputs("\n", out);
}

bool gec_report_types(FILE *out, const json_t *results, GecArena *arena, GecError *err)
{
    json_t *types = json_object_get(json_object_get(results, "sweep"), "types"), *score;
    const json_t *baseline = json_object_get(json_object_get(results, "analysis"), "baseline");
    TypeRow *rows = GEC_NEW(arena, TypeRow, json_object_size(types), err);
    if (!rows)
        return false;
    size_t n_rows = 0;
    const char *type;
    json_object_foreach (types, type, score) {
        double n_gold = gec_json_number(score, "tp") + gec_json_number(score, "fn");
        if (n_gold > 0)
            rows[n_rows++] = (TypeRow){type, score, n_gold};
    }
    if (!n_rows)
        return true;
    qsort(rows, n_rows, sizeof *rows, commoner_first);

    fputs("<h2>Error types</h2>\n<p class='note'>ERRANT on the dev set at λ = 1, for each type that the gold "
          "has."
          "</p>\n<div class='card'><table><tr><th>type<th class='n'>gold edits<th class='n'>precision"
          "<th class='n'>recall<th class='n'>F<sub>0.5</sub>",
          out);
    if (baseline) {
        fputs("<th class='n'>F<sub>0.5</sub> of ", out);
        gec_markup_value(out, json_object_get(baseline, "name"));
        fputs("<th class='n'>lead", out);
    }
    fputs("\n", out);
    for (size_t i = 0; i < n_rows; i++)
        write_type_row(out, rows[i], baseline);
    fputs("</table></div>\n", out);
    return true;
}
