#include "support/support.h"

#include "base/utf8.h"

static void only_well_formed_text_is_valid(void **state)
{
    (void)state;
    assert_true(gec_utf8_is_text("", 0));
    assert_true(gec_utf8_is_text("aé€🐙", 10));
    assert_false(gec_utf8_is_text("aé€🐙", 9));
    assert_false(gec_utf8_is_text("a\0b", 3));
    static const char *const BAD[] = {"caf\xE9 ", "\x80", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80"};
    for (size_t i = 0; i < GEC_COUNT(BAD); i++)
        assert_false(gec_utf8_is_text(BAD[i], strlen(BAD[i])));
}

static void the_cursor_steps_by_code_point_and_stops(void **state)
{
    (void)state;
    const char *cursor = "aé€🐙\xFFz\xE2\x82";
    static const int32_t EXPECTED[] = {'a', 0xE9, 0x20AC, 0x1F419, 0xFFFD, 'z', 0xFFFD, 0xFFFD, 0, 0};
    for (size_t i = 0; i < GEC_COUNT(EXPECTED); i++)
        assert_int_equal(gec_utf8_next(&cursor), EXPECTED[i]);
}

static void spaces_are_pythons(void **state)
{
    (void)state;
    static const int32_t RANGES[][2] = {
        {9, 13},          {0x1C, 0x20},     {0x85, 0x85},     {0xA0, 0xA0},     {0x1680, 0x1680},
        {0x2000, 0x200A}, {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}};
    for (int32_t code_point = 0; code_point <= 0x10FFFF; code_point++) {
        bool is_listed = false;
        for (size_t i = 0; i < GEC_COUNT(RANGES); i++)
            is_listed |= code_point >= RANGES[i][0] && code_point <= RANGES[i][1];
        assert_int_equal(gec_is_space(code_point), is_listed);
    }
}

static void words_split_and_join(void **state)
{
    (void)state;
    static const struct {
        const char *text, *joined;
        size_t count;
    } CASES[] = {
        {"", "", 0}, {" \t ", "", 0}, {"a", "a", 1}, {"  né\xC2\xA0x\t\t🐙\xE3\x80\x80. ", "né x 🐙 .", 4}};
    for (size_t i = 0; i < GEC_COUNT(CASES); i++) {
        GecError err;
        GecWords words;
        assert_ok(gec_words_split(CASES[i].text, test_arena(), &words, &err));
        assert_int_equal(words.count, CASES[i].count);
        assert_string_equal(gec_words_join(words, test_arena(), &err), CASES[i].joined);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_well_formed_text_is_valid),
        cmocka_unit_test(the_cursor_steps_by_code_point_and_stops),
        cmocka_unit_test(spaces_are_pythons),
        cmocka_unit_test(words_split_and_join),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
