#include "score/errant/stem.h"
#include "support/support.h"

static void stems_are_paices(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"maximum", "maxim"},
        {"presumably", "presum"},
        {"multiply", "multiply"},
        {"provision", "provid"},
        {"owed", "ow"},
        {"ear", "ear"},
        {"saying", "say"},
        {"crying", "cry"},
        {"string", "string"},
        {"meant", "meant"},
        {"cement", "cem"},
        {"e-mails", "e-mails"},
        {"éted", "éted"},
        {"a", "a"},
        {"", ""},
    };
    GecError err;
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_string_equal(gec_lancaster_stem(cases[i][0], test_arena(), &err), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(stems_are_paices)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
