#include "support/runs.h"

#include "base/escape.h"

typedef struct {
    const char *folder, *name;
    int seed;
    double f;
    const char *lr, *test_digest;
} Made;

// A finished run's folder, with CoNLL-2014 and BEA-dev scores.
static const char *made_run(Made made)
{
    json_t *score = json_pack("{sf sf sf sf}", "lambda", 1.0, "precision", 0.6, "recall", 0.3, "f", made.f);
    json_t *results = json_pack(
        "{ss s{s{si ss} s{ss}} s[{ss ss sb si ss} {ss ss sb}] s[{ss ss ss ss si sO}] s{ss ss ss si s[o] "
        "s{sf}}}",
        "name", made.name, "config", "run", "seed", made.seed, "dir", made.folder, "train", "lr",
        made.lr ? made.lr : "1", "corpora", "path", "data/ABC.train.gold.bea19.m2", "role", "train", "used",
        true, "sentences", 34308, "digest", "aa", "path", "data/nucle.train.gold.bea19.m2", "role", "train",
        "used", false, "sets", "metric", "m2", "split", "test", "gold", "data/official-2014.combined.m2",
        "gold_digest", made.test_digest ? made.test_digest : "07771f4653844f27", "sentences", 1312, "plain",
        score, "sweep", "metric", "errant", "gold", "ABCN.dev.gold.bea19.m2", "gold_digest",
        "00585234d767dac4", "sentences", 4384, "points", score, "chosen", "balance", 1.0);
    const char *folder = scratch_path(made.folder);
    assert_int_equal(run("mkdir -p %s", folder).status, 0);
    assert_int_equal(json_dump_file(results, format("%s/results.json", folder), 0), 0);
    json_decref(results);
    return folder;
}

static const char *table(const char *arguments)
{
    Outcome outcome = run("$GECTRAIN table %s", arguments);
    if (outcome.status)
        fail_msg("%s", outcome.err);
    return outcome.out;
}

static void published_figures_stand_under_their_own_split(void **state)
{
    (void)state;
    const char *out = table(format("--format markdown %s", made_run((Made){"a", "no_bert", 1, .f = 0.5})));
    assert_contains(out,
                    "| CoNLL-2014 test, M2 | BEA-2019 dev, ERRANT | BEA-2019 test, ERRANT | FCE test, M2 |");
    assert_contains(out,
                    "| no\\_bert | ours | D1 | 1 | 60.0 / 30.0 / 50.0 | 60.0 / 30.0 / 50.0 | – | – | – |\n");
    assert_contains(out, "| no\\_bert | ours | D1 | balance 1.00 | – | 60.0 / 30.0 / 50.0 | – |");
    assert_contains(
        out, "| Kaneko et al. 2020, mean of 4 | D2 | 1 | 59.2 / 31.2 / 50.2 | – | 51.5 / 43.2 / 49.6 | "
             "61.7 / 46.4 / 57.9 | 52.7 |\n");
    assert_contains(out, "D1: W\\&I (34308 sentences); without NUCLE.\n- D2: W\\&I, FCE, NUCLE, Lang-8.");
    assert_contains(out, "do not compare directly");
    assert_null(strstr(out, "bert\\_fuse"));
    assert_contains(table(format("--paper sun %s", scratch_path("a"))), "precision 0.25");
}

static void only_runs_that_differ_in_seed_alone_are_averaged(void **state)
{
    (void)state;
    const char *out = table(
        format("--format markdown --lambda plain %s %s %s %s %s/results.json",
               made_run((Made){"a", "x", 1, .f = 0.40}), made_run((Made){"b", "x", 2, .f = 0.42}),
               made_run((Made){"c", "x", 3, .f = 0.47}), made_run((Made){"d", "y", 4, 0.1, .lr = "2", "ee"}),
               made_run((Made){"e", "z", 1, .f = 0.2})));
    assert_contains(out, "| x | ours, mean of 3 | D1 | 1 | 60.0 / 30.0 / 43.0 ± 3.6 |");
    assert_contains(out,
                    "| y | ours | D1 | 1 | – | 60.0 / 30.0 / 10.0 | 60.0 / 30.0 / 10.0 |"); // another gold
    assert_contains(out, "| z | ours | D1 | 1 | 60.0 / 30.0 / 20.0 |");                     // seed 1 again
}

static void a_switch_that_a_run_lacks_is_off(void **state)
{
    (void)state;
    const char *earlier = made_run((Made){"a", "x", 1, .f = 0.4}),
               *later = made_run((Made){"b", "x", 2, .f = 0.4});
    for (int is_on = 0; is_on < 2; is_on++) {
        json_t *results = parse_json(read_file(format("%s/results.json", later)));
        json_object_set_new(json_at(results, "config"), "decode", json_pack("{sb}", "int8", is_on));
        assert_int_equal(json_dump_file(results, format("%s/results.json", later), 0), 0);
        assert_int_equal(!strstr(table(format("%s %s", earlier, later)), "mean of 2"), is_on);
    }
}

static void the_readme_repeats_the_kept_results_which_quote_no_corpus(void **state)
{
    (void)state;
    assert_string_equal(run("grep -l '\"examples\"' docs/results/*.json").out, "");
    assert_contains(table("docs/results/*.json"), "tiny_fuse_ged");
    const char *const names[] = {"bart_cpu",     "best_single", "best_system", "bert_fuse_ged_cpu",
                                 "combined_cpu", "t5_cpu",      "tagger_cpu",  "tagger_large"};
    for (size_t i = 0; i < GEC_COUNT(names); i++) {
        json_t *results = parse_json(read_file(format("docs/results/%s.json", names[i])));
        double dev = json_number_value(json_at(results, "sweep.settings.balance.f"));
        assert_contains(
            run("grep '^| `%s.ini`' README.md", names[i]).out,
            format("| %.1f | %.1f |", 100 * dev, 100 * json_number_value(json_at(results, "test.f"))));
    }
}

