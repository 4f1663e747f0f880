#include "support/support.h"

#include <math.h>

#include "base/random.h"

enum { N_DRAWS = 100000 };

// Four standard errors of the mean of N_DRAWS values.
static double margin(double variance)
{
    return 4 * sqrt(variance / N_DRAWS);
}

static void keys_are_splitmix64(void **state)
{
    (void)state;
    assert_int_equal(gec_random_key(0, 0), 0xE220A8397B1DCDAFu);
    assert_int_equal(gec_random_key(0, 1), 0x6E789E6AA1B965F4u);
}

static void counters_are_uniform_and_uncorrelated(void **state)
{
    (void)state;
    uint64_t key = gec_random_key(1, 0), sibling = gec_random_key(1, 1);
    double n_dropped = 0, with_next = 0, with_sibling = 0;
    for (uint32_t i = 0; i < N_DRAWS; i++) {
        float value = gec_random_uniform(key, i);
        assert_true(value >= 0 && value < 1);
        n_dropped += value < 0.3;
        with_next += (value - 0.5) * (gec_random_uniform(key, i + 1) - 0.5);
        with_sibling += (value - 0.5) * (gec_random_uniform(sibling, i) - 0.5);
    }
    assert_near(n_dropped / N_DRAWS, 0.3, margin(0.3 * 0.7));
    assert_near(with_next / N_DRAWS, 0, margin(1.0 / 144));
    assert_near(with_sibling / N_DRAWS, 0, margin(1.0 / 144));
}

static void normal_draws_have_the_right_moments(void **state)
{
    (void)state;
    GecRandom random = {.key = 2};
    double sum = 0, squares = 0, n_within_one = 0;
    for (int i = 0; i < N_DRAWS; i++) {
        double value = gec_draw_normal(&random);
        sum += value;
        squares += value * value;
        n_within_one += fabs(value) < 1;
    }
    assert_near(sum / N_DRAWS, 0, margin(1));
    assert_near(squares / N_DRAWS, 1, margin(2));
    assert_near(n_within_one / N_DRAWS, 0.6827, margin(0.22));
}

static void a_stream_resumes_from_its_count(void **state)
{
    (void)state;
    GecRandom whole = {.key = 3}, resumed = {.key = 3, .n_drawn = 2};
    assert_true(gec_draw_uniform(&whole) != gec_draw_uniform(&whole));
    assert_near(gec_draw_uniform(&whole), gec_draw_uniform(&resumed), 0);
}

static void every_order_is_equally_likely(void **state)
{
    (void)state;
    GecRandom random = {.key = 4};
    double counts[3][3] = {{0}};
    for (int i = 0; i < N_DRAWS; i++) {
        size_t items[] = {0, 1, 2};
        gec_shuffle(&random, items, 3);
        assert_int_equal(1 << items[0] | 1 << items[1] | 1 << items[2], 7);
        counts[items[0]][items[1]]++;
    }
    for (int first = 0; first < 3; first++)
        for (int step = 1; step < 3; step++)
            assert_near(counts[first][(first + step) % 3] / N_DRAWS, 1.0 / 6, margin(5.0 / 36));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_splitmix64),
        cmocka_unit_test(counters_are_uniform_and_uncorrelated),
        cmocka_unit_test(normal_draws_have_the_right_moments),
        cmocka_unit_test(a_stream_resumes_from_its_count),
        cmocka_unit_test(every_order_is_equally_likely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
