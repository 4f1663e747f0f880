// What a run takes in: corpora, warm starts and the shipped configs.
#include "support/runs.h"

#include <stdlib.h>

#include "backend/device.h"
#include "base/files.h"
#include "infer/model_file.h"

// Counts the tensors of `a` whose values `b` has too, and all of them.
static int count_shared(const GecWeights *a, const GecWeights *b, int *n_all)
{
    int n_shared = *n_all = 0;
    for (const GecParam *param = gec_weights_first(a); param; param = param->next, ++*n_all) {
        const GecParam *other = gec_weights_find(b, param->name);
        n_shared += other && memcmp(param->master.data, other->master.data,
                                    gec_param_count(param) * sizeof(float)) == 0;
    }
    return n_shared;
}

static double share_in_common(const char *first, const char *second, bool of_bert)
{
    GecError err;
    GecDevice *device = gec_device_open("cpu", 1, &err);
    GecModel *a, *b;
    assert_ok(a = gec_model_file_load(format("%s/model.h5", scratch_path(first)), device, &err));
    assert_ok(b = gec_model_file_load(format("%s/model.h5", scratch_path(second)), device, &err));
    int n_all, n_shared = of_bert ? count_shared(gec_bert_weights(a->seq2seq.bert),
                                                 gec_bert_weights(b->seq2seq.bert), &n_all)
                                  : count_shared(gec_transformer_weights(a->seq2seq.transformer),
                                                 gec_transformer_weights(b->seq2seq.transformer), &n_all);
    gec_model_free(a);
    gec_model_free(b);
    gec_device_close(device);
    return (double)n_shared / n_all;
}

static void test_a_warm_start_copies_every_shared_tensor(void **state)
{
    (void)state;
    toy_results("plain", TOY_WITHOUT_BERT);
    const char *init =
        format("model.init=%s train.max_updates=0 vocab.size=500", scratch_path("plain/model.h5"));
    assert_contains(toy_run("warm", init).err, "12 fusion tensors are new");
    assert_near(share_in_common("plain", "warm", false), 1, 0);

    const char *again = format("model.init=%s train.max_updates=0 mlm.enabled=false ged.enabled=false",
                               scratch_path("warm/model.h5"));
    toy_results("warmer", again);
    assert_near(share_in_common("warm", "warmer", false), 1, 0);
    assert_near(share_in_common("warm", "warmer", true), 1, 0);
    assert_contains(
        toy_run("over", format("%s %s pretrain.max_updates=0 run.seed=2", again, toy_pretraining())).err,
        "12 fusion tensors are those of model.init");
    assert_near(share_in_common("warm", "over", false), 1, 0);
    assert_contains(toy_run("unfused", format("%s " TOY_WITHOUT_BERT, again)).err,
                    "reads BERT, so bert.enabled cannot be false");
    assert_contains(toy_run("wider", format("%s model.width=32", init)).err,
                    "model.width = 16, but the config has 32");
}

static bool keeps_hyphens(const char *name, const char *pair, const char *overrides)
{
    const char *pairs = scratch_file("style.tsv", run("yes '%1$s\t%1$s' | head -n 12", pair).out);
    toy_results(name, format(TOY_WITHOUT_BERT " sweep.enabled=false train.max_updates=0 data.train=%s %s",
                             pairs, overrides));
    json_t *about = parse_json(run("$GECTRAIN info --json %s/model.h5", scratch_path(name)).out);
    return json_is_true(json_at(about, "text_style.keeps_hyphens"));
}

static void test_fine_tuning_keeps_the_style_until_the_pairs_say_otherwise(void **state)
{
    (void)state;
    assert_true(keeps_hyphens("joined", "A well-known fact .", ""));
    const char *init = format("model.init=%s", scratch_path("joined/model.h5"));
    assert_true(keeps_hyphens("silent", "A fact .", init));
    assert_false(keeps_hyphens("parted", "A well - known fact .", init));
}

static void test_a_warm_up_takes_at_most_a_quarter_of_the_epochs(void **state)
{
    (void)state;
    const char *settings =
        TOY_WITHOUT_BERT " sweep.enabled=false train.max_tokens=9000 train.epochs=8 train.warmup=";
    Outcome cut = toy_run("cut", format("%s4000", settings));
    assert_contains(cut.err, "train.warmup is cut from 4000 to about 2 updates");
    assert_null(strstr(toy_run("quarter", format("%s2", settings)).err, "is cut from"));
    toy_results("less", format("%s1", settings));
    assert_near(share_in_common("cut", "quarter", false), 1, 0);
    assert_true(share_in_common("cut", "less", false) < 1);
}

static void test_each_tuning_reaches_the_corrector(void **state)
{
    (void)state;
    toy_results("both", "");
    toy_results("no-ged", "ged.enabled=false");
    toy_results("no-mlm", "mlm.enabled=false");
    toy_results("frozen", "ged.frozen_layers=1");
    assert_near(share_in_common("both", "no-ged", true), 0, 0);
    assert_near(share_in_common("both", "no-mlm", true), 0, 0);
    assert_near(share_in_common("no-ged", "frozen", true), 1, 0);
}

