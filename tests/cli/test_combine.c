#include "support/support.h"

static Outcome combined(const char *flags, const char *source, const char *a, const char *b, const char *c)
{
    return run("$GECTRAIN combine %s --source %s %s %s %s", flags, scratch_file("source", source),
               scratch_file("a", a), scratch_file("b", b), scratch_file("c", c));
}

static void edits_that_most_systems_share_are_made(void **state)
{
    (void)state;
    const char *source = "He go to the school every days .\n\nI like very much it\n",
               *a = "He goes to school every day .\n\nI like it very much\n",
               *b = "He goes to the school each day .\n\nI like it very much\n",
               *c = "He went to school every days .\n\nI like very much it !\n";
    assert_string_equal(combined("", source, a, b, c).out,
                        "He goes to school every day .\n\nI like it very much\n");
    assert_string_equal(combined("--votes 3", source, a, b, c).out, source);
    assert_string_equal(combined("--votes 1", source, a, b, c).out,
                        "He goes to school each day .\n\nI like it very much !\n");
}

static void systems_that_agree_give_their_own_output(void **state)
{
    (void)state;
    const char *source = scratch_file("sources", run("cut -f1 sample/train.tsv").out),
               *targets = run("cut -f2 sample/train.tsv").out;
    const char *target = scratch_file("targets", targets);
    assert_string_equal(run("$GECTRAIN combine --source %s %s %s %s", source, target, source, target).out,
                        targets);
    Outcome raw =
        run("sed 's/ \\([.,?]\\)/\\1/g' %s | $GECTRAIN combine --source %s %s -", target, source, target);
    assert_contains(raw.err, "sources is tokenised, but - is not");
    assert_string_equal(raw.out, "");
}

static void files_that_do_not_pair_up_are_refused(void **state)
{
    (void)state;
    assert_contains(combined("", "a\nb\n", "a\nb\n", "a\n", "a\nb\n").err, "they must pair up");
    assert_int_equal(combined("--votes 4", "a\n", "a\n", "a\n", "a\n").status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_that_most_systems_share_are_made),
        cmocka_unit_test(systems_that_agree_give_their_own_output),
        cmocka_unit_test(files_that_do_not_pair_up_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
