#include "infer/untrained.h"

// So small a λ makes even an untrained model copy.
#define COPY "--tokenized --lambda 0.01 --threads 1"

static const char *save_model(const char *name)
{
    GecError err;
    GecDevice *device = gec_device_open("cpu", 1, &err);
    assert_ok(device);
    GecModel *corrector = untrained_model(device, (Recipe){1, 320, 70});
    const char *path = scratch_path(name);
    assert_ok(gec_model_file_save(corrector, path, &err));
    gec_model_free(corrector);
    gec_device_close(device);
    return path;
}

static void assert_outcome(Outcome outcome, int status, const char *out, const char *message)
{
    assert_contains(outcome.err, message);
    assert_string_equal(outcome.out, out);
    assert_int_equal(outcome.status, status);
}

static void copying_returns_the_same_bytes(void **state)
{
    (void)state;
    const char *model = save_model("copy.h5");
    const char *text =
        "\xEF\xBB\xBFShe go home .\r\n\n \t\n two\tpear  \n<unk> </s> \xE2\x96\x81 \xEA\x99\xAE\nfar";
    const char *file = scratch_file("text.txt", text);
    assert_outcome(run("$GECTRAIN correct %s %s " COPY, model, file), 0, text, "");
    assert_outcome(run("gzip <%s | $GECTRAIN correct %s %s " COPY " --batch 1", file, model, model), 0, text,
                   "");
    assert_outcome(run("$GECTRAIN correct %s - " COPY " </dev/null", model), 0, "", "");
    assert_outcome(run("seq 1100 | $GECTRAIN correct %s " COPY " --beam 1 | sed -n '1024,1025p;$p'", model),
                   0, "1024\n1025\n1100\n", "");
}

static void lines_beyond_the_model_are_kept_and_counted(void **state)
{
    (void)state;
    const char *model = save_model("long.h5");
    const char *text = format("home\n%s\n", (char *)memset(format("%500s", ""), 'e', 500));
    for (int i = 0; i < 110; i++)
        text = format("%shome . ", text);
    Outcome outcome = run("$GECTRAIN correct %s " COPY " <%s", model, scratch_file("long.txt", text));
    assert_outcome(outcome, 0, text,
                   "1 of 3 lines were too long for the model, and were corrected in parts; the first is "
                   "standard input:3");
    assert_contains(outcome.err, "1 of 3 lines were left uncorrected");
    assert_contains(outcome.err, "standard input:2");
}

static void a_line_is_answered_before_the_next_is_sent(void **state)
{
    (void)state;
    const char *answers = scratch_path("answers");
    assert_outcome(run("mkfifo %s && (exec 3<%s; echo home; timeout 20 head -1 <&3 >&2; exit) | "
                       "$GECTRAIN correct %s " COPY " >%s",
                       answers, answers, save_model("typed.h5"), answers),
                   0, "", "home\n");
}

static void mistakes_are_named(void **state)
{
    (void)state;
    const char *model = save_model("mistakes.h5");
    assert_outcome(run("$GECTRAIN correct %s --keep-pattern '(' </dev/null", model), 2, "",
                   "regular expression");
    const char *const lambdas[] = {"0", "-1", "nan", "inf", "1,5", "''", "best"};
    for (size_t i = 0; i < GEC_COUNT(lambdas); i++)
        assert_outcome(run("$GECTRAIN correct %s --tokenized --lambda %s </dev/null", model, lambdas[i]), 2,
                       "", "--lambda takes");
    assert_outcome(run("$GECTRAIN correct %s --tokenized --lambda recall </dev/null", model), 1, "",
                   "gectrain sweep");
    assert_outcome(run("$GECTRAIN correct %s absent.txt " COPY, model), 1, "", "absent.txt");
    assert_outcome(run("$GECTRAIN correct absent.h5 " COPY " </dev/null"), 1, "", "absent.h5");
    assert_outcome(
        run("$GECTRAIN correct %s %s " COPY, model, scratch_file("latin.txt", "Fine .\ncaf\xE9\n")), 1, "",
        "latin.txt:2");
    assert_outcome(run("echo home | $GECTRAIN correct %s " COPY " >/dev/full", model), 1, "",
                   "No space left");
    assert_outcome(run("$GECTRAIN sweep %s", model), 2, "", "--gold");
}

