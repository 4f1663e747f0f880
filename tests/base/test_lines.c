#include "support/support.h"

#include <stdio.h>
#include <unistd.h>

#include "base/lines.h"

static GecLines lines_of(const char *path)
{
    GecError err;
    GecLines lines;
    assert_ok(gec_lines_read(path, test_arena(), &lines, &err));
    return lines;
}

static void assert_refused(const char *path, const char *message)
{
    GecError err;
    GecLines lines;
    assert_false(gec_lines_read(path, test_arena(), &lines, &err));
    assert_contains(err.message, message);
}

static void lines_put_back_together_are_the_file(void **state)
{
    (void)state;
    const char *text = "\xEF\xBB\xBFone\r\n\n \t\n\xEF\xBB\xBFtwo\rmore\nlast", *rebuilt = "";
    static const char *const EXPECTED[] = {"one", "", " \t", "two\rmore", "last"};
    GecError err;
    GecLine line;
    GecLineReader *reader = gec_line_reader_open(scratch_file("mixed", text), &err);
    assert_ok(reader);
    for (size_t i = 0; i < GEC_COUNT(EXPECTED); i++) {
        assert_ok(gec_line_reader_next(reader, &line, &err));
        assert_string_equal(line.text, EXPECTED[i]);
        assert_int_equal(line.length, strlen(EXPECTED[i]));
        assert_int_equal(line.number, i + 1);
        rebuilt = format("%s%s%s%s", rebuilt, line.bom, line.text, line.ending);
    }
    assert_ok(gec_line_reader_next(reader, &line, &err));
    assert_null(line.text);
    assert_string_equal(rebuilt, text);
    gec_line_reader_close(reader);
}

static void a_last_newline_adds_no_line(void **state)
{
    (void)state;
    assert_int_equal(lines_of(scratch_file("text", "")).count, 0);
    assert_int_equal(lines_of(scratch_file("text", "a")).count, 1);
    assert_int_equal(lines_of(scratch_file("text", "a\n")).count, 1);
    assert_int_equal(lines_of(scratch_file("text", "a\n\n")).count, 2);
}

static void gzip_reads_whole_or_fails(void **state)
{
    (void)state;
    const char *whole = scratch_path("whole.gz"), *cut = scratch_path("cut.gz");
    assert_int_equal(run("(seq 9000 | gzip; echo end | gzip) >%s", whole).status, 0);
    GecLines lines = lines_of(whole);
    assert_int_equal(lines.count, 9001);
    assert_string_equal(lines.items[8999], "9000");

    assert_int_equal(run("head -c 5000 %s >%s", whole, cut).status, 0);
    assert_refused(cut, "cut short or damaged");
    assert_int_equal(run("head -c -3 %s >%s", whole, cut).status, 0);
    assert_refused(cut, "cut short or damaged");
}

static void a_dash_is_standard_input(void **state)
{
    (void)state;
    assert_non_null(freopen(scratch_file("piped", "a\ncaf\xE9\n"), "r", stdin));
    assert_refused("-", "standard input:2: ");
}

static void bad_input_names_file_and_line(void **state)
{
    (void)state;
    assert_refused(scratch_path("absent"), "absent: No such file");
    assert_refused(scratch_path(""), "Is a directory");
    assert_refused(scratch_file("latin", "Fine.\ncaf\xE9 open\n"), "latin:2: this is not UTF-8");
    assert_int_equal(run("printf 'a\\nb\\000c\\n' >%s", scratch_path("nul")).status, 0);
    assert_refused(scratch_path("nul"), "nul:2: ");
}

static void a_mark_or_a_name_gives_the_encoding(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        // saved as, after a mark, read as, a line
        {"UTF-16LE", "\\377\\376", NULL, "café 🐙 猫"},
        {"UTF-16BE", "\\376\\377", "windows-1252", "café 🐙"},
        {"UTF-8", "\\357\\273\\277", "GB18030", "café"},
        {"windows-1252", "", "windows-1252", "“café”"},
        {"GB18030", "", "gb18030", "猫 🐙"},
        {"UTF-16LE", "", "UTF-16LE", "\u010A"},
    };
    for (size_t i = 0; i < 2 * GEC_COUNT(cases); i++) {
        const char *const *row = cases[i / 2], *path = scratch_path("encoded");
        run("(printf '%s'; yes '%s' | head -30000 | iconv -f UTF-8 -t %s) | %s >%s", row[1], row[3], row[0],
            i % 2 ? "gzip -1" : "cat", path);
        GecError err;
        GecLines lines;
        assert_ok(gec_lines_read_as(path, row[2], test_arena(), &lines, &err));
        assert_int_equal(lines.count, 30000);
        for (size_t k = 0; k < lines.count; k++)
            assert_string_equal(lines.items[k], row[3]);
    }
}

static void bytes_outside_the_encoding_name_their_line(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"Fine.\\ncaf\\351 open\\n", NULL, "bad:2: this is not UTF-8 text; name its encoding"},
        {"a\\nb\\n\\201\\n", "windows-1252", "bad:3: this is not windows-1252 text"},
        {"\\377\\376a\\0\\n\\0b", NULL, "bad:2: this is not UTF-16 text"},
        {"\\377", NULL, "bad:1: this is not UTF-8"},
        {"a\\n", "klingon", "there is no encoding 'klingon'"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        GecError err;
        GecLines lines;
        run("printf '%s' >%s", cases[i][0], scratch_path("bad"));
        assert_false(gec_lines_read_as(scratch_path("bad"), cases[i][1], test_arena(), &lines, &err));
        assert_contains(err.message, cases[i][2]);
    }
}

static void a_pipe_is_answered_line_by_line(void **state)
{
    (void)state;
    int ends[2];
    GecError err;
    GecLine line;
    assert_int_equal(pipe(ends), 0);
    GecLineReader *reader = gec_line_reader_open(format("/dev/fd/%d", ends[0]), &err);
    assert_ok(reader);
    assert_int_equal(write(ends[1], "\xFF\xFEH\0i\0\n\0!", 9), 9);
    assert_ok(gec_line_reader_next(reader, &line, &err));
    assert_string_equal(format("%s%s", line.bom, line.text), "Hi");
    assert_true(gec_line_reader_would_wait(reader, 0));
    assert_int_equal(write(ends[1], "\0\n\0", 3), 3);
    assert_ok(gec_line_reader_next(reader, &line, &err));
    assert_string_equal(line.text, "!");
    gec_line_reader_close(reader);
    close(ends[0]);
    close(ends[1]);
}

static void the_length_limit_is_exact(void **state)
{
    (void)state;
    GecLines lines = lines_of(scratch_file("long", format("%*s\n", GEC_MAX_LINE_BYTES, "")));
    assert_int_equal(strlen(lines.items[0]), GEC_MAX_LINE_BYTES);
    assert_refused(scratch_file("long", format("a\n%*s\n", GEC_MAX_LINE_BYTES + 1, "")),
                   "long:2: the line is longer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_put_back_together_are_the_file),
        cmocka_unit_test(a_last_newline_adds_no_line),
        cmocka_unit_test(gzip_reads_whole_or_fails),
        cmocka_unit_test(a_dash_is_standard_input),
        cmocka_unit_test(bad_input_names_file_and_line),
        cmocka_unit_test(a_mark_or_a_name_gives_the_encoding),
        cmocka_unit_test(bytes_outside_the_encoding_name_their_line),
        cmocka_unit_test(a_pipe_is_answered_line_by_line),
        cmocka_unit_test(the_length_limit_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
