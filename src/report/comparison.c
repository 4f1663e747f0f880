#include "report/comparison.h"

#include <math.h>
#include <string.h>

enum { N_LABELS = 4 };

static const char DASH[] = "–";
static const char CAUTION[] =
    " This gold is not, byte for byte, the official one, so our figures may not compare with published ones.";

// One gold and one metric. Either member may be NULL: ours has no published figures, or theirs no gold here.
typedef struct {
    const GecScoredSet *set;
    const GecBenchmark *benchmark;
} Column;

typedef struct {
    const GecComparison *comparison;
    GecSystems systems;
    GEC_LIST(Column) columns;
    GecTextList cells, kinds_of_data, notes;
    GecArena *arena;
    GecError *err;
} Table;

// `text` may be the NULL of a failed gec_arena_printf.
static bool add(Table *table, GecTextList *texts, const char *text)
{
    return gec_text_list_add(texts, text, table->arena, table->err);
}

#define PRINTED(table, ...) gec_arena_printf((table)->arena, (table)->err, __VA_ARGS__)

static bool is_same_measure(const GecScoredSet *a, const GecScoredSet *b)
{
    if (!b || strcmp(a->metric, b->metric) != 0 || strcmp(a->split, b->split) != 0)
        return false;
    const GecMethod *ours = a->method, *theirs = b->method;
    return ours->sentences == theirs->sentences &&
           (*ours->gold_digest ? strcmp(ours->gold_digest, theirs->gold_digest)
                               : strcmp(ours->gold, theirs->gold)) == 0;
}

static bool add_column(Table *table, Column column)
{
    for (size_t i = 0; i < table->columns.count; i++)
        if (column.set ? is_same_measure(column.set, table->columns.items[i].set)
                       : column.benchmark == table->columns.items[i].benchmark)
            return true;
    Column *slot = GEC_PUSH(table->arena, &table->columns, table->err);
    if (slot)
        *slot = column;
    return slot;
}

// A benchmark that chose λ, or that was scored by another metric, does not compare with published figures.
static const GecBenchmark *comparable_benchmark(const GecScoredSet *set)
{
    const GecBenchmark *benchmark = set->benchmark;
    return benchmark && strcmp(benchmark->metric, set->metric) == 0 &&
                   strcmp(benchmark->split, set->split) == 0
               ? benchmark
               : NULL;
}

static bool has_run(const Table *table, const char *config, size_t first_system)
{
    for (size_t i = first_system; i < table->systems.count; i++)
        if (strcmp(table->systems.items[i].config, config) == 0)
            return true;
    return false;
}

static bool is_shown(const Table *table, const GecPublishedRow *row)
{
    return table->comparison->shows_setting[row->setting] &&
           (table->comparison->shows_paper[row->paper] || has_run(table, row->config, 0));
}

// A corrector's detection score belongs to its BERT, and is left to its report.
static bool find_columns(Table *table)
{
    for (size_t i = 0; i < table->systems.count; i++) {
        GecScoredSets sets = table->systems.items[i].runs.items[0].sets;
        for (const GecScoredSet *set = sets.items; set < sets.items + sets.count; set++)
            if (*set->metric && (sets.count == 1 || strcmp(set->metric, "ged") != 0) &&
                !add_column(table, (Column){set, comparable_benchmark(set)}))
                return false;
    }
    for (const GecPublishedRow *row = gec_published_rows; row->config; row++)
        for (int id = 0; id < GEC_N_PUBLISHED_SETS; id++)
            if (row->scores[id].f > 0 && is_shown(table, row) &&
                !add_column(table, (Column){.benchmark = &gec_benchmarks[id]}))
                return false;
    return true;
}

