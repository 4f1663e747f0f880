#include "support/support.h"

#include <stdlib.h>

#include "base/random.h"
#include "data/corpus/m2.h"

#define BY(annotator) "|||REQUIRED|||-NONE-|||" #annotator "\n"

static GecM2 read_m2(const char *text)
{
    GecError err;
    GecM2 m2;
    assert_ok(gec_m2_read(scratch_file("gold.m2", text), test_arena(), &m2, &err));
    return m2;
}

static const char *corrected(const char *text, int annotator)
{
    GecError err;
    GecWords words;
    assert_ok(gec_m2_apply(read_m2(text).blocks.items, annotator, "gold.m2", test_arena(), &words, &err));
    return gec_words_join(words, test_arena(), &err);
}

static void assert_unreadable(const char *text, const char *message)
{
    GecError err;
    GecM2 m2;
    assert_false(gec_m2_read(scratch_file("bad.m2", text), test_arena(), &m2, &err));
    assert_contains(err.message, message);
}

static void assert_inapplicable(const char *text, const char *message)
{
    GecError err;
    GecWords words;
    assert_false(gec_m2_apply(read_m2(text).blocks.items, 0, "gold.m2", test_arena(), &words, &err));
    assert_contains(err.message, message);
}

static void blocks_keep_their_lines_however_the_file_was_saved(void **state)
{
    (void)state;
    GecM2 m2 = read_m2(
        "\xEF\xBB\xBFS Owls  hunts .\r\nA 1 2|||SVA|||hunt|||REQUIRED|||-NONE-|||3 \r\n \r\n\r\nS\nS Fine .");
    assert_int_equal(m2.blocks.count, 3);
    const GecM2Block *blocks = m2.blocks.items;
    assert_int_equal(blocks[0].source.count, 3);
    assert_int_equal(blocks[0].edits.count, 1);
    const GecM2Edit *edit = blocks[0].edits.items;
    assert_string_equal(format("%d %d %s %s %d %zu", edit->start, edit->end, edit->type, edit->correction,
                               edit->annotator, edit->line),
                        "1 2 SVA hunt 3 2");
    assert_int_equal(blocks[1].source.count, 0);
    assert_int_equal(blocks[2].line, 6);
    assert_int_equal(gec_m2_first_annotator(&blocks[0]), 3);
    assert_false(gec_m2_has_annotator(&blocks[0], 0));
    assert_true(gec_m2_has_annotator(&blocks[2], 0));
}

static void annotators_are_never_mixed(void **state)
{
    (void)state;
    const char *block =
        "S Cat sleep here .\n"
        "A 1 2|||SVA|||sleeps" BY(0) "A 0 1|||ORTH|||cat" BY(0) "A 0 1|||NUM|||Cats" BY(
            1) "A 0 0|||DET|||The" BY(0) "A 0 0|||ADJ|||old grey" BY(0) "A -1 -1|||noop|||-NONE-" BY(2);
    assert_string_equal(corrected(block, 0), "The old grey cat sleeps here .");
    assert_string_equal(corrected(block, 1), "Cats sleep here .");
    assert_string_equal(corrected(block, 2), "Cat sleep here .");
    assert_string_equal(corrected(block, 3), "Cat sleep here .");
}

static void markup_never_enters_the_text(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"2 3|||U:ADV|||", "We is here ."},
        {"2 3|||U:ADV|||-NONE-", "We is here ."},
        {"1 2|||SVA|||are||were", "We are very here ."},
        {"2 3|||ADV|||-NONE-||so", "We is here ."},
        {"1 2|||UNK|||is", "We is very here ."},
        {"1 4|||Um|||", "We is very here ."},
        {"4 5|||PUNCT||||", "We is very here |"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_string_equal(corrected(format("S We is very here .\nA %s" BY(0), cases[i][0]), 0),
                            cases[i][1]);
}

static void faults_name_their_line(void **state)
{
    (void)state;
    assert_unreadable("Owls hunt .\n", "bad.m2:1: this is not M2");
    assert_unreadable("S a\nA 0 1|||X|||b\n", "bad.m2:2: an edit has six fields");
    assert_unreadable("S a\nA 0|||X|||b" BY(0), "bad.m2:2: an edit's span");
    assert_unreadable("S a\nA 0 99999999999|||X|||b" BY(0), "bad.m2:2: an edit's span");
    assert_unreadable("S a\nA 0 1|||X|||b" BY(me), "bad.m2:2: an edit's last field");
    assert_unreadable("S a\n\nA 0 1|||X|||b" BY(0), "bad.m2:3: an empty line");
    assert_inapplicable("S a b\nA 8 9|||X|||c" BY(0), "gold.m2:2: the span 8 9");
    assert_inapplicable("S a b\nA 2 1|||X|||c" BY(0), "gold.m2:2: the span 2 1");
    assert_inapplicable("S a b\nA 0 2|||X|||c" BY(0) "A 1 2|||X|||d" BY(0),
                        "gold.m2:3: this edit overlaps the one on line 2");
}

static void any_correction_reads_back_as_written(void **state)
{
    (void)state;
    const char *const pieces[] = {"a", "|", "||", "|||", "-NONE-", "literal", "|||REQUIRED", " b"};
    GecRandom random = {.key = 1};
    for (int round = 0; round < 300; round++) {
        const char *text = "";
        for (size_t n = gec_draw_below(&random, 4); n > 0; n--)
            text = format("%s%s", text, pieces[gec_draw_below(&random, GEC_COUNT(pieces) - !*text)]);
        GecM2Edit edit = {.start = 0, .end = 1, .type = "R", .correction = text};
        char *written;
        size_t size_bytes;
        FILE *stream = open_memstream(&written, &size_bytes);
        gec_m2_write_block(stream,
                           &(GecM2Block){.source = {(const char *[]){"x"}, 1}, .edits = {&edit, 1, 1}});
        fclose(stream);
        assert_string_equal(corrected(written, 0), text);
        free(written);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_keep_their_lines_however_the_file_was_saved),
        cmocka_unit_test(annotators_are_never_mixed),
        cmocka_unit_test(markup_never_enters_the_text),
        cmocka_unit_test(faults_name_their_line),
        cmocka_unit_test(any_correction_reads_back_as_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
