// Scoring a dev sample during training, the weights that a round keeps, and errors added to its sources.
#include <math.h>

#include "backend/device.h"
#include "infer/model_file.h"
#include "support/runs.h"

// The learning rate does not depend on where the run ends, so a shorter run is the start of a longer one.
#define STEADY TOY_WITHOUT_BERT " sweep.enabled=false train.schedule=inverse_sqrt train.warmup=0 "

static json_t *validations(const char *name)
{
    return parse_json(run("jq -s 'map(select(.dev_f))' %s/log.jsonl", scratch_path(name)).out);
}

static json_int_t update_of(json_t *records, size_t index)
{
    return json_integer_value(json_at(json_array_get(records, index), "update"));
}

static void validating_shows_a_score_and_changes_no_weight(void **state)
{
    (void)state;
    assert_contains(toy_run("shown", STEADY "train.epochs=2 train.max_tokens=100").err,
                    "dev sample: precision");
    toy_results("unshown", STEADY "train.epochs=2 train.max_tokens=100 train.validations=0");
    assert_int_equal(json_array_size(validations("shown")), 2 * 4);
    assert_int_equal(json_array_size(validations("unshown")), 0);
    assert_contains(read_file(scratch_path("shown/report.html")), "F0.5 on a sample of dev");
    assert_string_equal(model_digest("shown/model.h5"), model_digest("unshown/model.h5"));
    assert_contains(toy_run("blind", "train.validations=0 train.select=f0.5").err, "needs validations");
}

// The learning rate is so high that the score goes up and down.
static void selecting_by_f_keeps_the_best_validation(void **state)
{
    (void)state;
    const char *settings = STEADY "data.train=sample/train.tsv data.max_dev_sentences=50 model.width=32 "
                                  "train.max_tokens=400 train.epochs=4 "
                                  "train.warmup=60 train.lr=2e-2 train.validations=12 decode.max_length_b=10";
    json_t *kept = json_at(toy_results("best", format("%s train.select=f0.5", settings)), "train");
    json_t *records = validations("best");
    double best = 0;
    for (size_t i = 0; i < json_array_size(records); i++)
        best = fmax(best, json_real_value(json_at(json_array_get(records, i), "dev_f")));
    assert_true(best > 0);
    assert_near(json_real_value(json_at(kept, "dev_f")), best, 1e-6);
    json_t *cut = toy_results("cut", format("%s train.select=average train.average=1 train.max_updates=%lld",
                                            settings, json_integer_value(json_at(kept, "best_update"))));
    assert_string_equal(model_digest("best/model.h5"), model_digest("cut/model.h5"));
    assert_true(json_equal(json_at(kept, "dev_loss"), json_at(cut, "train.dev_loss")));
}

static float a_weight_of(const char *name)
{
    GecError err;
    GecDevice *device = gec_device_open("cpu", 1, &err);
    GecModel *corrector = gec_model_file_open(scratch_path(format("%s/model.h5", name)), device, &err);
    assert_ok(corrector);
    float weight = *(float *)gec_weights_find(gec_transformer_weights(corrector->seq2seq.transformer),
                                              "decoder.0.up.weight")
                        ->master.data;
    gec_model_free(corrector);
    gec_device_close(device);
    return weight;
}

static void averaging_gives_the_mean_over_the_last_validations(void **state)
{
    (void)state;
    const char *settings = STEADY "train.epochs=2 train.select=average";
    toy_results("mean", format("%s train.average=3", settings));
    json_t *records = validations("mean");
    double sum = 0;
    for (size_t i = json_array_size(records) - 3; i < json_array_size(records); i++) {
        toy_results(format("at-%zu", i),
                    format("%s train.average=1 train.max_updates=%lld", settings, update_of(records, i)));
        sum += a_weight_of(format("at-%zu", i));
        assert_true(a_weight_of(format("at-%zu", i)) != a_weight_of("mean"));
    }
    assert_near(a_weight_of("mean"), sum / 3, 1e-7);
    assert_null(strstr(run("ls %s", scratch_path("mean")).out, "best"));
}

static void added_errors_change_training_and_leave_the_cache_right(void **state)
{
    (void)state;
    const char *settings =
        "sweep.enabled=false mlm.enabled=false ged.enabled=false bert.dropout=0 train.epochs=2";
    toy_results("as-written", settings);
    toy_results("errors", format("%s train.added_errors=3", settings));
    toy_results("typos", format("%s train.added_typos=0.05", settings));
    toy_results("uncached", format("%s train.added_typos=0.05 bert.cache_gb=0", settings));
    assert_string_not_equal(model_digest("errors/model.h5"), model_digest("as-written/model.h5"));
    assert_string_not_equal(model_digest("typos/model.h5"), model_digest("as-written/model.h5"));
    assert_string_equal(model_digest("typos/model.h5"), model_digest("uncached/model.h5"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(validating_shows_a_score_and_changes_no_weight),
        cmocka_unit_test(selecting_by_f_keeps_the_best_validation),
        cmocka_unit_test(averaging_gives_the_mean_over_the_last_validations),
        cmocka_unit_test(added_errors_change_training_and_leave_the_cache_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
