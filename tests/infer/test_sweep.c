#include <stdlib.h>

#include "api/stub_model.h"
#include "base/random.h"
#include "infer/sweep.h"
#include "proofread/line_edits.h"
#include "report/results.h"

// Every "go" needs its fix, but only one "pear" in three.
static const char GOLD[] = "S She go home .\nA 1 2|||R|||goes|||REQUIRED|||-NONE-|||0\n\n"
                           "S He go out .\nA 1 2|||R|||goes|||REQUIRED|||-NONE-|||0\n\n"
                           "S two pear .\nA 1 2|||R|||pears|||REQUIRED|||-NONE-|||0\n\n"
                           "S one pear .\n\nS a pear .\n\n";
static const GecLambdaGrid GRID = {0.1, 2.5, 0.05};

static void assert_counts(GecCounts counts, int tp, int fp, int fn)
{
    assert_int_equal(counts.tp, tp);
    assert_int_equal(counts.fp, fp);
    assert_int_equal(counts.fn, fn);
}

static const GecSweep *swept(GectrainModel *model, const char *block, int n_copies, const GecMetric *metric)
{
    GecError err;
    GecM2 gold;
    const char *text = "";
    for (int i = 0; i < n_copies; i++)
        text = format("%s%s", text, block);
    assert_ok(gec_m2_read(scratch_file("gold.m2", text), test_arena(), &gold, &err));
    GecSweepOptions options = {GRID,
                               {.metric = metric, .language = GEC_LANGUAGE_NEUTRAL},
                               gec_find_line_edits,
                               &(GecLineEditJob){.corrector = model->models.corrector}};
    const GecSweep *sweep = gec_sweep(&gold, &options, test_arena(), &err);
    assert_ok(sweep);
    return sweep;
}

// "goes" wins above λ = log 0.8 / log 0.2 = 0.139, and "pears" above log 0.6 / log 0.4 = 0.557.
static void recall_rises_with_lambda_and_falls_with_the_floor(void **state)
{
    (void)state;
    GecError err;
    const GecMetric *metrics[] = {&gec_metric_errant, &gec_metric_m2};
    for (size_t m = 0; m < GEC_COUNT(metrics); m++) {
        const GecSweep *sweep = swept(stub_model(fix_rule, (GecTextStyle){0}), GOLD, 1, metrics[m]);
        assert_counts(sweep->points[0].counts[0], 0, 0, 3);
        assert_counts(sweep->points[1].counts[0], 2, 0, 1);
        assert_counts(sweep->points[48].counts[0], 3, 2, 0);
        assert_counts(sweep->points[48].counts[14], 2, 0, 1);
        assert_counts(sweep->points[48].counts[17], 0, 0, 3);
        assert_string_equal(sweep->settings[GEC_PLAIN].lines[2], "two pears .");
        assert_string_equal(sweep->settings[GEC_BALANCE].lines[2], "two pear .");

        GecSweepResult result;
        gec_record_clear(gec_sweep_fields, &result);
        assert_ok(gec_sweep_result_fill(&result, sweep, test_arena(), &err));
        assert_int_equal(result.points.count, 49);
        for (int l = 0; l < 49; l++)
            assert_true(result.points.items[l].lambda == strtod(format("%.2f", 0.1 + 0.05 * l), NULL));
        assert_near(result.points.items[48].precision, 0.6, 1e-9);
        assert_true(result.chosen[GEC_BALANCE] == 1);
        assert_string_equal(result.method.metric, m ? "m2" : "errant");
        assert_null(gec_sweep_warning(sweep));
    }
}

// It is 40% sure of "goes", which so needs a λ above log 0.4 / log 0.6 = 1.79.
static void shy_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    int32_t next = source.items[GEC_MIN(prefix.count, source.count - 1)];
    weights[next] = 1.5;
    if (next == stub_id(stub, "go"))
        weights[stub_id(stub, "goes")] = 1;
}

static void lambda_leaves_one_only_for_a_gain_beyond_chance(void **state)
{
    (void)state;
    GectrainModel *model = stub_model(shy_rule, (GecTextStyle){0});
    const GecSweep *few = swept(model, GOLD, 2, &gec_metric_m2),
                   *many = swept(model, GOLD, 20, &gec_metric_m2);
    assert_counts(few->points[48].counts[0], 4, 0, 2);
    assert_true(few->settings[GEC_BALANCE].point.lambda == 1);
    assert_contains(gec_sweep_warning(few), "does no good");
    assert_true(many->settings[GEC_BALANCE].point.lambda > 1.79);
    assert_counts(many->settings[GEC_BALANCE].counts, 40, 0, 20);
}

static void a_model_whose_edits_are_mostly_wrong_is_called_harmful(void **state)
{
    (void)state;
    const char *gold =
        "S two pear .\nA 1 2|||R|||pears|||REQUIRED|||-NONE-|||0\n\nS one pear .\n\nS a pear .\n\n";
    const GecSweep *sweep = swept(stub_model(fix_rule, (GecTextStyle){0}), gold, 1, &gec_metric_m2);
    assert_contains(gec_sweep_warning(sweep), "more harm than good");
}

static void fill_cells(GecSweepPoint *first, GecSweepPoint *last, GecCounts counts)
{
    for (GecSweepPoint *point = first; point <= last; point++)
        for (int floor = 0; floor < GEC_N_FLOORS; floor++)
            point->counts[floor] = counts;
}

