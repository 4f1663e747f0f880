#include "data/fetch/catalog.h"

#include "support/support.h"

static void a_missing_corpus_gets_the_command_that_fetches_it(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"data/fce/m2/fce.dev.gold.bea19.m2", "data", "get it with: gectrain fetch fce"},
        {"/mnt/jfleg/test.ref2", "/mnt/", "get it with: gectrain fetch jfleg --root /mnt/"},
        {"Al's $x/jfleg/dev.src", "Al's $x", "get it with: gectrain fetch jfleg --root 'Al'\\''s $x'"},
        {"data/mine/dev.src", "data", "check the path; gectrain fetch --help lists the public corpora"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_string_equal(gec_corpus_advice(cases[i][0], cases[i][1]).text, cases[i][2]);
    GecAdvice advice = gec_corpus_advice("x/lang8.train.auto.bea19.m2", "data");
    assert_contains(advice.text, "Lang-8 needs a signed licence");
    assert_contains(advice.text, "as x/lang8.train.auto.bea19.m2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_missing_corpus_gets_the_command_that_fetches_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
