// What a run chooses for its model, and that `correct` then does just that.
#include <stdlib.h>

#include "backend/device.h"
#include "base/sanitizer.h"
#include "gectrain.h"
#include "infer/correct.h"
#include "infer/ensemble.h"
#include "support/runs.h"

// Long enough to correct, and short enough to be often wrong.
#define MIDDLING                                                                                             \
    "data.train=sample/train.tsv data.max_dev_sentences=200 bert.width=32 bert.dropout=0 mlm.enabled=false " \
    "ged.labels=types ged.lr=3e-3 "                                                                          \
    "model.width=64 model.ffn=128 train.epochs=5 train.max_tokens=400 train.lr=5e-3 train.warmup=100 "       \
    "train.validations=0 "                                                                                   \
    "decode.max_length_b=10 decode.int8=true calibration.share=0.1 sweep.lambda_step=0.3"

static json_t *middling(void)
{
    static json_t *results;
    if (GEC_IS_SANITIZED) {
        print_message("it trains for too long under the sanitizers\n");
        skip();
    }
    return results ? results : (results = toy_results("middling", MIDDLING));
}

static const char *dev_text(void)
{
    return scratch_file("dev.txt", run("sed -n 's/^S //p' sample/dev.m2").out);
}

static const char *correct(const char *text, const char *flags)
{
    Outcome outcome = run("$GECTRAIN correct %s %s --tokenized --device cpu %s",
                          scratch_path("middling/model.h5"), text, flags);
    assert_int_equal(outcome.status, 0);
    return outcome.out;
}

static const char *scored(const char *setting)
{
    return read_file(scratch_path(format("middling/outputs/sweep.%s.txt", setting)));
}

static void correct_gives_what_the_run_scored(void **state)
{
    (void)state;
    json_t *settings = json_at(middling(), "sweep.settings");
    assert_true(json_real_value(json_at(settings, "balance.f")) >
                json_real_value(json_at(settings, "plain.f")));
    assert_string_equal(correct(dev_text(), ""), scored("balance"));
    assert_string_equal(correct(dev_text(), "--lambda precision"), scored("precision"));
    assert_string_equal(correct(dev_text(), "--lambda recall"), scored("recall"));
    assert_string_equal(correct(dev_text(), "--lambda plain"), scored("plain"));
    assert_string_equal(correct(dev_text(), "--lambda 1 --min-confidence 0"), scored("plain"));
    assert_string_equal(correct(dev_text(), "--language neutral"), scored("balance"));
    assert_string_equal(
        correct(dev_text(), format("--lambda %g", json_real_value(json_at(settings, "balance.lambda")))),
        scored("balance"));
}

static void the_library_gives_it_too(void **state)
{
    (void)state;
    middling();
    GectrainError err;
    GectrainModel *model = gectrain_open((const char *[]){scratch_path("middling/model.h5")}, 1,
                                         &(GectrainSettings){.device = "cpu"}, &err);
    assert_ok(model);
    static const char *const NAMES[] = {"balance", "precision", "plain"};
    for (size_t i = 0; i < GEC_COUNT(NAMES); i++) {
        GectrainOptions options = {.tokenized = true};
        if (i) {
            options.lambda = gectrain_lambda(model, NAMES[i]);
            options.min_confidence = gectrain_min_confidence(model, NAMES[i]);
        }
        GectrainResult *result = gectrain_correct(model, read_file(dev_text()), &options, &err);
        assert_ok(result);
        assert_string_equal(result->corrected, scored(NAMES[i]));
        gectrain_result_free(result);
    }
    gectrain_close(model);
}

static void the_arithmetic_is_the_runs_unless_exact_is_asked_for(void **state)
{
    (void)state;
    middling();
    const char *by_default = correct(dev_text(), "--format jsonl");
    assert_string_equal(by_default, correct(dev_text(), "--format jsonl --int8"));
    assert_string_not_equal(by_default, correct(dev_text(), "--format jsonl --exact"));
    assert_int_equal(
        run("$GECTRAIN correct %s --int8 --exact </dev/null", scratch_path("middling/model.h5")).status, 2);

    const char *fp32 =
        "$GECTRAIN correct tests/seq2seq/format-2%s.h5 sample/try.txt --device cpu --format jsonl %s";
    assert_string_equal(run(fp32, "", "").out, run(fp32, "", "--exact").out);
    assert_string_not_equal(run(fp32, "-int8", "").out, run(fp32, "-int8", "--exact").out);
}