static void picks_take_a_plateau_over_a_spike_and_ties_go_towards_the_defaults(void **state)
{
    (void)state;
    GecSweepPoint points[49];
    GecSweep sweep = {.points = points, .n_points = 49};
    for (int l = 0; l < 49; l++)
        points[l].lambda = (l + 2) / 20.0;
    fill_cells(points, points + 48, (GecCounts){0, 0, 100});
    assert_int_equal(gec_sweep_pick(&sweep, 0, 49, 0.5).point, 18);
    assert_int_equal(gec_sweep_pick(&sweep, 0, 49, 0.5).floor, 5);

    fill_cells(points, points + 6, (GecCounts){28, 3, 72});
    fill_cells(points + 20, points + 28, (GecCounts){50, 18, 50});
    fill_cells(points + 40, points + 48, (GecCounts){70, 50, 30});
    fill_cells(points + 12, points + 12, (GecCounts){100, 0, 0});
    assert_int_equal(gec_sweep_pick(&sweep, 0, 49, 0.3).point, 3);
    assert_int_equal(gec_sweep_pick(&sweep, 0, 49, 0.5).point, 23);
    assert_int_equal(gec_sweep_pick(&sweep, 0, 49, 1).point, 43);
}

static const char *listed(GecLambdaGrid grid)
{
    double lambdas[GEC_MAX_GRID_POINTS];
    const char *text = "";
    for (int i = 0, count = gec_lambda_grid_fill(grid, lambdas); i < count; i++)
        text = format("%s %g", text, lambdas[i]);
    return text;
}

static void every_grid_has_one(void **state)
{
    (void)state;
    GecError err;
    assert_string_equal(listed((GecLambdaGrid){0.5, 1.5, 0.5}), " 0.5 1 1.5");
    assert_string_equal(listed((GecLambdaGrid){0.7, 1.5, 0.4}), " 0.7 1 1.1 1.5");
    assert_string_equal(listed((GecLambdaGrid){0.2, 0.3, 0.1}), " 0.2 0.3 1");
    assert_string_equal(listed((GecLambdaGrid){2, 3, 1}), " 1 2 3");
    assert_false(gec_lambda_grid_check((GecLambdaGrid){2, 1, 1}, &err));
    assert_false(gec_lambda_grid_check((GecLambdaGrid){0.1, 2.5, 0.001}, &err));
}

// Deletes, inserts and replaces, each word with a confidence of its own.
static void wayward_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    uint64_t key = source.items[0];
    for (int i = 0; i < prefix.count; i++)
        key = gec_random_key(key, prefix.items[i]);
    weights[source.items[GEC_MIN(prefix.count, source.count - 1)]] = 1;
    weights[source.items[GEC_MIN(prefix.count + 1, source.count - 1)]] += 1.5 * gec_random_uniform(key, 0);
    weights[stub_id(stub, "so")] += 1.2 * gec_random_uniform(key, 1);
}

// There are lines enough to be decoded in two blocks.
static void one_search_gives_what_correct_gives_at_each_lambda_and_floor(void **state)
{
    (void)state;
    enum { N_DISTINCT = 9, N_LINES = 60 * N_DISTINCT };
    static const double LAMBDAS[] = {0.5, 1, 1.05, 2.5};
    GecError err;
    const char *lines[N_LINES];
    for (int i = 0; i < N_LINES; i++)
        lines[i] = format("%c went to see the old town by bus .", 'A' + i % N_DISTINCT);
    GectrainModel *model = stub_model(wayward_rule, (GecTextStyle){0});
    const GecLineEdits *all = gec_find_line_edits(&(GecLineEditJob){.corrector = model->models.corrector},
                                                  (GecLambdas){LAMBDAS, GEC_COUNT(LAMBDAS)},
                                                  (GecWords){lines, N_LINES}, test_arena(), &err);
    assert_ok(all);
    size_t n_partly_kept = 0;
    for (size_t at = 0; at < N_DISTINCT * GEC_COUNT(LAMBDAS); at++)
        for (int floor = 1; floor < 50; floor += 6) {
            const char *line = lines[at / GEC_COUNT(LAMBDAS)];
            const GecLineEdits *last = &all[(N_LINES - N_DISTINCT) * GEC_COUNT(LAMBDAS) + at];
            GectrainOptions options = {LAMBDAS[at % GEC_COUNT(LAMBDAS)], floor / 100.0, .tokenized = true};
            const char *expected = corrected(model, line, options);
            assert_string_equal(
                gec_line_edits_apply(&all[at], options.min_confidence, line, test_arena(), &err), expected);
            assert_string_equal(gec_line_edits_apply(last, options.min_confidence, line, test_arena(), &err),
                                expected);
            size_t n_kept = gec_line_edits_count(last, options.min_confidence);
            n_partly_kept += n_kept && n_kept < last->edits.count;
        }
    assert_true(n_partly_kept > 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recall_rises_with_lambda_and_falls_with_the_floor),
        cmocka_unit_test(lambda_leaves_one_only_for_a_gain_beyond_chance),
        cmocka_unit_test(a_model_whose_edits_are_mostly_wrong_is_called_harmful),
        cmocka_unit_test(picks_take_a_plateau_over_a_spike_and_ties_go_towards_the_defaults),
        cmocka_unit_test(every_grid_has_one),
        cmocka_unit_test(one_search_gives_what_correct_gives_at_each_lambda_and_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
