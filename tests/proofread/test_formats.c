#include <stdlib.h>

#include "infer/stub.h"
#include "proofread/document.h"
#include "proofread/formats.h"

static const char *correct_as(StubRule *rule, bool is_tokenized, GecResultFormat as, const char *text)
{
    GecError err;
    char *written;
    size_t size_bytes;
    const double one = 1;
    GecSeq2SeqCorrector corrector = stub_corrector(rule, (GecTextStyle){0});
    GecDocument document = {{{{&one, 1}, .n_best = 5, .wants_confidence = true},
                             .parser = {.corrector = &corrector.rewriter.base}},
                            .is_tokenized = is_tokenized,
                            .wants_tokens = true};
    GecOutput output = {open_memstream(&written, &size_bytes), as, false};
    GecLineReader *reader = gec_line_reader_open(scratch_file("input.txt", text), &err);
    assert_ok(reader);
    GecLineBatch lines;
    size_t n_done;
    assert_ok(gec_line_batch_read(gec_lines_of_reader(reader), SIZE_MAX, test_arena(), &lines, &err));
    const GecLineResult *results =
        gec_proofread_document(&document, lines, true, test_arena(), &n_done, &err);
    for (size_t i = 0; i < lines.count; i++)
        assert_ok(results && gec_output_write(&output, &lines.items[i], &results[i], test_arena(), &err));
    gec_line_reader_close(reader);

    fclose(output.stream);
    const char *result = format("%s", written);
    free(written);
    return result;
}

static const char *correct_file(StubRule *rule, GecResultFormat as, const char *text)
{
    return correct_as(rule, true, as, text);
}

static void raw_text_has_a_record_for_each_line(void **state)
{
    (void)state;
    assert_string_equal(correct_as(fix_rule, false, GEC_RESULT_DIFF, "(go), it’s.\n"),
                        "([-go-]{+goes+}), it’s.\n");
    assert_string_equal(
        correct_as(fix_rule, false, GEC_RESULT_M2, "- It’s a line that is wrapped, so\n we go. Hi"),
        "S - It 's a line that is wrapped , so\nA -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0\n\n"
        "S we go . Hi\nA 1 2|||R|||goes|||REQUIRED|||-NONE-|||0\n\n");
    assert_string_equal(correct_as(fix_rule, false, GEC_RESULT_NBEST, "We go. A pear.\n\n"),
                        "{\"source\": \"We go. A pear.\", \"hypotheses\": [{\"text\": \"We goes. A pears.\", "
                        "\"score\": -0.09175}, "
                        "{\"text\": \"We goes. A pear.\", \"score\": -0.1424}, {\"text\": \"We go. A "
                        "pears.\", \"score\": -0.265}]}\n"
                        "{\"source\": \"\", \"hypotheses\": [{\"text\": \"\", \"score\": null}]}\n");
}

static void edits_that_touch_share_their_lowest_confidence(void **state)
{
    (void)state;
    GecError err;
    GecTokens tokens;
    GecEdit items[] = {{0, 0, "So", .confidence = 0.9},
                       {0, 1, "we", .confidence = 0.8},
                       {1, 2, "will", .confidence = 0.7},
                       {2, 3, "not", .confidence = 0.4},
                       {4, 4, ".", .confidence = 0.6}};
    GecEdits edits = {items, .count = GEC_COUNT(items)};
    assert_ok(gec_tokenize((GecTextStyle){0}, "We won't go", test_arena(), &tokens, &err) &&
              gec_edits_link_adjacent(&edits, tokens.items, test_arena(), &err));
    assert_int_equal(edits.count, 4);
    assert_string_equal(items[2].new_words, "will not");
    assert_true(items[0].confidence == 0.4 && items[2].confidence == 0.4 && items[3].confidence == 0.6);
}

static void text_keeps_all_but_the_edits(void **state)
{
    (void)state;
    const char *text = "\xEF\xBB\xBFShe go .\r\n\n \t\n  two\tpear \xC2\xA0. \nType <unk> </s> [SEP]\nBye .";
    assert_string_equal(correct_file(copy_rule, GEC_RESULT_TEXT, text), text);
    assert_string_equal(
        correct_file(fix_rule, GEC_RESULT_TEXT, text),
        "\xEF\xBB\xBFShe goes .\r\n\n \t\n  two\tpears \xC2\xA0. \nType <unk> </s> [SEP]\nBye .");
    assert_string_equal(correct_file(fix_rule, GEC_RESULT_TEXT, ""), "");
}

static void json_lines_count_code_points(void **state)
{
    (void)state;
    assert_string_equal(
        correct_file(fix_rule, GEC_RESULT_JSONL, "🐙🐙 She go é pear\r\n \n"),
        "{\"source\": \"🐙🐙 She go é pear\", \"corrected\": \"🐙🐙 She goes é pears\", \"edits\": ["
        "{\"start\": 7, \"end\": 9, \"replacement\": \"goes\", \"type\": \"R\", \"confidence\": 0.8}, "
        "{\"start\": 12, \"end\": 16, \"replacement\": \"pears\", \"type\": \"R\", \"confidence\": 0.6}]}\n"
        "{\"source\": \" \", \"corrected\": \" \", \"edits\": []}\n");
}

static void the_other_formats_show_the_same_edit(void **state)
{
    (void)state;
    assert_string_equal(correct_file(fix_rule, GEC_RESULT_DIFF, "She go .\r\n"), "She [-go-]{+goes+} .\r\n");
    assert_string_equal(correct_file(fix_rule, GEC_RESULT_M2, "She go .\n"),
                        "S She go .\nA 1 2|||R|||goes|||REQUIRED|||-NONE-|||0\n\n");
    assert_string_equal(
        correct_file(fix_rule, GEC_RESULT_NBEST, "She go .\n\n"),
        "{\"source\": \"She go .\", \"hypotheses\": [{\"text\": \"She goes .\", \"score\": -0.05579}, "
        "{\"text\": \"She go .\", \"score\": -0.4024}]}\n"
        "{\"source\": \"\", \"hypotheses\": [{\"text\": \"\", \"score\": null}]}\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_keeps_all_but_the_edits),
        cmocka_unit_test(raw_text_has_a_record_for_each_line),
        cmocka_unit_test(json_lines_count_code_points),
        cmocka_unit_test(edits_that_touch_share_their_lowest_confidence),
        cmocka_unit_test(the_other_formats_show_the_same_edit),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
