#include "support/runs.h"

static const char NO_BERT[] = "mlm.enabled=false ged.enabled=false bert.enabled=false eval.enabled=true";

static const char *text_at(json_t *value, const char *path)
{
    return json_string_value(json_at(value, path));
}

static double number_at(json_t *value, const char *path)
{
    return json_number_value(json_at(value, path));
}

// Names one set for each key of [eval].
static const char *every_set(void)
{
    const char *folder = scratch_path("sets");
    assert_int_equal(
        run("mkdir -p %1$s && awk -v RS= -v ORS='\\n\\n' 'NR <= 5' sample/test.m2 > %1$s/test.m2 && "
            "sed -n '60,63p' sample/train.tsv > %1$s/own.tsv && cd %1$s && cut -f1 own.tsv > dev.src && "
            "cut -f2 own.tsv > dev.ref0 && cp dev.src dev.ref1 && printf 'He go .\\n\\nHi .' > hidden",
            folder)
            .status,
        0);
    return format("%2$s eval.test=%1$s/test.m2 eval.metric=m2 eval.errant=%1$s/own.tsv,%1$s/test.m2 "
                  "'eval.m2=%1$s/absent.m2?' eval.gleu=%1$s/dev.src:%1$s/dev.ref eval.unscored=%1$s/hidden",
                  folder, NO_BERT);
}

static void each_figure_is_what_correct_and_score_give(void **state)
{
    (void)state;
    json_t *results = toy_results("all", format("%s eval.timed_sentences=2", every_set()));
    json_t *sets = json_at(results, "sets"), *gleu = json_array_get(sets, 3), *own = json_array_get(sets, 1);
    const char *folder = scratch_path("sets"), *model = scratch_path("all/model.h5");
    assert_int_equal(json_array_size(sets), 5);
    assert_string_equal(text_at(results, "test.system"), "single");
    assert_string_equal(text_at(results, "test.split"), "test");
    assert_string_equal(text_at(gleu, "split"), "dev");
    assert_contains(run("sha256sum %s/test.m2", folder).out, text_at(results, "test.gold_digest"));
    assert_true(json_equal(json_at(results, "test.lambda"), json_at(results, "sweep.chosen.balance")));
    assert_contains(text_at(json_array_get(sets, 2), "plain.output"), "outputs/test.m2-2.plain.txt");

    static const char *const SETTINGS[] = {"plain", "precision", "balance", "recall"};
    for (size_t i = 0; i < GEC_COUNT(SETTINGS); i++) {
        json_t *score = json_at(gleu, SETTINGS[i]);
        assert_string_equal(read_file(text_at(score, "output")),
                            run("$GECTRAIN correct %s %s/dev.src --tokenized --threads 1 --lambda %s", model,
                                folder, i ? SETTINGS[i] : "1")
                                .out);
    }
    json_t *scored =
        parse_json(run("$GECTRAIN score --json --metric gleu --source %1$s/dev.src --gold %1$s/dev.ref0 "
                       "--gold %1$s/dev.ref1 %2$s",
                       folder, text_at(gleu, "recall.output"))
                       .out);
    assert_true(json_equal(json_at(scored, "gleu"), json_at(gleu, "recall.gleu")));
    scored = parse_json(run("$GECTRAIN score --json --metric errant --gold %s/own.tsv %s", folder,
                            text_at(own, "plain.output"))
                            .out);
    assert_true(number_at(scored, "fn") > 0);
    static const char *const KEYS[] = {"tp", "fp", "fn", "f", "interval"};
    for (size_t i = 0; i < GEC_COUNT(KEYS); i++)
        assert_true(json_equal(json_at(scored, KEYS[i]), json_at(json_at(own, "plain"), KEYS[i])));

    assert_string_equal(run("wc -l < %s", scratch_path("all/outputs/hidden.balance.txt")).out, "3\n");
    assert_int_equal(json_array_size(json_at(results, "timing.rows")), 9);
    const char *page = read_file(scratch_path("all/report.html"));
    assert_contains(page, format("--gold %1$s/dev.ref0 \\\n  --gold %1$s/dev.ref1", folder));
    assert_contains(page, "To submit");
    assert_contains(page, "<h2>Decoding time");
    assert_contains(page, "own.tsv<td class='word'>test<td class='n'>4<td class='n'>1<"); // also in training
}

