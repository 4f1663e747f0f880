#include "data/batches.h"

#include "base/random.h"
#include "support/support.h"

enum { N_EXAMPLES = 500, BUDGET = 64 };

static int size_of(const GecExample *example)
{
    return GEC_MAX(GEC_MAX(example->source.count, example->target.count), example->bert.count);
}

static void batches_are_full_within_budget_and_cover_every_example(void **state)
{
    (void)state;
    GecError err;
    GecExample examples[N_EXAMPLES] = {[0].target.count = 3 * BUDGET};
    GecRandom random = {.key = 1};
    for (int i = 1; i < N_EXAMPLES; i++) {
        examples[i].source.count = 1 + (int)gec_draw_below(&random, 12);
        examples[i].target.count = 1 + (int)gec_draw_below(&random, 12);
        examples[i].bert.count = (int)gec_draw_below(&random, 20);
    }
    GecBatches batches, again, other;
    assert_ok(gec_batches_plan(examples, N_EXAMPLES, BUDGET, 5, test_arena(), &batches, &err));
    int n_uses[N_EXAMPLES] = {0}, source_length = 0;
    for (size_t b = 0; b < batches.count; b++) {
        GecBatch batch = batches.items[b];
        int longest = 0;
        for (size_t i = 0; i < batch.count; i++) {
            const GecExample *example = &examples[batch.indices[i]];
            n_uses[batch.indices[i]]++;
            longest = GEC_MAX(longest, size_of(example));
            assert_true(example->source.count >= source_length);
            source_length = example->source.count;
        }
        assert_true(batch.count * longest <= BUDGET || batch.count == 1);
        if (b + 1 < batches.count)
            assert_true((batch.count + 1) *
                            GEC_MAX(longest, size_of(&examples[batches.items[b + 1].indices[0]])) >
                        BUDGET);
    }
    for (int i = 0; i < N_EXAMPLES; i++)
        assert_int_equal(n_uses[i], 1);

    assert_ok(gec_batches_plan(examples, N_EXAMPLES, BUDGET, 5, test_arena(), &again, &err));
    assert_ok(gec_batches_plan(examples, N_EXAMPLES, BUDGET, 6, test_arena(), &other, &err));
    assert_memory_equal(batches.items->indices, again.items->indices, N_EXAMPLES * sizeof(uint32_t));
    assert_memory_not_equal(batches.items->indices, other.items->indices, N_EXAMPLES * sizeof(uint32_t));
}

static void each_epoch_has_its_own_order(void **state)
{
    (void)state;
    size_t first[40], again[40], second[40];
    gec_epoch_order(1, 0, first, 40);
    gec_epoch_order(1, 1, second, 40);
    gec_epoch_order(1, 0, again, 40);
    assert_memory_equal(first, again, sizeof first);
    assert_memory_not_equal(first, second, sizeof first);
    uint64_t seen = 0;
    for (int i = 0; i < 40; i++)
        seen |= 1ull << second[i];
    assert_int_equal(seen, (1ull << 40) - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_are_full_within_budget_and_cover_every_example),
        cmocka_unit_test(each_epoch_has_its_own_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