static void test_bad_input_fails_before_any_work(void **state)
{
    (void)state;
    const char *three = scratch_file("three.txt", "a\nb\nc\n"), *two = scratch_file("two.txt", "a\nb\n");
    const struct {
        const char *overrides, *message;
    } cases[] = {
        {format("data.train=%s:%s", three, two), "has 3 lines"},
        {"data.train=wi+locness/m2/ABC.train.gold.bea19.m2", "gectrain fetch wi+locness"},
        {"'data.train=absent.tsv?'", "none of the corpora in data.train"},
        {format("data.dev=%s", scratch_file("bad.m2", "S a b\nA 8 9|||R|||x|||REQUIRED|||-NONE-|||0\n")),
         "bad.m2:2"},
        {"model.init=missing.h5", "missing.h5"},
        {"bert.model=./no-such-folder", "no-such-folder"},
        {"model.heads=3", "a multiple of model.heads (3)"},
        {"ged.frozen_layers=2", "BERT has 1 layers"},
        {"model.width=16384 model.heads=128 model.ffn=32768 model.encoder_layers=96",
         "the train stage needs about"},
        {"train.enabled=false", "need a [train] section"},
    };
    for (size_t i = 0; i < 2 * GEC_COUNT(cases); i++) {
        Outcome outcome =
            toy_run("refused", format("%s %s", cases[i / 2].overrides, i % 2 ? "--dry-run" : ""));
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, cases[i / 2].message);
        assert_string_equal(run("ls %s", scratch_path("refused")).out, "");
    }
}

static void test_skipped_pairs_and_absent_corpora_are_reported(void **state)
{
    (void)state;
    const char *odd = scratch_file(
        "odd.tsv", run("head -n 20 sample/train.tsv; printf 'a\\t'; yes qzxv | head -n 1100 | xargs").out);
    json_t *results = toy_results(
        "odd", format("'data.train=%s,absent.m2?' data.drop_unchanged=true train.max_tokens=8", odd));
    int n_unchanged = (int)strtol(run("awk -F'\\t' '$1 == $2' %s | wc -l", odd).out, NULL, 10);
    assert_int_equal(json_integer_value(json_at(results, "train.skipped_too_long")), 1);
    assert_int_equal(json_integer_value(json_at(results, "train.skipped_unchanged")), n_unchanged);
    assert_int_equal(json_integer_value(json_at(results, "train.pairs")), 20 - n_unchanged);
    assert_true(json_is_false(json_at(json_array_get(json_at(results, "corpora"), 1), "used")));
}

static void test_auto_precision_is_the_fastest_or_the_one_that_the_run_began_in(void **state)
{
    (void)state;
    GecError err;
    GecDevice *device = gec_device_open("cpu", 1, &err);
    assert_ok(device);
    const char *settings = TOY_WITHOUT_BERT " sweep.enabled=false run.precision=";
    json_t *fresh = toy_results("auto", format("%sauto", settings));
    for (GecProductType type = 0; type < GEC_N_PRODUCT_TYPES; type++) {
        const char *name = gec_product_type_names[type], *named = format("%s%s", settings, name);
        if (!gec_device_use_product_type(device, type, &err)) {
            assert_contains(toy_run(name, named).err, "cannot multiply in");
            continue;
        }
        bool is_fastest = type == device->fastest_product_type;
        json_t *results = toy_results(name, named);
        assert_string_equal(json_string_value(json_at(results, "precision")), name);
        assert_int_equal(json_equal(json_at(fresh, "weights_digest"), json_at(results, "weights_digest")),
                         is_fastest);
        Outcome again = toy_run(name, format("%sauto", settings));
        assert_int_equal(again.status, 0);
        assert_null(strstr(again.err, "train: done"));
        assert_int_equal(toy_run("auto", named).status, !is_fastest);
    }
    gec_device_close(device);
}

static void test_int8_scores_are_those_of_the_flag_and_leave_the_weights_whole(void **state)
{
    (void)state;
    json_t *exact = toy_results("exact", "decode.int8=false decode.beam=3");
    toy_results("rounded", ""); // so that the beam has to be stored anew
    json_t *rounded = toy_results("rounded", "decode.int8=true decode.beam=3");
    const char *model = scratch_path("rounded/model.h5");
    json_t *stored = parse_json(run("$GECTRAIN info --json %s", model).out);
    assert_true(json_equal(json_at(exact, "weights_digest"), json_at(rounded, "weights_digest")));
    assert_true(json_equal(json_at(exact, "weights_digest"), json_at(stored, "weights_digest")));
    const char *corrected = run("grep '^S ' sample/dev.m2 | awk 'NR %% 50 == 25' | cut -c3- | $GECTRAIN "
                                "correct %s --tokenized --int8",
                                model)
                                .out;
    assert_string_equal(corrected, read_file(scratch_path("rounded/outputs/sweep.balance.txt")));
    assert_contains(read_file(scratch_path("rounded/report.html")), "--int8");
    assert_null(strstr(read_file(scratch_path("exact/report.html")), "--int8"));
}