static void text_stays_text(void **state)
{
    (void)state;
    const char *folder = made_run((Made){"a", "<b>|\\x{%_&}\x1b[2J\xc2\x9b\n\xe2\x80\xae[é]", 1, .f = 0.5});
    assert_contains(table(folder), "\n<b>|\\x{%_&}�[2J� �[é]  ours");
    assert_contains(table(format("--format html %s", folder)), ">&#60;b&#62;|\\x{%_&#38;}�[2J� �[é]<td");
    assert_contains(table(format("--format markdown %s", folder)),
                    "| \\<b\\>\\|\\\\x{%\\_\\&}�\\[2J� �\\[é\\] |");
    assert_contains(
        table(format("--format latex %s", folder)),
        "\n\\textless{}b\\textgreater{}\\textbar{}\\textbackslash{}x\\{\\%\\_\\&\\}?{[}2J? ?{[}é] & ours");
    assert_int_equal(gec_terminal_width("汉e\xcc\x81\x1b"), 4);
}

static void configs_are_run_for_each_seed(void **state)
{
    (void)state;
    const char *command =
        toy_command("toy", "mlm.enabled=false ged.enabled=false bert.enabled=false train.epochs=1");
    const char *arguments = format("--seeds 2 %s", command + strlen("$GECTRAIN "));
    assert_contains(table(format("--dry-run %s", arguments)), "toy-seed2");
    assert_int_not_equal(run("test -e %s", scratch_path("toy")).status, 0);
    const char *out = table(arguments);
    assert_ptr_equal(strstr(out, "system "), out);
    assert_contains(out, "ours, mean of 2");
    assert_string_equal(out, table(format("%s %s", scratch_path("toy"), scratch_path("toy-seed2"))));
}

static void a_setting_switches_no_stage_on(void **state)
{
    (void)state;
    const char *config = scratch_file("plain.ini", "include = quickstart.ini\n[mlm]\nenabled = false\n[ged]\n"
                                                   "enabled = false\n[bert]\nenabled = false\n");
    run("cp configs/quickstart.ini %s", scratch_path(""));
    const char *command = format("--dry-run --device cpu %s run.dir=%s", config, scratch_path("plain"));
    const char *plan =
        table(format("%s bert.model=new ged.epochs=1 train.2.lr=1 ensemble.left_to_right=2", command));
    const char *const added[] = {"fused with BERT", "\n  ged ", "\n  train.2 ", "l2r-2"};
    for (size_t i = 0; i < GEC_COUNT(added); i++)
        assert_null(strstr(plan, added[i]));
    assert_contains(table(format("%s bert.enabled=true", command)), "fused with BERT");
}

static const char *table_of(const char *results)
{
    return table(scratch_file("made.json", results));
}

static void gold_that_is_not_official_is_marked(void **state)
{
    (void)state;
    const char *fce =
        "{\"config\": {}, \"sets\": [{\"metric\": \"m2\", \"split\": \"test\", \"sentences\": 2695, "
        "\"gold\": \"fce.test.gold.bea19.m2\", \"gold_bytes\": %d, \"plain\": {\"f\": 0.5}}]}";
    assert_null(strstr(table_of(format(fce, 490767)), "official"));
    assert_contains(table_of(format(fce, 490552)), "FCE test, M2 (unofficial)");
    assert_contains(table(made_run((Made){"a", "x", 1, .f = 0.5, .test_digest = "ee"})),
                    "CoNLL-2014 test, M2 (unofficial)");
}

static void pseudo_data_is_named_only_as_far_as_it_was_used(void **state)
{
    (void)state;
    const char *results =
        "{\"config\": {\"pseudo\": {\"max_sentences\": 7}}, \"ged\": {\"f\": 0.5}, %s\"corpora\": "
        "[{\"role\": \"clean\", \"path\": \"clean.txt\", \"used\": true, \"sentences\": 30}]}";
    assert_null(strstr(table_of(format(results, "")), "pseudo-data"));
    assert_contains(table_of(format(results, "\"pretrain\": {}, ")),
                    "pseudo-data from clean.txt (7 sentences)");
}

static void bad_operands_are_named(void **state)
{
    (void)state;
    assert_int_equal(run("$GECTRAIN table").status, 2);
    assert_contains(run("$GECTRAIN table configs").err, "there is no configs/results.json");
    assert_contains(run("$GECTRAIN table %s", scratch_file("r.json", "{\n!")).err,
                    "r.json:2: not valid JSON");
    assert_contains(run("$GECTRAIN table %s", scratch_file("r.json", "[]")).err,
                    "is not a run's results.json");
    assert_contains(run("$GECTRAIN table %s", scratch_file("r.json", "{\"config\":{}}")).err,
                    "no run has a score");
    assert_contains(run("$GECTRAIN table --paper kaneko run.dir=%s", scratch_path("one")).err,
                    "would both run in");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(published_figures_stand_under_their_own_split),
        cmocka_unit_test(only_runs_that_differ_in_seed_alone_are_averaged),
        cmocka_unit_test(a_switch_that_a_run_lacks_is_off),
        cmocka_unit_test(the_readme_repeats_the_kept_results_which_quote_no_corpus),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(configs_are_run_for_each_seed),
        cmocka_unit_test(a_setting_switches_no_stage_on),
        cmocka_unit_test(gold_that_is_not_official_is_marked),
        cmocka_unit_test(pseudo_data_is_named_only_as_far_as_it_was_used),
        cmocka_unit_test(bad_operands_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
