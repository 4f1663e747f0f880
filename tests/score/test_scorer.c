#include "support/support.h"

#include "base/random.h"
#include "score/m2/exact.h"
#include "score/m2/linear.h"
#include "score/scorer.h"

#define BY(annotator) "|||REQUIRED|||-NONE-|||" #annotator "\n"

static const char *counted(GecScorer *scorer, const char *first, const char *second, double beta)
{
    GecError err;
    GecCounts counts;
    assert_ok(gec_scorer_count(scorer, (const char *[]){first, second}, 2, beta, &counts, &err));
    return format("%d %d %d", (int)counts.tp, (int)counts.fp, (int)counts.fn);
}

static void a_scorer_serves_many_rounds(void **state)
{
    (void)state;
    const char *text = "S a b c d e f g h i\nA 0 1|||R|||A" BY(0) "A 0 1|||R|||A" BY(1) "A 4 5|||R|||E" BY(
        1) "A 6 7|||R|||G" BY(1) "A 7 8|||R|||H" BY(1) "A 8 9|||R|||I" BY(1) "\nS a b c d e f g h i\n";
    const char *same = "a b c d e f g h i", *changed = "A b c d E f g h i";
    GecError err;
    GecM2 gold;
    assert_ok(gec_m2_read(scratch_file("gold.m2", text), test_arena(), &gold, &err));
    const GecMetric *metrics[] = {&gec_metric_errant, &gec_metric_m2};
    for (size_t m = 0; m < GEC_COUNT(metrics); m++) {
        GecScorerOptions options = {.metric = metrics[m], .language = GEC_LANGUAGE_NEUTRAL};
        GecScorer *scorer = gec_scorer_open(&gold, &options, &err);
        assert_ok(scorer);
        for (int round = 0; round < 2; round++) {
            assert_string_equal(counted(scorer, changed, same, 0.5), "2 0 3");
            assert_string_equal(counted(scorer, changed, same, 2), "1 1 0"); // the other annotator
            assert_string_equal(counted(scorer, same, changed, 0.5), "0 2 1");
        }
        GecCounts counts;
        assert_false(gec_scorer_count(scorer, &same, 1, 0.5, &counts, &err));
        assert_contains(err.message, "has 2 sentences");
        gec_scorer_close(scorer);
    }
}

static GecWords random_words(GecRandom *random, size_t count, const char *const *choices)
{
    GecError err;
    GecWords words = {GEC_NEW(test_arena(), const char *, count, &err), count};
    assert_ok(words.items);
    for (size_t i = 0; i < count; i++)
        words.items[i] = choices[gec_draw_below(random, 4)];
    return words;
}

static int n_matches(const GecLattice *lattice, GecRewrites edits, GecWantedEdits wanted)
{
    int count = 0;
    for (size_t e = 0; e < edits.count; e++)
        for (size_t w = 0; w < wanted.count; w++)
            count += gec_rewrite_matches(lattice, edits.items[e], &wanted.items[w]);
    return count;
}

// Ties aside, the two searches want the same.
static void the_quick_search_nearly_always_counts_as_the_official_one(void **state)
{
    (void)state;
    enum { N_ROUNDS = 1000 };
    const char *const in_source[] = {"a", "b", "c", "d"}, *const in_hypothesis[] = {"a", "b", "x", "y"};
    const char *const in_gold[] = {"x", "x", "y", "y"};
    GecRandom random = {.key = 1};
    GecArena *arena = test_arena();
    GecError err;
    int n_same_hits = 0, n_same_edits = 0, n_hits = 0;
    for (int round = 0; round < N_ROUNDS; round++) {
        GecWords source = random_words(&random, 8, in_source);
        GecWords hypothesis = random_words(&random, gec_draw_below(&random, 14), in_hypothesis);
        GecWords corrections[2];
        GecWantedEdit gold[2];
        for (int w = 0; w < 2; w++) {
            int start = 4 * w + (int)gec_draw_below(&random, 2), n_words = (int)gec_draw_below(&random, 3);
            corrections[w] = random_words(&random, gec_draw_below(&random, 2) + !n_words, in_gold);
            gold[w] = (GecWantedEdit){start, start + n_words, .alternatives = {&corrections[w], 1, 1}};
        }
        GecWantedEdits wanted = {gold, 2, 2};
        GecLattice lattice;
        GecArcs *arcs;
        GecRewrites official, quick;
        assert_ok(gec_lattice_build(source, hypothesis, arena, &lattice, &err));
        assert_ok(gec_arcs_build(&lattice, 2, arena, &arcs, &err));
        assert_ok(gec_exact_best_edits(arcs, wanted, arena, &official, &err));
        assert_ok(gec_linear_best_edits(&lattice, 2, wanted, arena, &quick, &err));
        n_hits += n_matches(&lattice, official, wanted);
        n_same_hits += n_matches(&lattice, official, wanted) == n_matches(&lattice, quick, wanted);
        n_same_edits += official.count == quick.count;
    }
    print_message("the same hits in %d of %d, and as many edits in %d\n", n_same_hits, N_ROUNDS,
                  n_same_edits);
    assert_true(n_hits > N_ROUNDS / 2);
    assert_true(n_same_hits >= 0.99 * N_ROUNDS);
    assert_true(n_same_edits >= 0.9 * N_ROUNDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scorer_serves_many_rounds),
        cmocka_unit_test(the_quick_search_nearly_always_counts_as_the_official_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
