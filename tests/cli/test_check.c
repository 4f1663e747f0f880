// `check` with a small trained model, on files as a project has them.
#include "support/runs.h"

#define WRONG "She go to the park every day."

// Runs in a fresh folder, in which $CHECK is the command and its model.
static Outcome in_project(const char *name, const char *script)
{
    static bool is_trained;
    if (!is_trained) {
        const char *pairs = scratch_file(
            "pairs.tsv",
            run("yes 'She go to the park every day .\tShe goes to the park every day .' | head -n 200").out);
        toy_results("model", format(TOY_WITHOUT_BERT " sweep.enabled=false data.train=%s data.dev=%s "
                                                     "train.epochs=40 train.lr=0.01 train.max_tokens=400",
                                    pairs, pairs));
    }
    is_trained = true;
    return run("mkdir %s && cd %s && MODEL=%s && CHECK=\"$GECTRAIN check $MODEL\" && %s", scratch_path(name),
               scratch_path(name), scratch_path("model/model.h5"), script);
}

static void a_folder_is_checked_and_then_fixed(void **state)
{
    (void)state;
    Outcome found = in_project(
        "folder",
        "mkdir -p docs .git && printf '# Day\\n\\nShe *go* to the park\\nevery day.\\n' > docs/a.md && "
        "echo '<p>" WRONG "</p>' > b.html && echo '" WRONG
        "' | tee c.c .git/d.txt > ../e.txt && ln -s ../e.txt link.txt && $CHECK .");
    assert_int_equal(found.status, 3);
    assert_string_equal(found.out, "b.html:1:8: Use 'goes': the verb must agree with its subject\n"
                                   "docs/a.md:3:6: Use 'goes': the verb must agree with its subject\n");
    Outcome fixed = in_project(
        "fixed", "cp -a ../folder/. . && chmod 640 b.html && $CHECK . --fix >&2; echo $?; $CHECK .; echo $?; "
                 "stat -c %a b.html; cat docs/a.md c.c ../e.txt");
    assert_string_equal(fixed.out,
                        "3\n0\n640\n# Day\n\nShe *goes* to the park\nevery day.\n" WRONG "\n" WRONG "\n");
}

static void findings_come_as_json(void **state)
{
    (void)state;
    json_t *finding = parse_json(in_project("json", "echo '" WRONG "' | $CHECK - --format jsonl").out);
    assert_int_equal(json_integer_value(json_at(finding, "column")), 5);
    assert_int_equal(json_integer_value(json_at(finding, "end_column")), 7);
    assert_string_equal(json_string_value(json_at(finding, "text")), "go");
    assert_string_equal(json_string_value(json_at(finding, "type")), "R:VERB:SVA");
}

static void fixing_keeps_the_encoding_or_leaves_the_file(void **state)
{
    (void)state;
    const char *script = "text() { printf '%s\\r\\n\\r\\n£\\r\\n' \"She $1 to the park every day.\"; }; "
                         "be() { printf '\\376\\377'; text $1 | iconv -t UTF-16BE; }; bom() { printf "
                         "'\\357\\273\\277'; text $1; }; old() { text $1 | iconv -t latin1; }; "
                         "for kind in be bom old; do $kind go > $kind.txt; $CHECK $kind.txt --fix --encoding "
                         "latin1 >&2; $kind goes | cmp - $kind.txt; done; "
                         "text go | gzip > z.txt; cp z.txt z.old; old go > a.txt; text go > ok.txt; $CHECK "
                         "a.txt z.txt ok.txt --fix >&2; echo $?; cmp z.txt z.old; text goes | cmp - ok.txt";
    Outcome outcome = in_project("encodings", script);
    assert_string_equal(outcome.out, "1\n");
    assert_contains(outcome.err, "a.txt:3: this is not UTF-8");
    assert_contains(outcome.err, "z.txt is left as it is, since it is compressed");
}

static void a_project_keeps_its_settings_in_a_file(void **state)
{
    (void)state;
    Outcome outcome = in_project(
        "settings",
        "mkdir -p docs/old; echo '" WRONG "' | tee docs/a.md > docs/old/b.md; echo go > words; "
        "with() { printf \"$1\\n\" > .gectrain.ini; (cd docs; $CHECK . $2 | cut -d: -f1 | xargs); }; "
        "with '# none'; with 'exclude = docs/old/'; with 'ignore = VERB'; with 'ignore = PUNCT' '--exclude "
        "a.md'; with 'keep-file = words'; "
        "with 'min-confidence = 1'; with 'min-confidence = 1' '--min-confidence 0'; with '\\nfix = true'; "
        "with 'ignore = VERBS'");
    assert_string_equal(outcome.out, "a.md old/b.md\na.md\n\nold/b.md\n\n\na.md old/b.md\n\n\n");
    assert_contains(outcome.err, ".gectrain.ini:2: expected KEY = VALUE");
    assert_contains(outcome.err, "'VERBS' is no type of error");
}

static void correct_writes_one_text_to_a_file(void **state)
{
    (void)state;
    Outcome outcome = in_project(
        "output", "echo '%% " WRONG "' > a.tex; echo '" WRONG
                  "' | tee -a a.tex > b.txt; $GECTRAIN correct $MODEL a.tex --output c.tex; cat c.tex; "
                  "$GECTRAIN correct $MODEL a.tex b.txt; echo $?; $GECTRAIN correct $MODEL b.txt --output "
                  "b.txt; $GECTRAIN correct $MODEL b.txt --output $MODEL; cat b.txt");
    assert_string_equal(outcome.out, "%% " WRONG "\nShe goes to the park every day.\n2\n" WRONG "\n");
    assert_contains(outcome.err, "for several, use: gectrain check");
    assert_contains(outcome.err, "is a model, which text will not replace");
}

// Each line is sent only once the one before it has been answered.
static void a_pipe_is_answered_line_by_line_after_an_open_fence(void **state)
{
    (void)state;
    Outcome outcome = in_project(
        "pipe", "mkfifo in out; timeout 60 $GECTRAIN correct $MODEL < in > out & exec 3> in 4< out; "
                "for line in '```' '" WRONG
                "'; do echo \"$line\" >&3; read -r answer <&4; echo \"$answer\"; done; exec 3>&-; wait");
    assert_string_equal(outcome.out, "```\nShe goes to the park every day.\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_is_checked_and_then_fixed),
        cmocka_unit_test(findings_come_as_json),
        cmocka_unit_test(fixing_keeps_the_encoding_or_leaves_the_file),
        cmocka_unit_test(a_project_keeps_its_settings_in_a_file),
        cmocka_unit_test(correct_writes_one_text_to_a_file),
        cmocka_unit_test(a_pipe_is_answered_line_by_line_after_an_open_fence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