static void test_a_stage_can_leave_a_corpus_out(void **state)
{
    (void)state;
    toy_command("more", ""); // writes toy.tsv
    const char *more = scratch_file("more.tsv", "He go home .\tHe goes home .\n");
    const char *toy = scratch_path("toy.tsv");
    json_t *results =
        toy_results("more", format("mlm.enabled=false data.train=%s,%s ged.leave_out=%s", toy, more, more));
    assert_int_equal(json_integer_value(json_at(results, "train.pairs")), 61);
    assert_int_equal(json_array_size(json_at(results, "corpora")),
                     4); // two to train on, one for GED, and dev
    assert_string_equal(json_string_value(json_at(json_array_get(json_at(results, "corpora"), 2), "path")),
                        toy);
}

static void test_a_dev_set_of_pairs_can_be_swept(void **state)
{
    (void)state;
    const char *dev =
        scratch_file("dev.tsv", "He go home .\tHe goes home .\nShe has two cat\tShe has two cats .\n");
    json_t *point =
        json_array_get(json_at(toy_results("pairs", format("data.dev=%s", dev)), "sweep.points"), 0);
    assert_int_equal(json_integer_value(json_at(point, "tp")) + json_integer_value(json_at(point, "fn")), 3);
}

static void test_a_dry_run_writes_nothing(void **state)
{
    (void)state;
    Outcome outcome = toy_run("dry", "--dry-run --threads 3");
    assert_contains(outcome.out, "cpu x3");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "Estimated time");
    assert_false(gec_file_exists(scratch_path("dry")));
}

static void test_odd_pairs_keep_the_others_in_step(void **state)
{
    (void)state;
    const char *source = scratch_file(
        "odd.src",
        run("printf 'a\\n\\nc\\n'; yes a | head -n 600 | xargs; yes qzxv | head -n 600 | xargs").out);
    const char *target = scratch_file("odd.tgt", "A\nB\nc\nA a a a\nQzxv qzxv\n");
    json_t *results = toy_results(
        "in-step",
        format("data.train=%s:%s data.drop_unchanged=true sweep.enabled=false vocab.size=300 train.epochs=1",
               source, target));
    assert_int_equal(
        json_integer_value(json_at(json_array_get(json_at(results, "corpora"), 0), "dropped_empty")), 1);
    assert_int_equal(json_integer_value(json_at(results, "train.skipped_unchanged")), 1);
    assert_int_equal(json_integer_value(json_at(results, "train.pairs")), 3); // two longer than BERT reads
}

static void test_correcting_and_scoring_give_the_stored_point(void **state)
{
    (void)state;
    json_t *sweep = json_at(toy_results("stored", "train.epochs=12 train.lr=0.01"), "sweep");
    const char *gold = scratch_file("dev.m2", run("awk 'NR %% 50 == 25' RS= ORS='\\n\\n' sample/dev.m2").out);
    json_t *score = parse_json(run("sed -n 's/^S //p' %s | $GECTRAIN correct %s --tokenized --device cpu | "
                                   "$GECTRAIN score --metric errant --gold %s --json -",
                                   gold, scratch_path("stored/model.h5"), gold)
                                   .out);
    json_t *point = json_at(sweep, "settings.balance");
    assert_true(json_equal(json_at(point, "tp"), json_at(score, "tp")) &&
                json_equal(json_at(point, "fp"), json_at(score, "fp")) &&
                json_equal(json_at(point, "fn"), json_at(score, "fn")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_warm_start_copies_every_shared_tensor),
        cmocka_unit_test(test_fine_tuning_keeps_the_style_until_the_pairs_say_otherwise),
        cmocka_unit_test(test_a_warm_up_takes_at_most_a_quarter_of_the_epochs),
        cmocka_unit_test(test_each_tuning_reaches_the_corrector),
        cmocka_unit_test(test_bad_input_fails_before_any_work),
        cmocka_unit_test(test_skipped_pairs_and_absent_corpora_are_reported),
        cmocka_unit_test(test_auto_precision_is_the_fastest_or_the_one_that_the_run_began_in),
        cmocka_unit_test(test_int8_scores_are_those_of_the_flag_and_leave_the_weights_whole),
        cmocka_unit_test(test_a_stage_can_leave_a_corpus_out),
        cmocka_unit_test(test_a_dev_set_of_pairs_can_be_swept),
        cmocka_unit_test(test_a_dry_run_writes_nothing),
        cmocka_unit_test(test_odd_pairs_keep_the_others_in_step),
        cmocka_unit_test(test_correcting_and_scoring_give_the_stored_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
