#include "data/noise/mlm_masking.h"

#include "data/vocab/wordpiece.h"
#include "support/support.h"

enum { MASK = 3, PLAIN = 1000, MAX_LENGTH = 200 }; // no random piece is PLAIN

static GecMaskPicks mask(int32_t *ids, int count, GecRandom *random)
{
    GecError err;
    GecVocab *wordpiece =
        gec_wordpiece_from_text("[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nb\nc\nd\ne\nf\n", false, &err);
    assert_ok(wordpiece);
    for (int i = 0; i < count; i++)
        ids[i] = PLAIN + i;
    GecMaskPicks picks = gec_mask_pieces((GecIds){ids, count}, wordpiece, random);
    gec_vocab_free(wordpiece);
    return picks;
}

static void the_count_follows_the_length_and_nothing_else_changes(void **state)
{
    (void)state;
    const int cases[][2] = {{2, 0}, {3, 1}, {9, 1}, {20, 3}, {44, 7}, {MAX_LENGTH, 20}};
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        int32_t ids[MAX_LENGTH];
        GecMaskPicks picks = mask(ids, cases[i][0], &(GecRandom){.key = i});
        assert_int_equal(picks.count, cases[i][1]);
        for (int k = 0; k < picks.count; k++)
            ids[picks.positions[k]] = picks.originals[k];
        for (int at = 0; at < cases[i][0]; at++)
            assert_int_equal(ids[at], PLAIN + at);
    }
}

static void picks_are_uniform_and_mostly_masked(void **state)
{
    (void)state;
    enum { LENGTH = 20, N_TRIALS = 6000 };
    double share_at[LENGTH] = {0}, masked = 0, kept = 0;
    GecRandom random = {.key = 7};
    for (int trial = 0; trial < N_TRIALS; trial++) {
        int32_t ids[LENGTH];
        GecMaskPicks picks = mask(ids, LENGTH, &random);
        for (int k = 0; k < picks.count; k++) {
            share_at[picks.positions[k]] += 1.0 / N_TRIALS;
            masked += ids[picks.positions[k]] == MASK;
            kept += ids[picks.positions[k]] == picks.originals[k];
        }
    }
    assert_true(share_at[0] == 0 && share_at[LENGTH - 1] == 0);
    for (int at = 1; at < LENGTH - 1; at++)
        assert_near(share_at[at], 3.0 / 18, 0.02);
    assert_near(masked / (3 * N_TRIALS), 0.8 + 0.1 / 10, 0.01); // a random piece may be [MASK] too
    assert_near(kept / (3 * N_TRIALS), 0.1, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_count_follows_the_length_and_nothing_else_changes),
        cmocka_unit_test(picks_are_uniform_and_mostly_masked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
