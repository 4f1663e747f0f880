#include "support/support.h"

#include <math.h>

#include "base/mt19937.h"
#include "score/resample.h"

static double mean_of(const int64_t *sums, double n_sentences)
{
    return (double)sums[0] / n_sentences;
}

// The first `n_ones` sentences score 1, and the rest 0.
static GecStatistics coins(uint32_t n_sentences, uint32_t n_ones)
{
    GecError err;
    int64_t *values = GEC_NEW(test_arena(), int64_t, n_sentences, &err);
    assert_ok(values);
    for (uint32_t i = 0; i < n_ones; i++)
        values[i] = 1;
    return (GecStatistics){values, n_sentences, 1, mean_of, n_sentences};
}

static void the_interval_of_a_mean_is_the_normal_one(void **state)
{
    (void)state;
    GecError err;
    GecInterval interval;
    GecStatistics system = coins(1000, 300), baseline = coins(1000, 250);
    assert_ok(gec_bootstrap(&system, NULL, (GecResampling){4000, 1}, &interval, &err));
    double reach = 1.96 * sqrt(0.3 * 0.7 / 1000);
    assert_near(interval.low, 0.3 - reach, 0.002);
    assert_near(interval.high, 0.3 + reach, 0.002);

    // Pairing leaves only the spread of the 50 sentences that differ.
    assert_ok(gec_bootstrap(&system, &baseline, (GecResampling){4000, 1}, &interval, &err));
    reach = 1.96 * sqrt(0.05 * 0.95 / 1000);
    assert_near(interval.low, 0.05 - reach, 0.002);
    assert_near(interval.high, 0.05 + reach, 0.002);
}

static void the_paired_test_of_a_mean_is_the_sign_test(void **state)
{
    (void)state;
    GecStatistics a = coins(50, 24), b = coins(50, 20);
    assert_near(gec_paired_p_value(&a, &b, (GecResampling){20000, 1}), 2.0 / 16, 0.008);
    assert_near(gec_paired_p_value(&b, &a, (GecResampling){20000, 2}), 2.0 / 16, 0.008);
    assert_near(gec_paired_p_value(&a, &a, (GecResampling){100, 1}), 1, 0);
}

static void the_twister_draws_as_python_2_does(void **state)
{
    (void)state;
    const int expected[] = {2, 0, 3, 3, 1, 2};
    GecMt19937 generator;
    gec_mt19937_seed(&generator, 101);
    for (size_t i = 0; i < GEC_COUNT(expected); i++)
        assert_int_equal((int)(gec_mt19937_uniform(&generator) * 4), expected[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_of_a_mean_is_the_normal_one),
        cmocka_unit_test(the_paired_test_of_a_mean_is_the_sign_test),
        cmocka_unit_test(the_twister_draws_as_python_2_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
