// What gec_correct does to the edits of any corrector.
#include "infer/correct.h"
#include "support/support.h"

// It proposes its edits for every sentence.
typedef struct {
    GecCorrector base;
    const GecEdit *edits;
    size_t n_edits, cut; // 0 is no cut
} Fixed;

static bool propose(GecCorrector *corrector, const GecCorrectorInput *inputs, size_t n_inputs,
                    GecArena *arena, GecCandidates **results, GecError *err)
{
    (void)inputs;
    const Fixed *fixed = (Fixed *)corrector;
    for (size_t i = 0; i < n_inputs; i++) {
        GecCandidate *candidate = GEC_NEW(arena, GecCandidate, 1, err);
        candidate->edits =
            (GecEdits){GEC_NEW(arena, GecEdit, fixed->n_edits, err), fixed->n_edits, fixed->n_edits};
        for (size_t e = 0; e < fixed->n_edits; e++)
            candidate->edits.items[e] = fixed->edits[e];
        results[i] = GEC_NEW(arena, GecCandidates, 1, err);
        *results[i] = (GecCandidates){candidate, 1, &fixed->cut, .n_cuts = fixed->cut > 0};
    }
    return true;
}

static const double ONE = 1;

// The token KEPT is left alone, and so is UNREADABLE, which the model cannot read.
static GecGuardedLine line_of(const char *text)
{
    GecError err;
    bool *is_protected = GEC_NEW(test_arena(), bool, strlen(text), &err);
    bool *is_unreadable = GEC_NEW(test_arena(), bool, strlen(text), &err);
    GecGuardedLine line = {.is_protected = is_protected, .is_unreadable = is_unreadable};
    assert_ok(gec_tokens_at_spaces(text, test_arena(), &line.tokens, &err));
    for (const GecToken *token = line.tokens.items; token < line.tokens.items + line.tokens.count; token++)
        for (size_t at = token->start; at < token->end; at++) {
            is_unreadable[at] = strcmp(token->text, "UNREADABLE") == 0;
            is_protected[at] = is_unreadable[at] || strcmp(token->text, "KEPT") == 0;
        }
    return line;
}

static GecEdit edit(size_t first, size_t end, const char *words, double confidence)
{
    return (GecEdit){first, end, words, "R", .confidence = confidence};
}

static size_t count_made(GecGuardedLine line, const GecEdit *edits, size_t n_edits, size_t cut)
{
    GecError err;
    Fixed fixed = {{.propose = propose}, edits, n_edits, cut};
    GecRequest request = {&line, 0, line.tokens.count,
                          .settings = &(GecCorrectorSettings){.lambdas = {&ONE, 1}}};
    GecCandidates **results = gec_correct(&fixed.base, &request, 1, test_arena(), &err);
    assert_ok(results);
    return results[0]->items->edits.count;
}

static void guards_drop_just_the_edits_that_would_do_harm(void **state)
{
    (void)state;
    const struct {
        const char *text;
        GecEdit edit;
        bool is_made;
    } cases[] = {
        {"see KEPT now", edit(0, 1, "See", 1), true},
        {"see KEPT now", edit(1, 2, "kept", 1), false},
        {"see KEPT now", edit(1, 1, "the", 1), true},
        {"see UNREADABLE now", edit(1, 1, "the", 1), false},
        {"see UNREADABLE now", edit(2, 2, ",", 1), true},
        {"it cost 15 pound", edit(2, 3, "50", 1), false},
        {"it cost 15 pound", edit(2, 3, "", 1), false},
        {"it cost 15pound", edit(2, 3, "15 pounds", 1), true},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_int_equal(count_made(line_of(cases[i].text), &cases[i].edit, 1, 0), cases[i].is_made);
}

static void edits_that_touch_a_forbidden_one_fall_with_it(void **state)
{
    (void)state;
    const GecEdit edits[] = {edit(0, 1, "We", 1), edit(2, 3, "the", 1), edit(3, 4, "kept", 1)};
    assert_int_equal(count_made(line_of("we see a KEPT"), edits, GEC_COUNT(edits), 0), 1);
}

static void a_sentence_is_not_completed_where_it_was_cut(void **state)
{
    (void)state;
    GecGuardedLine line = line_of("we saw teh ferry there");
    const GecEdit stop = edit(3, 3, ".", 1), spelling = edit(2, 3, "the", 1), last_stop = edit(5, 5, ".", 1);
    assert_int_equal(count_made(line, &stop, 1, 0), 1);
    assert_int_equal(count_made(line, &stop, 1, 3), 0);
    assert_int_equal(count_made(line, &spelling, 1, 3), 1);
    assert_int_equal(count_made(line, &last_stop, 1, 0), 1);
    line.ends_in_sentence = true;
    assert_int_equal(count_made(line, &last_stop, 1, 0), 0);
}

static void each_request_has_its_own_floor_and_its_edits_count_the_lines_tokens(void **state)
{
    (void)state;
    GecError err;
    const GecEdit edits[] = {edit(0, 1, "She", 0.4), edit(2, 3, "pears", 0.8)};
    Fixed fixed = {{.propose = propose}, edits, GEC_COUNT(edits), 0};
    GecGuardedLine line = line_of("she likes pear . she likes pear .");
    const GecCorrectorSettings low = {{&ONE, 1}, .min_confidence = 0.3},
                               high = {{&ONE, 1}, .min_confidence = 0.5};
    const GecRequest requests[] = {{&line, 0, 4, .settings = &low}, {&line, 4, 8, .settings = &high}};
    GecCandidates **results = gec_correct(&fixed.base, requests, GEC_COUNT(requests), test_arena(), &err);
    assert_ok(results);
    assert_int_equal(results[0]->items->edits.count, 2);
    assert_int_equal(results[1]->items->edits.count, 1);
    assert_int_equal(results[1]->items->edits.items->first_token, 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(guards_drop_just_the_edits_that_would_do_harm),
        cmocka_unit_test(edits_that_touch_a_forbidden_one_fall_with_it),
        cmocka_unit_test(a_sentence_is_not_completed_where_it_was_cut),
        cmocka_unit_test(each_request_has_its_own_floor_and_its_edits_count_the_lines_tokens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
