// The order of the trials, with scripted verdicts.
#include "infer/shortcut_choice.h"
#include "support/support.h"

typedef struct {
    const char *verdicts; // 'L' for each trial that loses
    const char *log;
} Script;

static const char *described(GecDecodeSettings decode)
{
    return format("%s/%g/%d", decode.int8 ? "int8" : "fp32", decode.margin, decode.shortlist);
}

static bool try_on_sample(void *context, GecDecodeSettings decode, bool *loses, GecError *err)
{
    (void)err;
    Script *script = context;
    assert_true(*script->verdicts);
    *loses = *script->verdicts++ == 'L';
    script->log = format("%s%s ", script->log, described(decode));
    return true;
}

static bool retry_int8(void *context, GecDecodeSettings decode, bool *loses, GecError *err)
{
    Script *script = context;
    script->log = format("%sagain:", script->log);
    return try_on_sample(context, decode, loses, err);
}

static void the_fastest_that_does_not_lose_is_chosen(void **state)
{
    (void)state;
    const struct {
        bool must_round, may_round;
        double margin;
        const char *verdicts, *log;
    } cases[] = {
        {false, true, 1, "-", "int8/1/64 -> int8/1/64"},
        {false, true, 1, "L--", "int8/1/64 fp32/1/64 again:int8/1/64 -> int8/1/64"},
        {false, true, 1, "L-L", "int8/1/64 fp32/1/64 again:int8/1/64 -> fp32/1/64"},
        {false, true, 1, "LL--", "int8/1/64 fp32/1/64 fp32/4/0 again:int8/4/0 -> int8/4/0"},
        {false, true, 1, "LLLL", "int8/1/64 fp32/1/64 fp32/4/0 again:int8/0/0 -> fp32/0/0"},
        {false, true, 0, "L-", "int8/0/0 again:int8/0/0 -> int8/0/0"},
        {false, false, 1, "L-", "fp32/1/64 fp32/4/0 -> fp32/4/0"},
        {true, true, 1, "LL", "int8/1/64 int8/4/0 -> int8/0/0"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        Script script = {cases[i].verdicts, ""};
        GecDecodeSettings exact = {.int8 = cases[i].must_round}, chosen;
        GecDecodeSettings fastest = {
            .int8 = cases[i].may_round, .margin = cases[i].margin, .shortlist = cases[i].margin > 0 ? 64 : 0};
        GecError err;
        assert_ok(gec_choose_shortcuts(&(GecShortcutJudge){try_on_sample, retry_int8, &script}, exact,
                                       fastest, &chosen, &err));
        assert_string_equal(format("%s-> %s", script.log, described(chosen)), cases[i].log);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_fastest_that_does_not_lose_is_chosen)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
