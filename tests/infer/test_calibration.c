#include <math.h>

#include "base/random.h"
#include "infer/calibration.h"
#include "support/support.h"

static double confidence_of(const GecCalibration *calibration, const char *type, double probability)
{
    GecError err;
    GecEdit edit = {3, 4, "word", type, .confidence = probability};
    assert_ok(gec_edits_fill_features((GecEdits){&edit, 1, 1}, (GecEditedSentence){.n_tokens = 20},
                                      test_arena(), &err));
    return gec_calibrated_confidence(calibration, &edit);
}

// Misspellings are right as often as the model says; its nouns have a fifth of those odds.
static GecCalibration fit_to(size_t count)
{
    GecError err;
    GecLabelledEdit *edits = GEC_NEW(test_arena(), GecLabelledEdit, count, &err);
    GecRandom random = {.key = 1};
    for (size_t i = 0; i < count; i++) {
        double probability = 0.05 + 0.9 * gec_draw_uniform(&random), odds = probability / (1 - probability);
        edits[i] = (GecLabelledEdit){.features = {[GEC_FEATURE_BIAS] = 1, [GEC_FEATURE_LOG_ODDS] = log(odds)},
                                     gec_error_type_number(i % 2 ? "R:SPELL" : "R:NOUN")};
        odds /= i % 2 ? 1 : 5;
        edits[i].is_right = gec_draw_uniform(&random) < odds / (1 + odds);
    }
    GecCalibration calibration;
    assert_ok(gec_calibration_fit(edits, count, &calibration, &err));
    return calibration;
}

static void many_edits_give_each_type_its_true_chance(void **state)
{
    (void)state;
    GecCalibration calibration = fit_to(6000);
    assert_near(confidence_of(&calibration, "R:SPELL", 0.8), 0.8, 0.03);
    assert_near(confidence_of(&calibration, "R:NOUN", 0.5), 1.0 / 6, 0.03);
    assert_true(confidence_of(&calibration, "M:NOUN", 0.5) <
                confidence_of(&calibration, "M:SPELL", 0.5) - 0.1);
}

static void few_edits_leave_the_probability_nearly_as_it_is(void **state)
{
    (void)state;
    GecCalibration none = fit_to(0), few = fit_to(4);
    assert_near(confidence_of(&none, "R:NOUN", 0.3), 0.3, 1e-9);
    assert_near(confidence_of(&few, "R:NOUN", 0.5), 0.5, 0.1);
}

static void the_detector_is_read_at_the_words_that_it_learnt_to_mark(void **state)
{
    (void)state;
    enum { N_LABELS = GEC_LABEL_FIRST_TYPE + GEC_N_ERROR_TYPES };
    GecError err;
    float labels[3][N_LABELS] = {{0.5f}, {0.1f}, {0.8f}};
    labels[2][GEC_LABEL_FIRST_TYPE + gec_error_type_number("M:PUNCT")] = 0.1f;
    GecEdit edits[] = {{10, 12, "", "U:OTHER", .confidence = 0.5},
                       {13, 13, ".", "M:PUNCT", .confidence = 0.5}};
    assert_ok(gec_edits_fill_features((GecEdits){edits, 2, 2}, (GecEditedSentence){10, 3, *labels, N_LABELS},
                                      test_arena(), &err));
    assert_near(edits[0].features[GEC_FEATURE_DETECTED], log(0.7 / 0.3), 1e-6);
    assert_near(edits[1].features[GEC_FEATURE_DETECTED], log(0.2 / 0.8), 1e-6);
    assert_near(edits[1].features[GEC_FEATURE_DETECTED_TYPE], log(0.1 / 0.9), 1e-6);
}

static void types_keep_the_numbers_that_models_store(void **state)
{
    (void)state;
    for (int number = 0; number < GEC_N_ERROR_TYPES; number++)
        assert_int_equal(gec_error_type_number(gec_error_type_name(number).text), number);
    assert_int_equal(gec_error_type_number("M:DET"), 6);
    assert_int_equal(gec_error_type_number("R:VERB:SVA"), 45);
    assert_string_equal(gec_error_type_name(gec_error_type_number("U")).text, "U:OTHER");
    assert_string_equal(gec_error_type_name(gec_error_type_number("UNK")).text, "R:OTHER");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_edits_give_each_type_its_true_chance),
        cmocka_unit_test(few_edits_leave_the_probability_nearly_as_it_is),
        cmocka_unit_test(the_detector_is_read_at_the_words_that_it_learnt_to_mark),
        cmocka_unit_test(types_keep_the_numbers_that_models_store),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