#define TRAINED "$GECTRAIN correct tests/seq2seq/format-1.h5 --device cpu"
#define WRONG "My sister go to the market every day."
#define RIGHT "My sister goes to the market every day."

static void raw_text_is_read_as_people_save_it(void **state)
{
    (void)state;
    assert_outcome(run("printf '\\357\\273\\277" WRONG "\\r\\n\\n" WRONG "' | " TRAINED), 0,
                   "\uFEFF" RIGHT "\r\n\n" RIGHT, "");
    assert_outcome(run("printf 'Zo\\351.\\n' | " TRAINED), 1, "", "--encoding");
    assert_outcome(run("printf '\\351\\n' | " TRAINED " --encoding windows-1252"), 0, "é\n", "");
    assert_contains(run("echo " WRONG " | iconv -t UTF-16 | " TRAINED).out, RIGHT "\n");
    assert_outcome(
        run("echo " WRONG " | " TRAINED " --keep-file %s", scratch_file("words", "\r\nsister go \r\n")), 0,
        WRONG "\n", "");
    assert_outcome(run("echo " WRONG " | " TRAINED " --min-confidence 1"), 0, WRONG "\n", "");
}

static void an_open_fence_is_reported(void **state)
{
    (void)state;
    assert_outcome(run("printf '\\n~~~\\n" WRONG "' | " TRAINED), 0, "\n~~~\n" RIGHT,
                   "the first is standard input:2");
}

static void the_last_operand_is_a_model_or_the_text(void **state)
{
    (void)state;
    const char *copy = scratch_path("weights"),
               *offline = format("HF_HUB_OFFLINE=1 HF_HUB_CACHE=%s", scratch_path("hub"));
    assert_outcome(run("cp tests/seq2seq/format-1.h5 %1$s && echo " WRONG " | " TRAINED " %1$s", copy), 0,
                   RIGHT "\n", "");

    const char *const texts[] = {"essay", "tests/essay", "some/essay.txt", "some/bart-v1.0"};
    for (size_t i = 0; i < GEC_COUNT(texts); i++)
        assert_outcome(run("%s " TRAINED " %s", offline, texts[i]), 1, "",
                       format("cannot open %s", texts[i]));
    const char *const paths[] = {"essay.txt", "some/model.hdf5", "tests/model"};
    for (size_t i = 0; i < GEC_COUNT(paths); i++) {
        Outcome outcome = run("%s $GECTRAIN correct %s %s </dev/null", offline, paths[i], copy);
        assert_outcome(outcome, 1, "", paths[i]);
        assert_null(strstr(outcome.err, "HF_HUB_OFFLINE"));
    }
}

static void a_closed_pipe_ends_the_work_quietly(void **state)
{
    (void)state;
    Outcome outcome = run("yes '' | (trap '' PIPE; exec " TRAINED ") | head -1");
    assert_string_equal(outcome.out, "\n");
    assert_null(strstr(outcome.err, "gectrain"));
}

static void a_line_does_not_depend_on_its_batch(void **state)
{
    (void)state;
    const char *text = "far.\n" WRONG "\n";
    for (int i = 0; i < 40; i++)
        text = format("very %s", text);
    const char *file = scratch_file("lines", format("Hi.\n" WRONG "\n%s", text));
    for (int int8 = 0; int8 < 2; int8++) {
        const char *command = format(TRAINED " --format jsonl %s", int8 ? "--int8" : "");
        const char *alone = run("%s %s --batch 1 --threads 1", command, file).out;
        assert_contains(alone, RIGHT);
        assert_string_equal(run("%s %s --batch 2 --threads 4", command, file).out, alone);
        assert_string_equal(run("tac %s | %s --batch 64 | tac", file, command).out, alone);
    }
}

