// Runs that make a tagger, a T5, a combination and a distilled model.
#include "base/files.h"
#include "support/pretrained.h"
#include "support/runs.h"

#define WRONG "His brother have five lamps ."
#define RIGHT "His brother has five lamps ."

static const char COMMON[] =
    "[run]\ndevice = cpu\nthreads = 1\n"
    "[data]\nroot = sample\ntrain = %s\ndev = dev.m2\nmax_dev_sentences = 60\ndrop_unchanged = false\n"
    "[calibration]\n[sweep]\nmin_lambda = 0.5\nmax_lambda = 1.5\nlambda_step = 0.5\n%s";
static const char TRAIN[] = "[train]\nepochs = 6\nmax_tokens = 300\nlr = 3e-3\nschedule = polynomial\nwarmup "
                            "= 20\nclip_norm = 1\nvalidations = 1\nlabel_smoothing = 0\n";
static const char TAGGER[] = "[tagger]\n[bert]\nmodel = new\nwidth = 32\nffn = 64\n[model]\ndropout = 0\n";
static const char T5[] = "[model]\ninit = tests/parity/flan-t5\ndropout = 0\n[decode]\nbeam = 2\n";

static const char *config(const char *name, const char *sections)
{
    static const char *pairs;
    if (!pairs)
        pairs = scratch_file("pairs.tsv", run("head -n 1500 sample/train.tsv").out);
    return scratch_file(format("%s.ini", name), format(COMMON, pairs, sections));
}

static Outcome try_run(const char *name, const char *sections, const char *overrides)
{
    return run("$GECTRAIN %s run.dir=%s %s", config(name, sections), scratch_path(name), overrides);
}

static json_t *results_of(const char *name, const char *sections, const char *overrides)
{
    Outcome outcome = try_run(name, sections, overrides);
    if (outcome.status != 0)
        fail_msg("%s", outcome.err);
    return parse_json(read_file(scratch_path(format("%s/results.json", name))));
}

static json_t *tagger_results(void)
{
    static json_t *results;
    return results ? results : (results = results_of("tagger", format("%s%s", TAGGER, TRAIN), ""));
}

static double f_of(json_t *results)
{
    return json_number_value(json_at(results, "sweep.settings.balance.f"));
}

static const char *output_of(const char *model, const char *flags, const char *text)
{
    Outcome outcome = run("$GECTRAIN correct %s %s %s", model, flags, scratch_file("input.txt", text));
    if (outcome.status != 0)
        fail_msg("%s", outcome.err);
    return outcome.out;
}

static const char *dev_sources(void)
{
    return run("sed -n 's/^S //p' sample/dev.m2").out;
}

static void a_tagger_learns_and_serves_every_command(void **state)
{
    (void)state;
    assert_true(f_of(tagger_results()) > 0.5);
    const char *model = scratch_path("tagger/model.h5");
    assert_string_equal(json_string_value(json_at(model_info("tagger/model.h5"), "kind")), "tagger");
    assert_contains(run("$GECTRAIN info %s", model).out, " tags\n");
    assert_string_equal(output_of(model, "--tokenized", WRONG "\n"), RIGHT "\n");
    assert_contains(
        output_of(model, "--format jsonl --lambda precision --int8", "His brother have five lamps.\n"),
        "\"R:VERB:SVA\"");
    assert_string_equal(output_of(model, "--tokenized --lambda 0.001 --min-confidence 1", WRONG "\n"),
                        WRONG "\n");
    assert_contains(run("$GECTRAIN correct %1$s %1$s </dev/null", model).err,
                    "only seq2seq models can decode together");
    assert_contains(run("$GECTRAIN correct %s --prefix x </dev/null", model).err, "are for seq2seq models");
}

static void a_taggers_plan_counts_the_pieces_of_its_own_vocabulary(void **state)
{
    (void)state;
    const char *sections = format("%s%s", TAGGER, TRAIN), *by_letters = "bert.vocab_size=100 train.epochs=1";
    double planned = strtod(
        try_run("letters", sections,
                format("%s --dry-run | awk '$1 == \"train\" && !/sentences/ { print $2 }'", by_letters))
            .out,
        NULL);
    double made = json_number_value(json_at(results_of("letters", sections, by_letters), "train.updates"));
    assert_true(made > 0);
    assert_near(planned / made, 1, 0.2);
}

