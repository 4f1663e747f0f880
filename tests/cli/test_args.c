#include "support/support.h"

#include "cli/args.c" // NOLINT(bugprone-suspicious-include): it is part of the program, not the library

typedef struct {
    bool json;
    int beam, metric;
    double rate;
    const char *source;
    GecTextList gold;
} Options;

static const GecOption FLAGS[] = {
    {"--json", offsetof(Options, json), OPTION_BOOL, .help = ""},
    {"--beam", offsetof(Options, beam), OPTION_INT, "5", "", .value = "K", .min = 1, .max = 64},
    {"--rate", offsetof(Options, rate), OPTION_REAL, NULL, "", .value = "X", .min = -1, .max = 1},
    {"--metric", offsetof(Options, metric), OPTION_CHOICE, NULL, "", .value = "m2|errant"},
    {"--source", offsetof(Options, source), OPTION_TEXT, NULL, "", .value = "FILE"},
    {"--gold", offsetof(Options, gold), OPTION_LIST, NULL, "", .value = "FILE"},
    {0},
};

static const char *joined(GecTextList list)
{
    const char *text = "";
    for (size_t i = 0; i < list.count; i++)
        text = format("%s<%s>", text, list.items[i]);
    return text;
}

// Hands back what it was given as its message.
static bool describe(const void *flags, GecTextList operands, GecArena *arena, GecError *err)
{
    (void)arena;
    const Options *options = flags;
    gec_error_set(err, "json=%d beam=%d rate=%g metric=%d source=%s gold=%s operands=%s", options->json,
                  options->beam, options->rate, options->metric, options->source ? options->source : "",
                  joined(options->gold), joined(operands));
    return true;
}

static const GecCommand COMMAND = {.name = "demo",
                                   .operands = "MODEL [FILE]",
                                   .min_operands = 1,
                                   .max_operands = 2,
                                   .flags = FLAGS,
                                   .options_bytes = sizeof(Options),
                                   .run = describe};

static bool parse(const char *line, GecError *err)
{
    char *argv[32] = {0}, *rest = format("%s", line);
    int argc = 0;
    while (rest)
        argv[argc++] = strsep(&rest, " ");
    return gec_command_run(&COMMAND, argc, argv, err);
}

static void flags_fill_their_fields(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"m", "json=0 beam=5 rate=nan metric=-1 source= gold= operands=<m>"},
        {"--json m --beam 64 --rate -0.5 --gold a - --gold=b=c --metric=ERRANT --source -",
         "json=1 beam=64 rate=-0.5 metric=1 source=- gold=<a><b=c> operands=<m><->"},
        {"--beam 2 --beam=1 --metric m2 -- --json --help",
         "json=0 beam=1 rate=nan metric=0 source= gold= operands=<--json><--help>"},
    };
    for (size_t i = 0; i < GEC_COUNT(CASES); i++) {
        GecError err;
        assert_ok(parse(CASES[i][0], &err));
        assert_string_equal(err.message, CASES[i][1]);
    }
}

static void mistakes_are_usage_errors(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"--json", "expected MODEL [FILE]"},
        {"a b c", "unexpected argument 'c'"},
        {"m --bea=1", "unknown flag --bea"},
        {"m --json=1", "--json takes no value"},
        {"m --beam", "--beam needs a value: K"},
        {"m --beam 0", "--beam takes a whole number from 1 to 64, not '0'"},
        {"m --beam 2.5", "not '2.5'"},
        {"m --beam 2x", "not '2x'"},
        {"m --rate nan", "not 'nan'"},
        {"m --rate=", "not ''"},
        {"m --metric m", "--metric takes m2 or errant, not 'm'"},
    };
    for (size_t i = 0; i < GEC_COUNT(CASES); i++) {
        GecError err;
        assert_false(parse(CASES[i][0], &err));
        assert_contains(err.message, CASES[i][1]);
        assert_true(err.is_usage);
    }
}

static void every_listed_command_has_help(void **state)
{
    (void)state;
    Outcome listing = run("$GECTRAIN --help | sed -n 's/^  \\([a-z]\\+\\) .*/\\1/p'");
    assert_contains(listing.out, "options\n");
    for (char *rest = format("%s", listing.out), *name; *(name = strsep(&rest, "\n"));) {
        Outcome help = run("$GECTRAIN %s --help", name);
        assert_int_equal(help.status, 0);
        assert_contains(help.out, format("usage: gectrain %s ", name));
        assert_string_equal(help.err, "");
    }
}

static void exit_status_tells_usage_from_failure(void **state)
{
    (void)state;
    static const char *const WRONG[] = {"", "nonsense", "options --nonsense", "options extra"};
    for (size_t i = 0; i < GEC_COUNT(WRONG); i++) {
        Outcome outcome = run("$GECTRAIN %s", WRONG[i]);
        assert_int_equal(outcome.status, 2);
        assert_string_equal(outcome.out, "");
        assert_contains(outcome.err, "--help");
    }
    Outcome full = run("$GECTRAIN options >/dev/full");
    assert_int_equal(full.status, 1);
    assert_contains(full.err, "cannot write to standard output");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_fill_their_fields),
        cmocka_unit_test(mistakes_are_usage_errors),
        cmocka_unit_test(every_listed_command_has_help),
        cmocka_unit_test(exit_status_tells_usage_from_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