static json_t *run_json(Outcome outcome)
{
    assert_int_equal(outcome.status, 0);
    json_t *json = json_loads(outcome.out, 0, NULL);
    assert_non_null(json);
    return json;
}

// Gold that the model can match: its own output at the lowest λ at which it makes an edit.
static const char *own_edits(const char *model, const char *source, double *lambda)
{
    for (int twentieths = 2; twentieths < 20; twentieths++) {
        Outcome outcome = run("$GECTRAIN correct %s %s --tokenized --lambda %.2f --min-confidence 0 --format "
                              "m2 --language neutral",
                              model, source, *lambda = twentieths / 20.0);
        if (strstr(outcome.out, "|||M|||") || strstr(outcome.out, "|||R|||"))
            return scratch_file("gold.m2", outcome.out);
    }
    fail_msg("the model made no edit");
    return NULL;
}

static void the_stored_balance_reproduces_its_point(void **state)
{
    (void)state;
    const char *model = save_model("swept.h5"), *output = scratch_path("out.txt");
    const char *lines = "";
    for (int i = 0; i < 48; i++) // enough to show a gain beyond chance
        lines = format("%s%s\n", lines, SENTENCES[i % 4]);
    double lambda;
    const char *source = scratch_file("source.txt", lines), *gold = own_edits(model, source, &lambda);
    const char *flags = format("--gold %s --metric m2 --min-lambda %.2f --lambda-step 0.7", gold, lambda);
    const char *link = scratch_path("latest.h5");
    run("chmod 600 %s && ln -s swept.h5 %s", model, link);
    json_t *sweep = run_json(run("$GECTRAIN sweep %s %s --json --save", link, flags));
    assert_string_equal(run("test -L %s && stat -c %%a %s", link, model).out, "600\n");
    json_t *point = json_object_get(json_object_get(sweep, "settings"), "balance");
    double balance = json_real_value(json_object_get(point, "lambda"));
    assert_true(balance == lambda);
    assert_true(json_integer_value(json_object_get(point, "tp")) > 0);

    assert_int_equal(run("$GECTRAIN correct %s %s --tokenized >%s", model, source, output).status, 0);
    json_t *score = run_json(run("$GECTRAIN score --metric m2 --gold %s --json %s", gold, output));
    const char *const keys[] = {"tp", "fp", "fn"};
    for (size_t i = 0; i < GEC_COUNT(keys); i++)
        assert_true(json_equal(json_object_get(score, keys[i]), json_object_get(point, keys[i])));
    assert_contains(run("$GECTRAIN sweep %s %s", model, flags).out,
                    format("\nbalance     %.2f   0.00", balance));
    json_decref(score);
    json_decref(sweep);
}

static void raw_gold_is_swept_as_its_tokens(void **state)
{
    (void)state;
    const char *pairs = "$GECTRAIN convert sample/dev.m2 --to tsv | head -n 8";
    const char *sweep = "$GECTRAIN sweep tests/seq2seq/format-2.h5 --device cpu --gold -";
    Outcome tokenized = run("%s | %s", pairs, sweep);
    assert_contains(tokenized.out, "chosen on 8 sentences");
    assert_string_equal(run("%s | sed -E 's/ ([.,?!])/\\1/g' | %s", pairs, sweep).out, tokenized.out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copying_returns_the_same_bytes),
        cmocka_unit_test(lines_beyond_the_model_are_kept_and_counted),
        cmocka_unit_test(a_line_is_answered_before_the_next_is_sent),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(raw_text_is_read_as_people_save_it),
        cmocka_unit_test(an_open_fence_is_reported),
        cmocka_unit_test(the_last_operand_is_a_model_or_the_text),
        cmocka_unit_test(a_closed_pipe_ends_the_work_quietly),
        cmocka_unit_test(a_line_does_not_depend_on_its_batch),
        cmocka_unit_test(the_stored_balance_reproduces_its_point),
        cmocka_unit_test(raw_gold_is_swept_as_its_tokens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
