// format-1.h5 is a tiny fused model, trained on sample/ and stored in format version 1. Never replace it:
// it stands for the models that users have. Its mistakes are part of what must not change.
#include "support/runs.h"

static void test_format_1_opens_whole(void **state)
{
    (void)state;
    json_t *info = parse_json(run("$GECTRAIN info tests/seq2seq/format-1.h5 --json").out);
    assert_string_equal(json_string_value(json_at(info, "weights_digest")),
                        "1a800740300535a9a1d31d74100fdfb2a088201ee887cc6bc3481870b908aa2d");
    assert_near(json_number_value(json_at(info, "lambdas.balance")), 0.75, 0);
}

static void test_format_1_corrects_as_it_did(void **state)
{
    (void)state;
    assert_string_equal(
        run("$GECTRAIN correct tests/seq2seq/format-1.h5 sample/try.txt --tokenized --device cpu").out,
        "My sister goes to the market every day .\n"
        "Yesterday Tom bought an umbrella .\n"
        "There are three apppple in the kitchen .\n"
        "We wants to write a letter .\n"
        "Her friends are waiting for the bus .\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_format_1_opens_whole),
                                       cmocka_unit_test(test_format_1_corrects_as_it_did)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