static bool add_heading(Table *table)
{
    static const char *const LABELS[N_LABELS] = {"system", "from", "data", "λ"};
    bool ok = true;
    for (int i = 0; ok && i < N_LABELS; i++)
        ok = add(table, &table->cells, LABELS[i]);
    for (size_t i = 0; ok && i < table->columns.count; i++) {
        const GecScoredSet *set = table->columns.items[i].set;
        const GecBenchmark *known = table->columns.items[i].benchmark;
        bool is_unofficial = set && set->is_unofficial;
        const char *title = PRINTED(
            table, "%s %s, %s%s", set ? set->name : known->name, set ? set->split : known->split,
            gec_metric_title(set ? set->metric : known->metric), is_unofficial ? " (unofficial)" : "");
        const char *digest = set ? set->method->gold_digest : "";
        ok = add(table, &table->cells, title) &&
             (!set || add(table, &table->notes,
                          PRINTED(table, "Column %zu (%s): %lld sentences%s%.12s.%s", i + 1, title,
                                  (long long)GEC_MAX(set->method->sentences, 0),
                                  *digest ? ", gold digest " : "", digest, is_unofficial ? CAUTION : "")));
    }
    return ok;
}

// The number by which the notes know this training data.
static const char *data_mark(Table *table, const char *data)
{
    size_t place = 0;
    while (place < table->kinds_of_data.count && strcmp(table->kinds_of_data.items[place], data) != 0)
        place++;
    return place < table->kinds_of_data.count || add(table, &table->kinds_of_data, data)
               ? PRINTED(table, "D%zu", place + 1)
               : NULL;
}

static const char *origin(Table *table, const char *who, size_t n_runs, bool is_ensemble)
{
    const char *kind = is_ensemble ? ", ensemble" : "";
    return n_runs > 1 ? PRINTED(table, "%s%s, mean of %zu", who, kind, n_runs)
                      : PRINTED(table, "%s%s", who, kind);
}

typedef struct {
    double lowest, highest;
} Range;

static void widen(Range *range, double value)
{
    *range = (Range){fmin(range->lowest, value), fmax(range->highest, value)};
}

static const char *range_text(Table *table, const char *before, const char *name, Range range)
{
    return !before ? NULL
           : range.lowest == range.highest
               ? PRINTED(table, "%s%s %.2f", before, name, range.lowest)
               : PRINTED(table, "%s%s %.2f–%.2f", before, name, range.lowest, range.highest);
}

static const char *lambda_label(Table *table, GecSetting setting, Range lambdas, Range floors)
{
    const char *label =
        setting == GEC_PLAIN ? "1" : range_text(table, "", gec_setting_names[setting], lambdas);
    return floors.highest > 0 ? range_text(table, label, ", floor", floors) : label;
}

static const char *score_text(Table *table, GecPublishedScore score, bool has_one_figure)
{
    return has_one_figure ? PRINTED(table, "%.1f", score.f)
                          : PRINTED(table, "%.1f / %.1f / %.1f", score.precision, score.recall, score.f);
}

static const GecScore *score_of(const GecSeededRun *run, Column column, GecSetting setting)
{
    for (size_t i = 0; i < run->sets.count; i++)
        if (is_same_measure(&run->sets.items[i], column.set) &&
            !isnan(gec_headline_of(run->sets.items[i].scores[setting])))
            return run->sets.items[i].scores[setting];
    return NULL;
}

// Precision, recall and F are each averaged on their own.
static const char *mean_text(Table *table, const GecSystem *system, Column column, GecSetting setting)
{
    double n = (double)system->runs.count, squares = 0;
    GecPublishedScore mean = {0};
    for (size_t i = 0; i < system->runs.count; i++) {
        const GecScore *score = score_of(&system->runs.items[i], column, setting);
        if (!score)
            return DASH;
        mean.precision += 100 * fmax(score->precision, 0) / n;
        mean.recall += 100 * fmax(score->recall, 0) / n;
        mean.f += 100 * gec_headline_of(score) / n;
    }
    for (size_t i = 0; i < system->runs.count; i++)
        squares += pow(100 * gec_headline_of(score_of(&system->runs.items[i], column, setting)) - mean.f, 2);
    const char *text = score_text(table, mean, gec_has_one_figure(column.set->metric));
    return text && n > 1 ? PRINTED(table, "%s ± %.1f", text, sqrt(squares / (n - 1))) : text;
}

