// The tables of the papers' evidence: scores by λ, the time that APD takes, and scores by error type.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/sections.h"

static void write_percent_cell(FILE *out, double share)
{
    fputs("<td class='n'>", out);
    gec_markup_percent(out, share);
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
        GecScore score = set->scores[setting] ? *set->scores[setting] : gec_no_score();
        double alarms = score.false_alarms_per_1000_words;
        fprintf(out, "%s<td>%s<td class='n'>", setting ? "\n<tr>" : "", MEANINGS[setting]);
        gec_markup_number(out, score.lambda);
        fprintf(out, "<td class='n'>%g", fmax(score.min_confidence, 0));
        write_percent_cell(out, score.precision);
        write_percent_cell(out, score.recall);
        write_percent_cell(out, gec_headline_of(&score));
        fprintf(out, isnan(alarms) ? "<td>" : "<td class='n'>%.1f", alarms);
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

void gec_report_timing(FILE *out, const GecTiming *timing)
{
    if (!timing || !timing->rows.count)
        return;
    fputs("<h2>Decoding time</h2>\n<p class='note'>Seconds for ", out);
    gec_markup_count(out, timing->sentences);
    fputs(" dev sentences on ", out);
    gec_markup_name(out, timing->device);
    double spread = 0;
    for (size_t i = 0; i < timing->rows.count; i++)
        spread = fmax(spread, timing->rows.items[i].runner_up / timing->rows.items[i].seconds - 1);
    if (timing->rounds > 1)
        fprintf(out, ". Each is the least of %d rounds, and a second round came within %.0f%% of it",
                (int)timing->rounds, ceil(100 * spread));
    else
        fputs(", each measured once", out);
    fputs(". λ also changes the output, and so the work.</p>\n<div class='card'><table>"
          "<tr><th>batch<th class='n'>without APD<th class='n'>precision setting<th class='n'>recall setting",
          out);
    double plain_seconds = 0;
    for (size_t i = 0; i < timing->rows.count; i++) {
        const GecTimingRow *row = &timing->rows.items[i];
        double seconds = fmax(row->seconds, 0);
        bool is_plain = strcmp(row->setting, gec_setting_names[GEC_PLAIN]) == 0;
        if (is_plain) {
            plain_seconds = seconds;
            fputs("\n<tr><td>", out);
            gec_markup_count(out, row->batch);
        }
        fprintf(out, "<td class='n'>%.2f", seconds);
        if (!is_plain && plain_seconds > 0)
            fprintf(out, " <span class='note'>(%+.0f%%)</span>", 100 * (seconds / plain_seconds - 1));
    }
    fputs("\n</table></div>\n", out);
}

typedef struct {
    const char *type;
    const GecScore *score;
    double n_gold;
} TypeRow;

static int commoner_first(const void *left, const void *right)
{
    const TypeRow *a = left, *b = right;
    return a->n_gold != b->n_gold ? (a->n_gold < b->n_gold ? 1 : -1) : strcmp(a->type, b->type);
}

static void write_type_row(FILE *out, TypeRow row, const GecBaseline *baseline)
{
    fputs("<tr><td class='word'>", out);
    gec_markup_text(out, row.type);
    fprintf(out, "<td class='n'>%.0f", row.n_gold);
    write_percent_cell(out, row.score->precision);
    write_percent_cell(out, row.score->recall);
    write_percent_cell(out, row.score->f);
    if (baseline) {
        double theirs = NAN;
        for (size_t i = 0; i < baseline->types.count; i++)
            if (strcmp(baseline->types.items[i].type, row.type) == 0)
                theirs = baseline->types.items[i].score.f;
        double lead = row.score->f - theirs;
        write_percent_cell(out, theirs);
        fputs("<td class='n'>", out);
        if (isfinite(lead))
            fprintf(out, "%+.2f", 100 * lead);
    }
    fputs("\n", out);
}

bool gec_report_types(FILE *out, const GecResults *results, GecArena *arena, GecError *err)
{
    GecTypeScores types = results->sweep ? results->sweep->types : (GecTypeScores){0};
    const GecBaseline *baseline = results->analysis ? results->analysis->baseline : NULL;
    TypeRow *rows = GEC_NEW(arena, TypeRow, types.count, err);
    if (!rows)
        return false;
    size_t n_rows = 0;
    for (size_t i = 0; i < types.count; i++) {
        const GecScore *score = &types.items[i].score;
        if (score->tp >= 0 && score->fn >= 0 && score->tp + score->fn > 0)
            rows[n_rows++] = (TypeRow){types.items[i].type, score, (double)(score->tp + score->fn)};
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
        gec_markup_name(out, baseline->name);
        fputs("<th class='n'>lead", out);
    }
    fputs("\n", out);
    for (size_t i = 0; i < n_rows; i++)
        write_type_row(out, rows[i], baseline);
    fputs("</table></div>\n", out);
    return true;
}