static void what_is_swept_is_what_a_tagger_corrects(void **state)
{
    (void)state;
    tagger_results();
    const char *model = scratch_path("tagger/model.h5"), *sources = scratch_file("dev.txt", dev_sources());
    json_t *sweep = parse_json(run("$GECTRAIN sweep %s --gold sample/dev.m2 --json", model).out);
    size_t i;
    json_t *point;
    json_array_foreach (json_at(sweep, "points"), i, point) {
        if (i % 12)
            continue;
        json_t *alone =
            parse_json(run("$GECTRAIN correct %s --tokenized --lambda %g --min-confidence 0 %s | $GECTRAIN "
                           "score --json --resamples 0 --metric errant --gold sample/dev.m2 -",
                           model, json_number_value(json_at(point, "lambda")), sources)
                           .out);
        assert_true(json_equal(json_at(alone, "tp"), json_at(point, "tp")));
        assert_true(json_equal(json_at(alone, "fp"), json_at(point, "fp")));
    }
    assert_true(i > 40);
}

static void a_tagger_takes_a_line_of_any_length(void **state)
{
    (void)state;
    tagger_results();
    const char *wrong = "", *right = "", *model = scratch_path("tagger/model.h5");
    for (int i = 0; i < 200; i++) {
        wrong = format("%s%s" WRONG, wrong, i ? " " : "");
        right = format("%s%s" RIGHT, right, i ? " " : "");
    }
    assert_string_equal(output_of(model, "--tokenized --lambda plain", format("%s\n\n", wrong)),
                        format("%s\n\n", right));
    const char *word = run("yes ab | head -n 9000 | tr -d '\\n'; echo").out;
    assert_string_equal(output_of(model, "--tokenized --edit-all --min-confidence 1", word), word);
}

static void a_tagger_goes_on_from_a_model_or_from_pairs(void **state)
{
    (void)state;
    tagger_results();
    const char *sections = format("%s%s", TAGGER, TRAIN),
               *init = format("model.init=%s", scratch_path("tagger/model.h5"));
    results_of("again", sections, format("%s train.max_updates=0 sweep.enabled=false", init));
    assert_string_equal(model_digest("again/model.h5"), model_digest("tagger/model.h5"));
    assert_contains(try_run("other", TRAIN, format("%s --dry-run", init)).err,
                    "is a tagger model, but the config trains a seq2seq model");
    assert_contains(try_run("other", sections, "model.init=tests/parity/t5 --dry-run").err,
                    "name a new tagger's encoder as bert.model");
    assert_contains(try_run("other", sections, "ensemble.left_to_right=2 --dry-run").err,
                    "[ensemble] is for seq2seq models");
}

static void a_tagger_survives_gectors_layout(void **state)
{
    (void)state;
    const char *folder = scratch_path("exported"), *model = scratch_path("published/model.h5"),
               *flags = "--tokenized --lambda 9 --min-confidence 0 --format nbest";
    results_of("published", format("%s%s", TAGGER, TRAIN),
               "bert.model=tests/parity/xlm-roberta train.epochs=2 train.added_errors=1 ged.max_updates=3 "
               "sweep.enabled=false");
    assert_int_equal(run("$GECTRAIN convert %s --to hf --output %s", model, folder).status, 0);
    assert_string_equal(output_of(folder, flags, dev_sources()), output_of(model, flags, dev_sources()));
    assert_string_not_equal(output_of(model, "--tokenized --lambda 9 --min-confidence 0", dev_sources()),
                            dev_sources());
    set_in_folder(folder, "config.json", "model_id", "\"tests/parity/t5\"");
    assert_contains(run("$GECTRAIN info %s", folder).err, "not an encoder like BERT");
}

