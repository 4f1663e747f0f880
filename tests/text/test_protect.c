#include "support/support.h"
#include "text/protect.h"

// With a dot in place of each byte that may be edited.
static const char *kept_of(const char *text, GecKeepList *list)
{
    GecError err;
    bool *is_protected = GEC_NEW(test_arena(), bool, strlen(text) + 1, &err);
    if (list)
        assert_ok(gec_protect_listed(list, text, is_protected, &err));
    else
        gec_protect_code(text, is_protected);
    char *kept = format("%s", text);
    for (size_t at = 0; text[at]; at++)
        kept[at] = is_protected[at] ? text[at] : '.';
    return kept;
}

static void addresses_and_code_are_kept_and_prose_is_not(void **state)
{
    (void)state;
    assert_string_equal(kept_of("see https://a.org/b now", NULL), "....https://a.org/b....");
    assert_string_equal(kept_of("ask mia@a.org", NULL), "....mia@a.org");
    assert_string_equal(kept_of("run `ls -l` now", NULL), "....`ls -l`....");
    assert_string_equal(kept_of("Well, go home", NULL), ".............");
}

static void listed_words_match_whole_and_in_their_case(void **state)
{
    (void)state;
    GecError err;
    GecKeepList *list =
        gec_keep_list_new((const char *[]){"teh", NULL}, (const char *[]){"X-\\d+", NULL}, &err);
    assert_ok(list);
    assert_string_equal(kept_of("teh Teh tehran X-12", list), "teh............X-12");
    gec_keep_list_free(list);
    assert_null(gec_keep_list_new(NULL, (const char *[]){"(", NULL}, &err));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_and_code_are_kept_and_prose_is_not),
        cmocka_unit_test(listed_words_match_whole_and_in_their_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
