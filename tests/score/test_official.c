// The official tools' figures: for the made-up files in official/, and for real test sets where those are
// there.
#include "score/command.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/lines.h"

#define BEA_DEV "wi+locness/m2/ABCN.dev.gold.bea19.m2"

enum { METRIC, HYPOTHESIS, GOLD, TP, PROPOSED, WANTED, SCORE, N_COLUMNS };

static GecLines lines_of(const char *path)
{
    GecError err;
    GecLines lines;
    assert_ok(gec_lines_read(path, test_arena(), &lines, &err));
    return lines;
}

typedef const char *Locate(const char *name);

// Some published outputs have their decoder's "<unk>".
static void assert_only_due_warnings(const json_t *report, const char *hypothesis)
{
    assert_int_equal(json_array_size(json_object_get(report, "warnings")),
                     strstr(read_file(hypothesis), "<unk>") != NULL);
}

static void check_gleu_row(Locate *locate, char **row)
{
    const char *files = format("--source %s", locate(strsep(&row[GOLD], ",")));
    while (row[GOLD])
        files = format("%s --gold %s", files, locate(strsep(&row[GOLD], ",")));
    json_t *report = score_json(format("--metric gleu %s %s", files, locate(row[HYPOTHESIS])));
    assert_string_equal(format("%.6f", number_at(report, "gleu")), row[SCORE]);
    assert_only_due_warnings(report, locate(row[HYPOTHESIS]));
}

static void check_edit_row(Locate *locate, char **row)
{
    const char *mode = strchr(row[METRIC], '-');
    json_t *report = score_json(format("--metric %s --gold %s %s",
                                       mode ? format("errant --match %s", mode + 1) : row[METRIC],
                                       locate(row[GOLD]), locate(row[HYPOTHESIS])));
    bool is_own_analysis = strcmp(row[METRIC], "errant") == 0;
    assert_int_equal(json_object_get(report, "own_analysis") != NULL, is_own_analysis);
    if (!strstr(row[GOLD], "corners"))
        assert_only_due_warnings(report, locate(row[HYPOTHESIS]));
    if (is_own_analysis) {
        assert_near(number_at(report, "f"), strtod(row[SCORE], NULL), 0.0015);
        return;
    }
    double tp = strtod(row[TP], NULL);
    assert_string_equal(counts_in(report), format("%.0f %.0f %.0f", tp, strtod(row[PROPOSED], NULL) - tp,
                                                  strtod(row[WANTED], NULL) - tp));
    assert_string_equal(format("%.4f", number_at(report, "f")), row[SCORE]);
}

static void check_rows(Locate *locate, const char *table)
{
    GecLines lines = lines_of(locate(table));
    assert_true(lines.count > 1);
    for (size_t i = 1; i < lines.count; i++) {
        char *row[N_COLUMNS];
        for (int column = 0; column < N_COLUMNS; column++)
            assert_non_null(row[column] = strsep(&lines.items[i], "\t"));
        print_message("%s %s\n", row[METRIC], row[HYPOTHESIS]);
        if (strcmp(row[METRIC], "gleu") == 0)
            check_gleu_row(locate, row);
        else
            check_edit_row(locate, row);
    }
}

static const char *made_up_path(const char *name)
{
    return format("tests/score/official/%s", name);
}

static void made_up_files_get_the_official_figures(void **state)
{
    (void)state;
    check_rows(made_up_path, "expected.tsv");
}

static void real_test_sets_get_the_official_figures(void **state)
{
    (void)state;
    check_rows(corpus_path, "scores/expected.tsv");
}

static void the_table_by_type_is_errants(void **state)
{
    (void)state;
    GecLines lines = lines_of(corpus_path("scores/bea-dev.t5-11b.errant.cat2.txt"));
    json_t *types =
        json_object_get(score_json(format("--metric errant --types --gold %s %s", corpus_path(BEA_DEV),
                                          corpus_path("scores/bea-dev.t5-11b.errant.m2"))),
                        "types");
    void *row = json_object_iter(types);
    for (size_t i = 3; *lines.items[i]; i++, row = json_object_iter_next(types, row)) {
        char type[32], tp[16], fp[16], fn[16];
        assert_int_equal(sscanf(lines.items[i], "%31s %15s %15s %15s", type, tp, fp, fn), 4);
        assert_non_null(row);
        assert_string_equal(json_object_iter_key(row), type);
        assert_string_equal(counts_in(json_object_iter_value(row)), format("%s %s %s", tp, fp, fn));
    }
    assert_null(row);
}

static void detection_equals_multiged(void **state)
{
    (void)state;
    const char *gold = corpus_path("fce-ged/dev.tsv"), *marks = scratch_path("marks.tsv");
    assert_int_equal(run("LC_ALL=C awk -F'\\t' '{ print NF ? $1 \"\\t\" (length($1) %% 3 ? \"c\" : \"i\") : "
                         "\"\" }' %s >%s",
                         gold, marks)
                         .status,
                     0);
    assert_string_equal(counts_in(score_json(format("--metric ged --gold %s %s", gold, marks))),
                        "997 8524 2463");
}

static void a_mucgec_reference_scores_perfectly(void **state)
{
    (void)state;
    const char *gold = corpus_path("mucgec/MuCGEC_dev.txt"), *first = scratch_path("first.tsv");
    assert_int_equal(run("cut -f1-3 %s >%s", gold, first).status, 0);
    json_t *report = score_json(format("--metric errant --gold %s %s", gold, first));
    assert_true(number_at(report, "tp") > 4000);
    assert_near(number_at(report, "f"), 1, 0);
}

static void unchanged_nlpcc_text_has_no_edits_by_character(void **state)
{
    (void)state;
    json_t *report =
        score_json(format("--metric errant --language characters --gold %s %s",
                          corpus_path("nlpcc2018/gold.01"), corpus_path("nlpcc2018/source.txt")));
    assert_int_equal(number_at(report, "tp") + number_at(report, "fp"), 0);
    assert_true(number_at(report, "fn") > 3000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(made_up_files_get_the_official_figures),
        cmocka_unit_test(real_test_sets_get_the_official_figures),
        cmocka_unit_test(the_table_by_type_is_errants),
        cmocka_unit_test(detection_equals_multiged),
        cmocka_unit_test(a_mucgec_reference_scores_perfectly),
        cmocka_unit_test(unchanged_nlpcc_text_has_no_edits_by_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