static bool add_own_row(Table *table, const GecSystem *system, GecSetting setting)
{
    Range lambdas = {INFINITY, -INFINITY}, floors = lambdas;
    for (size_t i = 0; i < system->runs.count; i++)
        for (size_t c = 0; c < table->columns.count; c++) {
            const GecScore *score = score_of(&system->runs.items[i], table->columns.items[c], setting);
            if (!score)
                continue;
            widen(&lambdas, setting == GEC_PLAIN ? 1 : score->lambda);
            widen(&floors, score->min_confidence);
        }
    if (lambdas.lowest > lambdas.highest && setting != GEC_PLAIN) // it has no sweep
        return true;
    bool ok = add(table, &table->cells, system->label) &&
              add(table, &table->cells, origin(table, "ours", system->runs.count, system->n_models > 1)) &&
              add(table, &table->cells, data_mark(table, system->data)) &&
              add(table, &table->cells, lambda_label(table, setting, lambdas, floors));
    for (size_t c = 0; ok && c < table->columns.count; c++)
        ok = add(table, &table->cells, mean_text(table, system, table->columns.items[c], setting));
    return ok;
}

static bool add_published_row(Table *table, const GecPublishedRow *row)
{
    bool ok = add(table, &table->cells, row->config) &&
              add(table, &table->cells,
                  origin(table, gec_paper_names[row->paper], row->n_runs, row->is_ensemble)) &&
              add(table, &table->cells, data_mark(table, row->data)) &&
              add(table, &table->cells,
                  lambda_label(table, row->setting, (Range){row->lambda, row->lambda}, (Range){0}));
    for (size_t c = 0; ok && c < table->columns.count; c++) {
        const GecBenchmark *benchmark = table->columns.items[c].benchmark;
        ptrdiff_t id = benchmark ? benchmark - gec_benchmarks : GEC_N_PUBLISHED_SETS;
        bool has_figure = id < GEC_N_PUBLISHED_SETS && row->scores[id].f > 0;
        ok = add(table, &table->cells,
                 has_figure ? score_text(table, row->scores[id], id == GEC_JFLEG_TEST) : DASH);
    }
    return ok;
}

// Published rows follow the last system of their config; those without one come at the end.
static bool add_rows(Table *table)
{
    bool ok = true;
    for (size_t i = 0; i < table->systems.count; i++) {
        const GecSystem *system = &table->systems.items[i];
        for (int setting = 0; ok && setting < GEC_N_SETTINGS; setting++)
            ok = !table->comparison->shows_setting[setting] || add_own_row(table, system, setting);
        for (const GecPublishedRow *row = gec_published_rows; ok && row->config; row++)
            if (is_shown(table, row) && strcmp(row->config, system->config) == 0 &&
                !has_run(table, row->config, i + 1))
                ok = add_published_row(table, row);
    }
    for (const GecPublishedRow *row = gec_published_rows; ok && row->config; row++)
        if (is_shown(table, row) && !has_run(table, row->config, 0))
            ok = add_published_row(table, row);
    return ok;
}

static bool add_notes(Table *table)
{
    GecTextList *notes = &table->notes;
    bool ok = true, has_seeds = false;
    for (size_t i = 0; ok && i < table->kinds_of_data.count; i++)
        ok = add(table, notes, PRINTED(table, "D%zu: %s.", i + 1, table->kinds_of_data.items[i]));
    for (size_t i = 0; i < table->systems.count; i++)
        has_seeds |= table->systems.items[i].runs.count > 1;
    return ok &&
           (table->kinds_of_data.count < 2 ||
            add(table, notes, "Rows with different training data do not compare directly.")) &&
           add(table, notes,
               "Cells are precision / recall / F0.5, or GLEU, in percent. Compare within a column only.") &&
           (!has_seeds || add(table, notes, "After ± stands the sample standard deviation over seeds."));
}

bool gec_comparison_grid(const GecComparison *comparison, GecArena *arena, GecGrid *grid, GecError *err)
{
    Table table = {comparison, .arena = arena, .err = err};
    if (!gec_systems_group(comparison->runs, comparison->n_runs, arena, &table.systems, err) ||
        !find_columns(&table))
        return false;
    if (!table.columns.count)
        return gec_fail(err, "no run has a score; a config needs [sweep], [eval] or [ged] for that");
    if (!add_heading(&table) || !add_rows(&table) || !add_notes(&table))
        return false;
    size_t n_columns = N_LABELS + table.columns.count;
    *grid = (GecGrid){table.cells.items,
                      table.cells.count / n_columns,
                      n_columns,
                      N_LABELS,
                      {table.notes.items, table.notes.count}};
    return true;
}
