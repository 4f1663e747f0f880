// Runs side by side share the stages whose inputs are the same, and no others.
#include "support/runs.h"

#define QUICK "run.share=true sweep.enabled=false train.epochs=1 mlm.epochs=1 ged.epochs=1 "

// The stages that the run took from another, as "vocab mlm ".
static const char *reused_by(const char *name, const char *overrides)
{
    toy_results(name, format(QUICK "%s", overrides));
    const char *names = "", *stage;
    json_t *records = parse_json(read_file(format("%s/stages.json", scratch_path(name)))), *record;
    json_object_foreach (records, stage, record)
        if (json_object_get(record, "shared"))
            names = format("%s%s ", names, stage);
    return names;
}

static void a_stage_depends_on_exactly_its_own_settings(void **state)
{
    (void)state;
    const char *pseudo = toy_pretraining();
    const char *turned = format("%s pseudo.back_translation=1 pseudo.beam=1 reverse.epochs=1", pseudo);
    const struct {
        const char *overrides, *reused;
    } runs[] = {
        {"", ""},
        {"train.lr=0.01 model.width=8 bert.dropout=0", "vocab mlm ged "},
        {"ged.lr=0.01", "vocab mlm "},
        {"mlm.enabled=false", "vocab "},
        {"run.seed=2", "vocab "},
        {pseudo, "vocab mlm ged "},
        {format("%s " TOY_WITHOUT_BERT " train.lr=0.01 model.drop_net=0", pseudo), "vocab pseudo pretrain "},
        {format("%s pretrain.lr=0.01", pseudo), "vocab mlm ged pseudo "},
        {format("%s model.dropout=0", pseudo), "vocab mlm ged pseudo "},
        {format("%s pseudo.spelling=0.1", pseudo), "vocab mlm ged "},
        {turned, "vocab mlm ged "},
        {format("%s decode.max_length_b=1", turned), "vocab mlm ged reverse pseudo pretrain "},
        {format("%s pseudo.beta=1", turned), "vocab mlm ged reverse "},
        {format("%s reverse.lr=0.01", turned), "vocab mlm ged "},
    };
    for (size_t i = 0; i < GEC_COUNT(runs); i++)
        assert_string_equal(reused_by(format("table/%zu", i), runs[i].overrides), runs[i].reused);
}

static void back_translation_owes_nothing_to_the_decoding_settings(void **state)
{
    (void)state;
    const char *settings =
        format(QUICK TOY_WITHOUT_BERT
               " %s run.share=false train.enabled=false pretrain.enabled=false "
               "pseudo.back_translation=1 pseudo.edit_table=0 pseudo.confusion=0 pseudo.spelling=0 "
               "pseudo.beam=2 reverse.epochs=20 reverse.lr=0.02 reverse.max_tokens=200",
               toy_pretraining());
    toy_results("short", format("%s decode.max_length_a=0 decode.max_length_b=1", settings));
    toy_results("long", format("%s decode.max_length_a=3 decode.length_penalty=0", settings));
    const char *sample = scratch_path("short/pseudo.tsv");
    assert_string_not_equal(run("awk -F'\\t' '$1 != $2' %s", sample).out, "");
    assert_string_equal(read_file(sample), read_file(scratch_path("long/pseudo.tsv")));
}

static void a_run_that_reuses_equals_one_that_does_not(void **state)
{
    (void)state;
    json_t *alone = toy_results("pair/alone", QUICK "run.share=false");
    assert_string_equal(run("ls -A %s", scratch_path("pair")).out, "alone\n");
    assert_string_equal(reused_by("pair/giver", "train.lr=0.01"), "");
    assert_contains(toy_run("pair/taker", QUICK "--dry-run").out, "\n  ged                         reused\n");
    assert_string_equal(reused_by("pair/taker", ""), "vocab mlm ged ");

    run("cd %s && rm -r .shared giver taker/model.h5", scratch_path("pair"));
    json_t *taker = toy_results("pair/taker", QUICK);
    assert_true(json_equal(json_at(alone, "weights_digest"), json_at(taker, "weights_digest")));
    assert_true(json_equal(json_at(alone, "ged"), json_at(taker, "ged")));
    const char *losses = "cut -d, -f1-5 %s/log.jsonl";
    assert_string_equal(run(losses, scratch_path("pair/alone")).out,
                        run(losses, scratch_path("pair/taker")).out);
}

// For each plan of a dry run, whether it would make the stage or reuse it, as "made reused ".
static const char *planned(const char *words, const char *stage)
{
    return run("$GECTRAIN %s --dry-run | awk '$1 == \"%s\" && !/sentences/ "
               "{ printf \"%%s \", $2 == \"reused\" ? $2 : \"made\" }'",
               words, stage)
        .out;
}

static void plans_of_several_runs_count_a_shared_stage_once(void **state)
{
    (void)state;
    const char *common =
        "[run]\ndir = %s\n[data]\nroot = sample\ntrain = train.tsv\ndev = dev.m2\n[calibration]\n%s";
    const char *stages = "[bert]\nmodel = new\n[vocab]\n[ged]\n[train]\n";
    const char *a = scratch_file("a.ini", format(common, scratch_path("plans/a"), stages));
    const char *b =
        scratch_file("b.ini", format(common, scratch_path("plans/b"), format("%slr = 0.01\n", stages)));
    const char *both = scratch_file(
        "both.ini", format(common, scratch_path("plans/both"), "[combine]\nmembers = a.ini, b.ini\n"));
    const char *table = format("table %s %s", a, b);

    assert_string_equal(planned(both, "ged"), "made reused ");
    assert_string_equal(planned(both, "train"), "made made ");
    assert_string_equal(planned(table, "ged"), "made reused ");
    assert_string_equal(planned(format("%s run.share=false", table), "ged"), "made made ");
    assert_string_equal(planned(format("table %s %s", a, both), "train"), "made reused made ");

    assert_contains(run("$GECTRAIN %s --dry-run", both).out, "\nAll 3 plans together: ");
    assert_contains(run("$GECTRAIN %s --dry-run", table).out, "\nAll 2 plans together: ");
    assert_null(strstr(run("$GECTRAIN %s --dry-run", a).out, "together"));
}

static void a_damaged_stage_is_made_again(void **state)
{
    (void)state;
    reused_by("worn/first", "");
    run("truncate -s 2000 %s/.shared/ged-*/ged.h5", scratch_path("worn"));
    assert_string_equal(reused_by("worn/second", ""), "vocab mlm ");
    assert_string_equal(reused_by("worn/third", ""), "vocab mlm ged ");
}

static void runs_at_the_same_time_do_a_stage_once(void **state)
{
    (void)state;
    Outcome outcome =
        run("%s & first=$!; %s && wait $first", toy_command("race/a", QUICK), toy_command("race/b", QUICK));
    assert_int_equal(outcome.status, 0);
    assert_string_equal(run("cat %s/?/stages.json | grep -c '\"shared\"'", scratch_path("race")).out, "3\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stage_depends_on_exactly_its_own_settings),
        cmocka_unit_test(back_translation_owes_nothing_to_the_decoding_settings),
        cmocka_unit_test(a_run_that_reuses_equals_one_that_does_not),
        cmocka_unit_test(plans_of_several_runs_count_a_shared_stage_once),
        cmocka_unit_test(a_damaged_stage_is_made_again),
        cmocka_unit_test(runs_at_the_same_time_do_a_stage_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
