// The lambda plot and the training curves.
#include <math.h>
#include <string.h>

#include "base/json.h"
#include "report/chart.h"
#include "report/sections.h"

enum { MAX_CURVE_POINTS = 300, MAX_DOTS = 60 };

// Told apart by the colour-blind, and visible on light and dark.
static const char BLUE[] = "#2f81e0", ORANGE[] = "#e0802b", GREEN[] = "#1fa37a";

typedef struct {
    const char *stage; // of the records to take
    const char *x_key, *y_key;
    double y_scale;
} Selection;

// A resumed run logs again the updates after its checkpoint, and those replace the earlier ones.
static void add_point(GecSeries *series, GecChartPoint point)
{
    if (!isfinite(point.x + point.y))
        return;
    while (series->count && series->points[series->count - 1].x >= point.x)
        series->count--;
    series->points[series->count++] = point;
}

static bool collect(const json_t *records, Selection wanted, GecSeries *series, GecArena *arena,
                    GecError *err)
{
    if (!(series->points = GEC_NEW(arena, GecChartPoint, json_array_size(records), err)))
        return false;
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        GecChartPoint point = {gec_json_number(record, wanted.x_key),
                               gec_json_number(record, wanted.y_key) * wanted.y_scale};
        if (strcmp(gec_json_text(record, "stage"), wanted.stage) == 0)
            add_point(series, point);
    }
    return true;
}

// Replaces each run of neighbouring points by its mean.
static void thin(GecSeries *series)
{
    size_t n_kept = GEC_MIN(series->count, (size_t)MAX_CURVE_POINTS);
    for (size_t i = 0; i < n_kept; i++) {
        size_t first = i * series->count / n_kept, end = (i + 1) * series->count / n_kept;
        GecChartPoint mean = {0};
        for (size_t j = first; j < end; j++) {
            mean.x += series->points[j].x / (double)(end - first);
            mean.y += series->points[j].y / (double)(end - first);
        }
        series->points[i] = mean;
    }
    series->count = n_kept;
}

bool gec_report_lambda_plot(FILE *out, const GecSweepResult *sweep, bool is_standalone, GecArena *arena,
                            GecError *err)
{
    GecSeries series[] = {{"Precision", .color = BLUE},
                          {"Recall", .color = ORANGE},
                          {"F0.5", .color = GREEN, .is_dashed = true}};
    for (size_t i = 0; i < GEC_COUNT(series); i++) {
        if (!(series[i].points = GEC_NEW(arena, GecChartPoint, sweep->points.count, err)))
            return false;
        for (size_t l = 0; l < sweep->points.count; l++) {
            const GecScore *score = &sweep->points.items[l];
            add_point(&series[i],
                      (GecChartPoint){score->lambda,
                                      100 * (double[]){score->precision, score->recall, score->f}[i]});
        }
    }
    GecChartMark marks[GEC_N_SETTINGS];
    size_t n_marks = 0;
    for (size_t i = GEC_PRECISION; i < GEC_N_SETTINGS; i++) {
        double lambda = sweep->chosen[i];
        if (isfinite(lambda))
            marks[n_marks++] = (GecChartMark){gec_setting_names[i], lambda};
    }
    gec_chart_write(out, &(GecChart){.title = "Precision, recall and F0.5 against λ",
                                     .x_label = "λ (lower copies more, higher edits more)",
                                     .y_label = "dev score without a floor (%)",
                                     .width = 860,
                                     .height = 400,
                                     .is_standalone = is_standalone,
                                     .series = series,
                                     .n_series = GEC_COUNT(series),
                                     .marks = marks,
                                     .n_marks = n_marks});
    return true;
}

static const char *title_of(const char *stage)
{
    static const char *const TITLES[][2] = {{"mlm", "Masked-word training"},
                                            {"ged", "Error detection"},
                                            {"reverse", "Reverse model"},
                                            {"pretrain", "Pretraining"},
                                            {"train", "Corrector"}};
    for (size_t i = 0; i < GEC_COUNT(TITLES); i++)
        if (strcmp(stage, TITLES[i][0]) == 0)
            return TITLES[i][1];
    return stage;
}

// The last series is of dev.
static void write_curve(FILE *out, const char *stage, const char *measure, GecSeries *series, size_t n_series)
{
    for (size_t i = 0; i < n_series; i++)
        thin(&series[i]);
    series[n_series - 1].has_dots = series[n_series - 1].count <= MAX_DOTS;
    fputs("<figure class='card'><h3>", out);
    gec_markup_text(out, title_of(stage));
    fputs("</h3>\n", out);
    gec_chart_write(out, &(GecChart){.title = measure,
                                     .x_label = "update",
                                     .y_label = measure,
                                     .width = 300,
                                     .height = 240,
                                     .has_whole_x = true,
                                     .series = series,
                                     .n_series = n_series});
    fputs("</figure>\n", out);
}

static bool write_loss_curve(FILE *out, const json_t *log, const char *stage, GecArena *arena, GecError *err)
{
    GecSeries series[] = {{"training", .color = BLUE}, {"dev", .color = ORANGE}};
    if (!collect(log, (Selection){stage, "update", "loss", 1}, &series[0], arena, err) ||
        !collect(log, (Selection){stage, "update", "dev_loss", 1}, &series[1], arena, err))
        return false;
    write_curve(out, stage, "loss", series, GEC_COUNT(series));
    return true;
}

static bool write_validations(FILE *out, const json_t *log, const char *stage, GecArena *arena, GecError *err)
{
    GecSeries series = {"F0.5 on a sample of dev", .color = GREEN};
    if (!collect(log, (Selection){stage, "update", "dev_f", 100}, &series, arena, err))
        return false;
    if (series.count)
        write_curve(out, stage, "F0.5", &series, 1);
    return true;
}

bool gec_report_loss_curves(FILE *out, const json_t *log, GecArena *arena, GecError *err)
{
    GEC_LIST(const char *) stages = {0};
    for (size_t i = 0; i < json_array_size(log); i++) {
        const json_t *record = json_array_get(log, i);
        const char *stage = gec_json_text(record, "stage");
        bool is_new = json_object_get(record, "loss") || json_object_get(record, "dev_loss");
        for (size_t j = 0; is_new && j < stages.count; j++)
            is_new = strcmp(stages.items[j], stage) != 0;
        if (!is_new)
            continue;
        const char **slot = GEC_PUSH(arena, &stages, err);
        if (!slot)
            return false;
        *slot = stage;
    }
    if (!stages.count)
        return true;
    fputs("<h2>Training</h2>\n<div class='grid'>\n", out);
    for (size_t i = 0; i < stages.count; i++)
        if (!write_loss_curve(out, log, stages.items[i], arena, err) ||
            !write_validations(out, log, stages.items[i], arena, err))
            return false;
    fputs("</div>\n", out);
    return true;
}
