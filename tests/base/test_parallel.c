#include "base/parallel.h"
#include "support/support.h"

static bool fail_from_100(void *job, size_t item, int thread, GecError *err)
{
    (void)thread;
    ((int *)job)[item]++;
    return item < 100 || gec_fail(err, "item %zu", item);
}

static void the_first_failure_is_reported_whatever_the_threads(void **state)
{
    (void)state;
    for (int n_threads = 1; n_threads < 9; n_threads++) {
        GecError err;
        int n_calls[1000] = {0};
        assert_false(gec_parallel_for(n_threads, GEC_COUNT(n_calls), fail_from_100, n_calls, &err));
        assert_string_equal(err.message, "item 100");
        for (int i = 0; i <= 100; i++)
            assert_int_equal(n_calls[i], 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_failure_is_reported_whatever_the_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