// Runs the commands of the report's card `number`, from 0.
static json_t *score_as_reported(const char *name, int number)
{
    const char *at = read_file(format("%s/report.html", scratch_path(name)));
    for (int i = 0; i <= number; i++)
        assert_non_null(at = strstr(at + 1, "<pre>"));
    at += strlen("<pre>");
    Outcome outcome = run("gectrain() { $GECTRAIN \"$@\"; }; %.*s --json", (int)strcspn(at, "<"), at);
    if (outcome.status)
        fail_msg("%.400s: %s", at, outcome.err);
    return parse_json(outcome.out);
}

static void assert_same_counts(json_t *a, json_t *b)
{
    assert_true(number_at(a, "tp") + number_at(a, "fn") > 0);
    for (const char *const *key = (const char *const[]){"tp", "fp", "fn", NULL}; *key; key++)
        assert_true(json_equal(json_at(a, *key), json_at(b, *key)));
}

static void raw_sets_are_scored_as_their_tokens_are(void **state)
{
    (void)state;
    const char *raw =
        scratch_file("raw.tsv", "He don't go, Mia.\tHe doesn't go, Mia.\nIt are “big”.\tIt is “big”.\n");
    const char *cut = scratch_file("cut.tsv", "He do n't go , Mia .\tHe does n't go , Mia .\n"
                                              "It are \" big \" .\tIt is \" big \" .\n");
    run("for f in %s %s; do cut -f1 $f > $f.src; cut -f2 $f > $f.ref; done", raw, cut);
    const char *clean = scratch_file("leaky.txt", "It is “big”.\nHe don't go, Mia.\nAll is well.\n");
    json_t *results[2];
    for (int i = 0; i < 2; i++)
        results[i] = toy_results(
            i ? "cut" : "raw",
            format("mlm.enabled=false eval.enabled=true train.epochs=1 eval.test=%1$s eval.metric=errant "
                   "eval.m2=%1$s.src:%1$s.ref eval.gleu=%1$s.src:%1$s.ref eval.unscored=%1$s.src "
                   "data.dev=%1$s.src:%1$s.ref pseudo.text=%2$s",
                   i ? cut : raw, clean));
    json_t *sets = json_at(results[0], "sets");
    for (int i = 0; i < 4; i++) {
        json_t *ours = json_at(json_array_get(sets, i), "balance");
        json_t *theirs = json_at(json_array_get(json_at(results[1], "sets"), i), "balance");
        assert_string_equal(read_file(text_at(ours, "output")), read_file(text_at(theirs, "output")));
        if (i < 2) {
            assert_same_counts(ours, theirs);
            assert_same_counts(ours, score_as_reported("raw", i));
        } else if (i == 2) {
            assert_true(json_equal(json_at(ours, "gleu"), json_at(score_as_reported("raw", i), "gleu")));
        }
    }
    assert_string_equal(read_file(scratch_path("raw/outputs/raw.tsv.src-2.ref0.txt")),
                        read_file(format("%s.ref", cut)));
    assert_string_equal(read_file(scratch_path("raw/outputs/raw.tsv.src-3.source.txt")),
                        read_file(format("%s.src", cut)));
    assert_same_counts(json_at(results[0], "test"), score_as_reported("raw", 4)); // the dev set is the same
    assert_same_counts(json_at(results[0], "ged"), score_as_reported("raw", 5));
    assert_string_equal(text_at(results[0], "sweep.gold_digest"),
                        text_at(json_array_get(sets, 1), "gold_digest"));
    assert_contains(read_file(scratch_path("raw/report.html")), "or their corrections: 2.");
}

static void chinese_is_scored_in_the_words_of_its_gold(void **state)
{
    (void)state;
    const char *train =
        scratch_file("zh.tsv", run("yes '我 们 很 喜 欢 平 果\t我 们 很 喜 欢 苹 果' | head -n 8").out);
    const char *gold =
        scratch_file("zh.m2", "S 我们 很 喜欢 平果\nA 3 4|||S|||苹果|||REQUIRED|||-NONE-|||0\n\n");
    json_t *results = toy_results(
        "zh",
        format(
            "%s data.train=%s data.dev=%s eval.test=%s eval.metric=m2 sweep.metric=m2 vocab.kind=characters "
            "train.epochs=60 train.lr=0.02 model.dropout=0",
            NO_BERT, train, gold, gold));
    assert_string_equal(read_file(text_at(results, "test.output")), "我们 很 喜欢 苹果\n");
    assert_string_equal(read_file(scratch_path("zh/outputs/sweep.plain.txt")), "我们 很 喜欢 苹果\n");
    assert_near(number_at(results, "test.f"), 1, 0);
    assert_string_equal(text_at(results, "test.split"), "dev"); // whatever its name
}