static void the_report_counts_the_edits_to_correct_text(void **state)
{
    (void)state;
    json_t *plain = json_at(middling(), "sweep.settings.plain");
    const char *right =
        scratch_file("right.txt", run("$GECTRAIN convert sample/dev.m2 --to tsv | cut -f2").out);
    const char *edits = scratch_file("alarms.m2", correct(right, "--lambda plain --format m2"));
    double n_edits = strtod(run("grep -c '^A [0-9]' %s", edits).out, NULL),
           n_words = strtod(run("wc -w < %s", right).out, NULL);
    assert_true(n_edits > 0);
    assert_near(json_real_value(json_at(plain, "false_alarms_per_1000_words")), 1000 * n_edits / n_words,
                1e-9);
    const char *page = read_file(scratch_path("middling/report.html"));
    assert_contains(page, "false alarms per 1,000 words of correct text");
    assert_contains(page, "95% bootstrap interval");
    assert_null(strstr(page, "This model does"));
}

static void a_useless_model_is_called_that_last_in_the_log_and_first_in_the_report(void **state)
{
    (void)state;
    Outcome outcome = toy_run("useless", TOY_WITHOUT_BERT " train.epochs=1");
    const char *verdict = strstr(outcome.err, "This model does"),
               *page = read_file(scratch_path("useless/report.html"));
    assert_non_null(verdict);
    assert_string_equal(strchr(verdict, '\n'), "\n");
    assert_non_null(strstr(page, "This model does"));
    assert_true(strstr(page, "This model does") < strstr(page, "class='figure'"));
}

static void a_model_that_was_never_swept_has_a_floor(void **state)
{
    (void)state;
    toy_results("unswept",
                format("model.init=%s " MIDDLING
                       " ged.enabled=false train.max_updates=0 calibration.enabled=false sweep.enabled=false",
                       (middling(), scratch_path("middling/model.h5"))));
    const char *lowest =
        "$GECTRAIN correct %s %s --tokenized --format jsonl %s | jq -s '[.[].edits[].confidence] | min'";
    assert_true(strtod(run(lowest, scratch_path("unswept/model.h5"), dev_text(), "").out, NULL) >= 0.25);
    assert_true(strtod(run(lowest, scratch_path("unswept/model.h5"), dev_text(), "--min-confidence 0").out,
                       NULL) < 0.25);
}

// Of 40 pairs, a tenth are those numbered 5, 15, 25 and 35. Their corrections must then change no weight.
static void no_stage_trains_on_what_calibration_holds_out(void **state)
{
    (void)state;
    const char *settings = "sweep.enabled=false train.epochs=1 calibration.share=0.1 data.train=%1$s "
                           "ged.train=%1$s train.2.train=%1$s";
    const char *all = scratch_file("all.tsv", run("sort -u -k1,1 -t'\t' sample/train.tsv | head -n 40").out);
    const char *spoilt = scratch_file(
        "spoilt.tsv", run("awk -F'\t' -v OFS='\t' 'NR %% 10 == 5 { $2 = $2 \" Really .\" } 1' %s", all).out);
    json_t *results = toy_results("held", format(settings, all));
    toy_results("spoilt", format(settings, spoilt));
    assert_int_equal(json_integer_value(json_at(results, "calibration.pairs")), 4);
    assert_int_equal(json_integer_value(json_at(results, "train.pairs")), 36);
    assert_string_equal(model_digest("held/model.h5"), model_digest("spoilt/model.h5"));
}

static void a_limited_dev_set_is_spread_over_the_file(void **state)
{
    (void)state;
    toy_results("spread", TOY_WITHOUT_BERT " train.max_updates=0 data.max_dev_sentences=4");
    assert_string_equal(read_file(scratch_path("spread/outputs/sweep.precision.txt")),
                        run("awk 'NR %% 50 == 25' %s", dev_text()).out);
}

static void the_run_chooses_shortcuts_and_exact_takes_none(void **state)
{
    (void)state;
    json_t *chosen = json_at(middling(), "shortcuts"),
           *stored = json_at(model_info("middling/model.h5"), "decode");
    assert_true(json_number_value(json_at(chosen, "margin")) > 0);
    assert_true(json_equal(json_at(chosen, "margin"), json_at(stored, "margin")));

    const char *whole = scratch_path("whole.h5"), *flags = "--lambda 2 --min-confidence 0";
    assert_int_equal(run("cp %s %s && awk 'NR <= 2' RS= ORS='\\n\\n' sample/dev.m2 > %s.m2 && "
                         "$GECTRAIN sweep %s --gold %s.m2 --margin 0 --save",
                         scratch_path("middling/model.h5"), whole, whole, whole, whole)
                         .status,
                     0);
    assert_true(json_number_value(json_at(model_info("whole.h5"), "decode.margin")) == 0);
    assert_string_equal(correct(dev_text(), format("%s --exact", flags)),
                        run("$GECTRAIN correct %s %s --tokenized %s --exact", whole, dev_text(), flags).out);
    assert_string_not_equal(
        correct(dev_text(), flags),
        run("$GECTRAIN correct %s %s --tokenized --device cpu %s", whole, dev_text(), flags).out);
}

