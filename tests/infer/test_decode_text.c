#include "infer/stub.h"

static GecDecodedTexts *decode_all(StubRule *rule, const char *const *lines, size_t n_lines, int batch)
{
    GecError err;
    Stub *stub = stub_new(rule);
    GecSearch search = {PAPER_DECODE, &(double){1}, 1, .n_best = 5, .batch = batch};
    GecTokens *tokens = GEC_NEW(test_arena(), GecTokens, n_lines, &err);
    for (size_t i = 0; i < n_lines; i++)
        assert_ok(gec_tokens_at_spaces(lines[i], test_arena(), &tokens[i], &err));
    GecDecodedTexts *texts = gec_decode_text(&(GecTextDecoder){&stub->base, .codec = stub->codec}, &search,
                                             true, tokens, n_lines, test_arena(), &err);
    assert_ok(texts);
    return texts;
}

static GecDecodedTexts decode(StubRule *rule, const char *line)
{
    return *decode_all(rule, &line, 1, 0);
}

static const char *repeat(int count, const char *text, const char *ending)
{
    for (int i = 0; i < count; i++)
        ending = format("%s%s", text, ending);
    return ending;
}

static void lines_keep_their_places_at_any_batch_size(void **state)
{
    (void)state;
    const char *lines[] = {"", "Hi .", "She go .", repeat(40, "very ", "far ."), " \t", "She  go .", ""};
    const char *expected[] = {"", "Hi .", "She goes .", lines[3], "", "She goes .", ""};
    const int batches[] = {0, 1, 2, 64};
    for (size_t b = 0; b < GEC_COUNT(batches); b++) {
        GecDecodedTexts *texts = decode_all(fix_rule, lines, GEC_COUNT(lines), batches[b]);
        for (size_t i = 0; i < GEC_COUNT(lines); i++) {
            assert_string_equal(texts[i].items->text, expected[i]);
            assert_false(texts[i].was_abandoned);
            assert_null(texts[i].items->segments);
        }
    }
    decode_all(fix_rule, NULL, 0, 0);
}

static void a_long_line_is_corrected_sentence_by_sentence(void **state)
{
    (void)state;
    GecDecodedTexts line = decode(fix_rule, repeat(120, "THE FERRY LEFT AT NOON . ", "She go home ."));
    assert_string_equal(line.items->text, repeat(120, "THE FERRY LEFT AT NOON . ", "She goes home ."));
    assert_int_equal(line.items->n_segments, 121);
    assert_false(line.was_abandoned);
    assert_near(line.items->log_probs[721].whole, log(0.8), 1e-6);
}

static void a_long_sentence_is_cut_at_punctuation_or_else_in_half(void **state)
{
    (void)state;
    GecDecodedTexts line = decode(fix_rule, repeat(100, "a ", repeat(1, ", ", repeat(150, "b ", "go"))));
    assert_int_equal(line.items->n_segments, 2);
    assert_int_equal(line.items->segments[0].n_source, 101);

    // 199 words would leave no room under the cap of 200 for an insertion.
    const int lengths[] = {198, 1500};
    for (size_t i = 0; i < GEC_COUNT(lengths); i++) {
        line = decode(fix_rule, repeat(lengths[i], "a ", "go"));
        assert_string_equal(line.items->text, repeat(lengths[i], "a ", "goes"));
        assert_true(line.items->n_segments > 1);
    }
}

static void never_ending_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    if (source.items[0] != stub_id(stub, "no")) {
        fix_rule(stub, source, prefix, weights);
        return;
    }
    weights[GEC_ID_END] = 1e-9;
    for (int i = 0; i < 6; i++)
        weights[stub_id(stub, format("no%d", i))] = 1;
}

static void unknown_only_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    (void)stub;
    (void)source;
    (void)prefix;
    weights[GEC_ID_UNKNOWN] = weights[GEC_ID_PAD] = weights[GEC_ID_START] = 1;
}

static void blank_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    (void)source;
    weights[prefix.count ? GEC_ID_END : stub_id(stub, "##")] = 1;
}

static void a_failed_decode_leaves_the_source(void **state)
{
    (void)state;
    StubRule *rules[] = {never_ending_rule, unknown_only_rule, blank_rule};
    for (size_t i = 0; i < GEC_COUNT(rules); i++) {
        GecDecodedTexts line = decode(rules[i], "no no no no no no");
        assert_int_equal(line.count, 1);
        assert_string_equal(line.items->text, "no no no no no no");
        assert_true(line.was_abandoned && isnan(line.items->score));
    }
    GecDecodedTexts line = decode(never_ending_rule, repeat(1, "no go . ", repeat(70, "we go . ", "end")));
    assert_string_equal(line.items->text, repeat(1, "no go . ", repeat(70, "we goes . ", "end")));
    assert_true(line.was_abandoned);
}

