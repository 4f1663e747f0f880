#include "support/support.h"

#include <math.h>

#include "pipeline/stages/analysis/pca.h"
#include "pipeline/stages/analysis/word_uses.h"

static void projection_finds_the_widest_plane(void **state)
{
    (void)state;
    // Around (5, 5, 5): ±5 along (0.6, 0.8, 0), ±2 along (0, 0, 1) and ±1 along (0.8, -0.6, 0).
    const float rows[] = {8, 9, 5, 2, 1, 5, 5, 5, 7, 5, 5, 3, 5.8f, 4.4f, 5, 4.2f, 5.6f, 5};
    const double distances[][2] = {{5, 0}, {5, 0}, {0, 2}, {0, 2}, {0, 0}, {0, 0}};
    GecError err;
    GecProjection plane;
    assert_ok(gec_pca(rows, 6, 3, test_arena(), &plane, &err));
    for (size_t i = 0; i < 6; i++)
        for (int axis = 0; axis < 2; axis++)
            assert_near(fabs(plane.points[i][axis]), distances[i][axis], 1e-4);
    assert_near(plane.variance_share, 29.0 / 30, 1e-6);
    assert_near(gec_neighbour_agreement(&plane, (int[]){0, 0, 0, 0, 1, 1}, 6), 1.0 / 3, 1e-9);

    assert_ok(gec_pca((float[]){1, 1}, 2, 1, test_arena(), &plane, &err));
    assert_true(plane.points[0][0] == 0 && plane.variance_share == 0);
}

static GecWordUses sample(GecPair *pairs, size_t n_pairs, GecUseSampling sampling)
{
    GecError err;
    GecWordUses uses;
    assert_ok(gec_word_uses_sample((GecPairs){pairs, n_pairs, n_pairs}, sampling, test_arena(), &uses, &err));
    return uses;
}

static void wrong_uses_lie_inside_an_edit(void **state)
{
    (void)state;
    GecPair pairs[] = {
        {"x in y", "x on y", (bool[]){0, 1, 0}, 3},
        {"x in y", "x z in y", (bool[]){0, 1, 0}, 3}, // marked only for the word missing before it
        {"on x", "in x", (bool[]){1, 0}, 2},
        {"on y", "in y", (bool[]){1, 0}, 2},
        {"on z", NULL, (bool[]){0, 0}, 2},
    };
    GecWordUses uses = sample(pairs, 5, (GecUseSampling){.max_uses = 9});
    assert_int_equal(uses.words.count, 2);
    assert_string_equal(uses.words.items[0], "on"); // the more often wrong
    assert_int_equal(uses.count, 6);
    assert_memory_equal(uses.is_wrong, ((int[]){0, 0, 1, 1, 0, 1}), 6 * sizeof(int));
    assert_memory_equal(uses.word_ids, ((int[]){0, 0, 0, 0, 1, 1}), 6 * sizeof(int));
    assert_string_equal(uses.sentences[0], "x on y");
    assert_int_equal(uses.positions[0], 1);

    uses = sample(pairs, 5, (GecUseSampling){{(const char *[]){"x", "on"}, 2}, .max_uses = 1});
    assert_int_equal(uses.count, 2);
    assert_string_equal(uses.words.items[0], "on");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(projection_finds_the_widest_plane),
        cmocka_unit_test(wrong_uses_lie_inside_an_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