static void bad_sets_fail_before_any_work(void **state)
{
    (void)state;
    const char *source = scratch_file("two.src", "a\nb\n"), *reference = scratch_file("one.ref", "a\n");
    const char *cases[][2] = {
        {"eval.m2=absent.m2", "absent.m2 is missing"},
        {format("eval.gleu=%s", source), "GLEU needs SOURCE:REFERENCE"},
        {format("eval.gleu=%s:%s", source, reference), "must pair up"},
        {format("'eval.gleu=%s:absent.ref?'", source), "absent.ref"},
        {"eval.unscored=sample/test.m2", "should be plain text"},
        {"analysis.enabled=true analysis.baseline=absent", "analysis.baseline (absent): there is no"},
        {"analysis.enabled=true 'analysis.words=a b c d e f g h i'", "has 9 words"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        Outcome outcome = toy_run("bad", format("%s %s", NO_BERT, cases[i][0]));
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, cases[i][1]);
    }
    assert_int_not_equal(run("test -e %s", scratch_path("bad")).status, 0);
}

static void a_killed_sweep_resumes_to_the_same_result(void **state)
{
    (void)state;
    const char *settings = format("%s eval.enabled=false train.epochs=1 data.max_dev_sentences=40", NO_BERT);
    json_t *whole = toy_results("whole", settings);
    toy_results("killed", format("%s sweep.enabled=false", settings));
    run("%s & until [ -e %s ] || ! kill -0 $!; do :; done; kill -9 $!; wait",
        toy_command("killed", format("%s run.checkpoint_minutes=0", settings)),
        scratch_path("killed/.next-*/sweep.checkpoint.h5"));
    Outcome outcome = toy_run("killed", settings);
    assert_contains(outcome.err, "sweep: resumes after ");
    assert_null(strstr(outcome.err, "after 40 of"));
    json_t *resumed = parse_json(read_file(scratch_path("killed/results.json")));
    assert_true(json_equal(json_at(whole, "sweep"), json_at(resumed, "sweep")));
    assert_int_equal(
        run("diff -r %s %s", scratch_path("whole/outputs"), scratch_path("killed/outputs")).status, 0);
}

static void analyses_reach_the_report(void **state)
{
    (void)state;
    const char *settings = "mlm.enabled=false train.epochs=1 data.max_dev_sentences=12 analysis.enabled=true";
    json_t *baseline = toy_results("base", format("%s %s eval.enabled=false", settings, NO_BERT));
    const char *compared = format("%s analysis.baseline=%s", settings, scratch_path("base"));
    json_t *results = toy_results("fused", compared);
    assert_true(json_equal(json_at(results, "analysis.baseline.types"), json_at(baseline, "sweep.types")));
    json_t *states = json_at(results, "analysis.hidden_states");
    assert_true(json_array_size(json_at(states, "before.points")) >=
                2 * json_array_size(json_at(states, "words")));
    assert_false(json_equal(json_at(states, "before.points"), json_at(states, "after.points")));
    assert_contains(read_file(scratch_path("fused/hidden-states.svg")), "After GED");
    assert_contains(read_file(scratch_path("fused/report.html")), "F<sub>0.5</sub> of quickstart");
    assert_contains(toy_run("other", format("%s data.max_dev_sentences=5", compared)).err,
                    "other dev sentences");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_figure_is_what_correct_and_score_give),
        cmocka_unit_test(raw_sets_are_scored_as_their_tokens_are),
        cmocka_unit_test(chinese_is_scored_in_the_words_of_its_gold),
        cmocka_unit_test(bad_sets_fail_before_any_work),
        cmocka_unit_test(a_killed_sweep_resumes_to_the_same_result),
        cmocka_unit_test(analyses_reach_the_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
