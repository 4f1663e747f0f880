// The whole program with the stand-in as its GPU: bf16 throughout, and device memory that the host cannot
// read.
#include "support/runs.h"

static void test_a_run_follows_the_cpus(void **state)
{
    (void)state;
    json_t *cpu = toy_results("cpu", "train.epochs=1"),
           *gpu = toy_results("gpu", "train.epochs=1 --device cuda");
    assert_contains(json_string_value(json_at(gpu, "device")), "stand-in");
    const char *const losses[] = {"mlm.dev_loss", "ged.dev_loss", "train.dev_loss"};
    for (size_t i = 0; i < GEC_COUNT(losses); i++)
        assert_near(json_number_value(json_at(gpu, losses[i])), json_number_value(json_at(cpu, losses[i])),
                    0.02);
}

static void test_a_model_from_the_cpu_corrects_alike(void **state)
{
    (void)state;
    Outcome outcome = run(
        "tail -n 1 sample/try.txt | $GECTRAIN correct tests/seq2seq/format-1.h5 --tokenized --device cuda");
    assert_string_equal(outcome.out, "Her friends are waiting for the bus .\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_run_follows_the_cpus),
                                       cmocka_unit_test(test_a_model_from_the_cpu_corrects_alike)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