// Nearly always ends a long text after its first word.
static void short_winded_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    if (source.count > 60 && prefix.count == 1) {
        weights[GEC_ID_END] = 0.999;
        weights[source.items[1]] = 0.001;
    } else {
        fix_rule(stub, source, prefix, weights);
    }
}

static void a_long_sentence_that_fails_is_tried_again_in_parts_at_that_lambda(void **state)
{
    (void)state;
    GecError err;
    Stub *stub = stub_new(short_winded_rule);
    const char *lines[] = {"She go .", format("So %s", repeat(90, "a ", "go"))};
    GecTokens tokens[2];
    for (size_t i = 0; i < GEC_COUNT(lines); i++)
        assert_ok(gec_tokens_at_spaces(lines[i], test_arena(), &tokens[i], &err));
    GecSearch search = {PAPER_DECODE, (double[]){1e-4, 1}, 2, .n_best = 1};
    search.decode.beam = 1;
    GecDecodedTexts *texts = gec_decode_text(&(GecTextDecoder){&stub->base, .codec = stub->codec}, &search,
                                             true, tokens, 2, test_arena(), &err);
    assert_ok(texts);
    assert_string_equal(texts[1].items->text, "She goes .");
    assert_false(texts[2].was_abandoned || texts[3].was_abandoned);
    assert_null(texts[2].items->segments);
    assert_int_equal(texts[3].items->n_segments, 2);
    assert_string_equal(texts[3].items->text, format("So %s", repeat(90, "a ", "goes")));
}

static const char *script; // what the next rule says, whatever the source

static void scripted_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    (void)source;
    copy_rule(stub, stub_example(stub, script).source, prefix, weights);
}

static void a_decode_that_loops_or_loses_text_leaves_the_source(void **state)
{
    (void)state;
    const char *source = "we went to the old mill by the river .";
    const char *const failures[] = {"we went to .",
                                    "we went to the old mill by the old mill by the old mill by the river .",
                                    "we went to the old mill by the the the the the the river .",
                                    format("we went to the old mill%s by the river .", repeat(40, "l", ""))};
    for (size_t i = 0; i < GEC_COUNT(failures); i++) {
        script = failures[i];
        GecDecodedTexts line = decode(scripted_rule, source);
        assert_true(line.was_abandoned);
        assert_string_equal(line.items->text, source);
    }
    script = "we went to the mill .";
    assert_string_equal(decode(scripted_rule, source).items->text, script);
}

// Writes "pears" with either of two sets of pieces, or "pear".
static void two_ways_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    (void)source;
    if (prefix.count == 0) {
        weights[stub_id(stub, "pear")] = 0.9;
        weights[stub_id(stub, "pears")] = 0.1;
    } else if (prefix.items[prefix.count - 1] == stub_id(stub, "pear")) {
        weights[stub_id(stub, "##s")] = 0.7;
        weights[GEC_ID_END] = 0.3;
    } else {
        weights[GEC_ID_END] = 1;
    }
}

static void hypotheses_become_distinct_texts_with_word_probabilities(void **state)
{
    (void)state;
    GecDecodedTexts line = decode(two_ways_rule, "pear");
    assert_int_equal(line.count, 2);
    assert_string_equal(line.items[0].text, "pears");
    assert_near(line.items[0].log_probs[0].first, log(0.9), 1e-6);
    assert_near(line.items[0].log_probs[0].whole, log(0.9 * 0.7), 1e-6);
    assert_string_equal(line.items[1].text, "pear");
    assert_near(line.items[1].log_probs[1].first, log(0.3), 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_keep_their_places_at_any_batch_size),
        cmocka_unit_test(a_long_line_is_corrected_sentence_by_sentence),
        cmocka_unit_test(a_long_sentence_is_cut_at_punctuation_or_else_in_half),
        cmocka_unit_test(a_failed_decode_leaves_the_source),
        cmocka_unit_test(a_decode_that_loops_or_loses_text_leaves_the_source),
        cmocka_unit_test(a_long_sentence_that_fails_is_tried_again_in_parts_at_that_lambda),
        cmocka_unit_test(hypotheses_become_distinct_texts_with_word_probabilities),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