static void a_model_with_a_detector_keeps_a_speller(void **state)
{
    (void)state;
    GecError err;
    middling();
    GecStore *store = gec_store_open(scratch_path("middling/model.h5"), gec_model_format, &err);
    const char *list = store ? gec_store_get_bytes(store, "spellings", test_arena(), NULL, &err) : NULL;
    assert_ok(list);
    assert_contains(list, "\nmarket\t");
    assert_contains(list, "\ntheatre\t");
    assert_contains(list, "\ntheater\t");
    assert_null(strstr(strstr(list, "\nzebra\t") + 1, "\nzebra\t"));
    gec_store_close(store);
}

static void a_missing_dictionary_is_named_before_any_training(void **state)
{
    (void)state;
    const char *lists = scratch_path("lists");
    Outcome outcome =
        run("mkdir -p %s/dict && ln -s /usr/share/wordnet %s && ln -s /usr/share/dict/british* %s/dict && "
            "GECTRAIN_WORD_LISTS=%s %s --dry-run",
            lists, lists, lists, lists, toy_command("undone", "calibration.share=0.1"));
    assert_int_not_equal(outcome.status, 0);
    assert_contains(outcome.err, "wamerican-large");
}

static void the_detector_takes_its_labels_from_the_correctors_reading(void **state)
{
    (void)state;
    middling();
    GecError err;
    GecEnsemble models;
    GecDevice *device = gec_device_open("cpu", 1, &err);
    const char *path = scratch_path("middling/model.h5");
    assert_ok(gec_ensemble_open(&models, &(GecEnsembleSpec){&path, .n_paths = 1}, device, &err));

    // Each has a misspelling, so that the detector is asked about it.
    const char *const texts[] = {"She go to the marcket .", "They is hapy", "She go to the marcket .",
                                 "marcket"};
    GecCorrectorSettings settings = {{&(double){1}, 1}, .batch = 2, .wants_confidence = true};
    GecCorrectorInput inputs[GEC_COUNT(texts)];
    for (size_t i = 0; i < GEC_COUNT(texts); i++) {
        inputs[i] = (GecCorrectorInput){.settings = &settings, .is_tokenized = true};
        assert_ok(gec_tokens_at_spaces(texts[i], test_arena(), &inputs[i].tokens, &err));
    }
    GecBertReader detector = models.corrector->detector;
    GecCandidates *once[GEC_COUNT(texts)], *twice[GEC_COUNT(texts)];
    models.corrector->detector.memo = NULL;
    assert_ok(gec_propose(models.corrector, inputs, GEC_COUNT(texts), test_arena(), twice, &err));
    models.corrector->detector = detector;
    models.corrector->detector.tape = NULL; // so it cannot read again
    assert_ok(gec_propose(models.corrector, inputs, GEC_COUNT(texts), test_arena(), once, &err));
    for (size_t i = 0; i < GEC_COUNT(texts); i++) {
        assert_true(once[i]->labels && twice[i]->labels);
        assert_memory_equal(once[i]->labels, twice[i]->labels,
                            inputs[i].tokens.count * twice[i]->n_labels * sizeof(float));
    }
    gec_ensemble_close(&models);
    gec_device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(correct_gives_what_the_run_scored),
        cmocka_unit_test(the_library_gives_it_too),
        cmocka_unit_test(the_arithmetic_is_the_runs_unless_exact_is_asked_for),
        cmocka_unit_test(the_report_counts_the_edits_to_correct_text),
        cmocka_unit_test(a_useless_model_is_called_that_last_in_the_log_and_first_in_the_report),
        cmocka_unit_test(a_model_that_was_never_swept_has_a_floor),
        cmocka_unit_test(no_stage_trains_on_what_calibration_holds_out),
        cmocka_unit_test(a_limited_dev_set_is_spread_over_the_file),
        cmocka_unit_test(the_run_chooses_shortcuts_and_exact_takes_none),
        cmocka_unit_test(a_model_with_a_detector_keeps_a_speller),
        cmocka_unit_test(a_missing_dictionary_is_named_before_any_training),
        cmocka_unit_test(the_detector_takes_its_labels_from_the_correctors_reading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