static void t5_trains_exports_and_keeps_its_prefix(void **state)
{
    (void)state;
    json_t *results = results_of("t5", format("%s%s", T5, TRAIN), "train.epochs=2");
    const char *model = scratch_path("t5/model.h5"), *folder = scratch_path("t5-exported"),
               *flags = "--tokenized --lambda 0.2 --beam 1";
    assert_true(json_number_value(json_at(results, "train.dev_loss")) < 4); // guessing gives 4.8
    const char *own = output_of(model, flags, WRONG "\n");
    assert_int_equal(run("$GECTRAIN convert %s --to hf --output %s", model, folder).status, 0);
    assert_string_equal(output_of(folder, "--tokenized --lambda 0.2 --beam 1", WRONG "\n"), own);

    const char *prefixed = scratch_path("prefixed.h5");
    assert_int_equal(run("$GECTRAIN convert %s --to h5 --prefix 'gec: ' --output %s", model, prefixed).status,
                     0);
    assert_contains(run("$GECTRAIN info %s", prefixed).out, "prefix      'gec: '");
    assert_contains(
        run("cp -r tests/parity/t5 %1$s && $GECTRAIN info %1$s", scratch_path("t5-base-grammar-correction"))
            .out,
        "'grammar: '");
}

static void a_combination_learns_whose_edits_to_take(void **state)
{
    (void)state;
    double alone = f_of(tagger_results());

    const char *poor = config("poor", format("%s%smax_updates = 3\n", TAGGER, TRAIN));
    const char *sections = format("[combine]\nmembers = tagger.ini, %s\n", poor);
    assert_true(f_of(results_of("both", sections, "")) > alone - 0.05);
    json_t *info = model_info("both/model.h5");
    assert_int_equal(json_array_size(json_at(info, "member_models")), 2);
    json_t *weights = json_at(info, "calibration.weights");
    assert_true(json_number_value(json_at(weights, "member_0_log_odds")) > 0);
    assert_string_equal(output_of(scratch_path("both/model.h5"), "--tokenized --int8", WRONG "\n"),
                        RIGHT "\n");
    const char *again = try_run("both", sections, "").err;
    assert_null(strstr(again, "done in"));
    assert_ptr_equal(strstr(again, "All 3 plans together: "), again);

    config("sound", format("%s%smax_updates = 2\n", TAGGER, TRAIN));
    config("faulty", format("%s%s[eval]\nerrant = absent.m2\n", TAGGER, TRAIN));
    assert_contains(try_run("late", "[combine]\nmembers = sound.ini, faulty.ini\n", "").err, "absent.m2");
    assert_false(gec_is_folder(scratch_path("sound")));

    scratch_file("leaky.ini", "include = poor.ini\n[calibration]\nshare = 0.2\n");
    assert_contains(try_run("leak", "[combine]\nmembers = leaky.ini, tagger.ini\n", "--dry-run").err,
                    "does not hold out the sentences");
    assert_contains(try_run("one", "[combine]\nmembers = tagger.ini\n", "--dry-run").err, "must name 2 to 5");
}

static void a_student_learns_from_what_the_teacher_corrects(void **state)
{
    (void)state;
    tagger_results();
    const char *text = scratch_file(
        "uncorrected.txt",
        run("tail -n 1200 sample/train.tsv | cut -f1; echo '\"Oh\", my sister go to the market.'").out);
    const char *sections =
        format("%s%s[distill]\nteacher = %s\ntext = %s\n[pretrain]\nepochs = 6\nmax_tokens = 300\nlr = "
               "3e-3\nwarmup = 20\nclip_norm = 1\nlabel_smoothing = 0\n",
               TAGGER, TRAIN, scratch_path("tagger/model.h5"), text);
    json_t *results = results_of("student", sections, "train.max_updates=0");
    assert_int_equal(json_integer_value(json_at(results, "distill.sentences")), 1201);
    assert_contains(read_file(scratch_path("student/distill.tsv")),
                    "\" Oh \" , my sister go to the market .\t");
    assert_true(f_of(results) > 0.3);
    assert_contains(try_run("other", sections, "distill.teacher=absent.h5 --dry-run").err, "distill.teacher");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tagger_learns_and_serves_every_command),
        cmocka_unit_test(a_taggers_plan_counts_the_pieces_of_its_own_vocabulary),
        cmocka_unit_test(what_is_swept_is_what_a_tagger_corrects),
        cmocka_unit_test(a_tagger_takes_a_line_of_any_length),
        cmocka_unit_test(a_tagger_goes_on_from_a_model_or_from_pairs),
        cmocka_unit_test(a_tagger_survives_gectors_layout),
        cmocka_unit_test(t5_trains_exports_and_keeps_its_prefix),
        cmocka_unit_test(a_combination_learns_whose_edits_to_take),
        cmocka_unit_test(a_student_learns_from_what_the_teacher_corrects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
