#include "support/support.h"

#include <stdalign.h>

#include "base/random.h"

enum { N_BLOCKS = 200 };

// Fills blocks of random sizes, each with its own byte, and checks that none is dirty or overlaps another.
static void fill(GecArena *arena, uint64_t seed, unsigned char *blocks[N_BLOCKS])
{
    GecError err;
    GecRandom random = {.key = seed};
    size_t sizes[N_BLOCKS];
    for (size_t i = 0; i < N_BLOCKS; i++) {
        sizes[i] = gec_draw_below(&random, i % 20 ? 300 : 100000);
        assert_ok(blocks[i] = GEC_NEW(arena, unsigned char, sizes[i], &err));
        assert_int_equal((uintptr_t)blocks[i] % alignof(max_align_t), 0);
        for (size_t j = 0; j < sizes[i]; j++)
            assert_int_equal(blocks[i][j], 0);
        memset(blocks[i], (int)i + 1, sizes[i]);
    }
    for (size_t i = 0; i < N_BLOCKS; i++)
        for (size_t j = 0; j < sizes[i]; j++)
            assert_int_equal(blocks[i][j], i + 1);
}

static void memory_is_zeroed_aligned_and_apart(void **state)
{
    (void)state;
    GecError err;
    GecArena *arena = gec_arena_new(&err);
    assert_ok(arena);
    assert_non_null(GEC_NEW(arena, int, 0, &err));
    unsigned char *blocks[N_BLOCKS];
    for (uint64_t seed = 0; seed < 8; seed++) {
        fill(arena, seed, blocks);
        gec_arena_reset(arena);
    }
    gec_arena_free(arena);
    gec_arena_free(NULL);
}

static void a_warm_loop_reuses_its_memory(void **state)
{
    (void)state;
    GecError err;
    GecArena *arena = gec_arena_new(&err);
    assert_ok(arena);
    unsigned char *cold[N_BLOCKS], *warm[N_BLOCKS];
    fill(arena, 1, cold);
    gec_arena_reset(arena);
    fill(arena, 1, warm);
    assert_memory_equal(cold, warm, sizeof cold);
    gec_arena_free(arena);
}

static void impossible_sizes_fail_and_harm_nothing(void **state)
{
    (void)state;
    GecError err;
    const char *kept = format("kept");
    assert_null(gec_arena_alloc(test_arena(), SIZE_MAX / 4 + 2, 4, &err)); // would wrap round to 4
    assert_null(gec_arena_alloc(test_arena(), SIZE_MAX - 3, 1, &err));
    assert_contains(err.message, "out of memory");
    assert_string_equal(format("%s on", kept), "kept on");
}

static void lists_keep_their_items_as_they_grow(void **state)
{
    (void)state;
    GecError err;
    GEC_LIST(int) list = {0};
    for (int i = 0; i < 5000; i++) {
        int *item = GEC_PUSH(test_arena(), &list, &err);
        assert_ok(item);
        assert_int_equal(*item, 0);
        *item = i;
    }
    assert_int_equal(list.count, 5000);
    for (int i = 0; i < 5000; i++)
        assert_int_equal(list.items[i], i);
}

static void texts_are_terminated(void **state)
{
    (void)state;
    GecError err;
    assert_string_equal(gec_arena_strndup(test_arena(), "0123456789abcdefg", 16, &err), "0123456789abcdef");
    assert_string_equal(gec_arena_printf(test_arena(), &err, "%s-%d", "a", 7), "a-7");
    assert_int_equal(strlen(gec_arena_printf(test_arena(), &err, "%50000d", 1)), 50000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_zeroed_aligned_and_apart),
        cmocka_unit_test(a_warm_loop_reuses_its_memory),
        cmocka_unit_test(impossible_sizes_fail_and_harm_nothing),
        cmocka_unit_test(lists_keep_their_items_as_they_grow),
        cmocka_unit_test(texts_are_terminated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
