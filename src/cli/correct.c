#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "api/model.h"
#include "base/choice.h"
#include "base/progress.h"
#include "cli/commands.h"
#include "cli/model_flags.h"
#include "proofread/formats.h"

typedef struct {
    const char *lambda, *device, *encoding, *keep_file;
    GecTextList keep_words, keep_patterns;
    double min_confidence;
    int beam, batch, format, language, threads;
    bool tokenized, edit_all, int8, exact;
    int reads;
} Options;

static const GecOption FLAGS[] = {
    {"--lambda", offsetof(Options, lambda), OPTION_TEXT, "balance",
     "Below 1 edits less, above 1 more; a name is one of the model's settings, with its floor",
     .value = "X|precision|balance|recall|plain"},
    {"--min-confidence", offsetof(Options, min_confidence), OPTION_REAL, NULL,
     "Makes no edit of lower confidence (default: the setting's; with a number for lambda, balance's)",
     .value = "P", .max = 1},
    {"--format", offsetof(Options, format), OPTION_CHOICE, "text",
     "Corrected text, edits as JSON, a word diff, M2, or the beam's hypotheses as JSON",
     .value = GEC_RESULT_CHOICES},
    {"--tokenized", offsetof(Options, tokenized), OPTION_BOOL,
     .help = "The input is a sentence a line, with spaces between its tokens"},
    {"--keep", offsetof(Options, keep_words), OPTION_LIST, NULL, "Leaves this word or phrase alone",
     .value = "WORD"},
    {"--keep-file", offsetof(Options, keep_file), OPTION_TEXT, NULL, "Likewise those of a file, one a line",
     .value = "FILE"},
    {"--keep-pattern", offsetof(Options, keep_patterns), OPTION_LIST, NULL,
     "Leaves what this regular expression matches alone", .value = "REGEX"},
    {"--edit-all", offsetof(Options, edit_all), OPTION_BOOL,
     .help = "Also edits URLs, code, numbers, and characters that the model has never seen"},
    {"--encoding", offsetof(Options, encoding), OPTION_TEXT, NULL,
     "The input's, as windows-1252 (default: UTF-8, or what a byte-order mark says)", .value = "NAME"},
    {"--language", offsetof(Options, language), OPTION_CHOICE, NULL,
     "How edits are cut and typed; neutral suits any language (default: the model's)",
     .value = "english|neutral"},
    {"--beam", offsetof(Options, beam), OPTION_INT, NULL,
     "Hypotheses kept per sentence (default: the model's)", .value = "K", .min = 1, .max = GEC_MAX_BEAM},
    {"--batch", offsetof(Options, batch), OPTION_INT, NULL,
     "The most sentences decoded together (default: as memory allows)", .value = "N", .min = 1, .max = 1e6},
    GEC_READS_FLAG(Options),
    GEC_INT8_FLAG(Options),
    GEC_EXACT_FLAG(Options),
    GEC_MODEL_FLAGS(Options),
    {0},
};

typedef struct {
    size_t count, first_line;
} Tally;

typedef struct {
    const char *path;
    GecLineReader *reader;
    GecProofreader proofreader;
    GecOutput output;
    GecProgress *progress;
    size_t n_lines;
    Tally split, abandoned;
} Job;

// A name gives 0, until there is a model to ask.
static bool parse_lambda(const char *text, double *lambda, GecError *err)
{
    char *end;
    *lambda = strtod(text, &end);
    return gec_choice_index(GEC_SETTING_CHOICES, text) >= 0 ||
           (!*end && *lambda > 0 && *lambda <= GEC_MAX_LAMBDA) ||
           gec_fail_usage(
               err,
               "--lambda takes precision, balance, recall, plain or a number above 0 and up to %d, not '%s'",
               GEC_MAX_LAMBDA, text);
}

static bool look_up_setting(const char *name, const GectrainModel *model, const char *path,
                            GectrainOptions *api_options, GecError *err)
{
    const GecEnsemble *models = &model->models;
    const char *others = *models->digest.hex ? " ... (all the models)" : "";
    const char *whose = *others ? "another set of models" : "an ensemble";
    api_options->lambda = gectrain_lambda(model, name);
    if (!api_options->min_confidence)
        api_options->min_confidence = gectrain_min_confidence(model, name);
    if (models->is_swept_for_other_models && strcasecmp(name, "balance") == 0)
        fprintf(stderr,
                "gectrain: lambda is 1, since the stored settings were chosen for %s; to choose anew, run: "
                "gectrain sweep %s%s --gold DEV.m2 --save\n",
                whose, path, others);
    return !isnan(api_options->lambda) ||
           gec_fail(err,
                    "%s has no '%s' setting yet; give --lambda a number, or run: gectrain sweep %s%s "
                    "--gold DEV.m2 --save",
                    *others ? "this ensemble" : path, name, path, others);
}

static bool add_word(GecTextList *words, const char *word, GecArena *arena, GecError *err)
{
    const char **last = GEC_PUSH(arena, words, err);
    if (last)
        *last = word;
    return last;
}

static bool add_keep_file(const char *path, GecTextList *words, GecArena *arena, GecError *err)
{
    GecLines lines = {0};
    if (!gec_lines_read(path, arena, &lines, err))
        return false;
    for (size_t i = 0; i < lines.count; i++) {
        GecWords phrase;
        const char *trimmed;
        if (!gec_words_split(lines.items[i], arena, &phrase, err) ||
            !(trimmed = gec_words_join(phrase, arena, err)) || !add_word(words, trimmed, arena, err))
            return false;
    }
    return true;
}

// Checks all that it can, so that a typo need not wait for the models.
static bool read_options(const Options *options, GecArena *arena, GectrainOptions *api_options, GecError *err)
{
    GecTextList words = options->keep_words, patterns = options->keep_patterns;
    if ((options->keep_file && !add_keep_file(options->keep_file, &words, arena, err)) ||
        !add_word(&words, NULL, arena, err) || !add_word(&patterns, NULL, arena, err))
        return false;
    *api_options = (GectrainOptions){0,
                                     isnan(options->min_confidence) ? 0
                                     : options->min_confidence      ? options->min_confidence
                                                                    : GECTRAIN_NO_FLOOR,
                                     words.items,
                                     patterns.items,
                                     options->beam,
                                     options->tokenized,
                                     options->edit_all};
    GecKeepList *list = gec_keep_list_new(NULL, patterns.items, err);
    bool ok = list && parse_lambda(options->lambda, &api_options->lambda, err);
    gec_keep_list_free(list);
    return ok;
}

static void tally(Tally *tally, bool applies, size_t line)
{
    if (applies && !tally->count++)
        tally->first_line = line;
}

static bool print_batch(void *state, GecLineBatch batch, const GecLineResult *results, GecArena *scratch,
                        GecError *err)
{
    Job *job = state;
    gec_progress_clear(job->progress);
    for (size_t i = 0; i < batch.count; i++) {
        const GecLine *line = &batch.items[i];
        if (!gec_output_write(&job->output, line, &results[i], scratch, err))
            return false;
        tally(&job->split, results[i].was_split, line->number);
        tally(&job->abandoned, results[i].was_abandoned, line->number);
    }
    job->n_lines += batch.count;
    if (fflush(stdout) != 0)
        return gec_fail(err, "cannot write to standard output: %s", strerror(errno));
    gec_progress_update(job->progress, (double)job->n_lines, NULL);
    return true;
}

static void report(const Job *job, Tally tally, const char *what)
{
    if (tally.count)
        fprintf(stderr, "gectrain: %zu of %zu lines %s; the first is %s:%zu\n", tally.count, job->n_lines,
                what, gec_input_name(job->path), tally.first_line);
}

static bool correct_stream(Job *job, GectrainModel *model, GecError *err)
{
    // On a terminal the corrections themselves show how far the work is.
    job->progress = isatty(STDOUT_FILENO) ? NULL : gec_progress_on_terminal("correct", "lines");
    const char *name = gec_input_name(job->path);
    bool ok = gec_proofread_all(model, &job->proofreader, gec_lines_of_reader(job->reader), name,
                                (GecResultSink){job, print_batch}, err);
    gec_progress_end(job->progress);
    report(job, job->split, "were too long for the model, and were corrected in parts");
    report(job, job->abandoned,
           "were left uncorrected, wholly or partly, since decoding looped, lost text or hit its length cap");
    size_t fence_line = job->proofreader.parser.code.fence.line;
    if (ok && fence_line)
        fprintf(stderr,
                "gectrain: %s:%zu opens a code fence that never closes, so the rest was left uncorrected\n",
                name, fence_line);
    return ok;
}

static bool correct_with(Job *job, GectrainModel *model, const Options *options, GecError *err)
{
    GecCorrectorSettings *settings = &job->proofreader.settings;
    settings->batch = options->batch;
    settings->wants_confidence = options->format == GEC_RESULT_JSONL;
    int beam = options->beam ? options->beam : model->models.networks[0]->decode.beam;
    settings->n_best = options->format == GEC_RESULT_NBEST ? beam : 1;
    const char *no_colour = getenv("NO_COLOR");
    job->output = (GecOutput){stdout, options->format, isatty(STDOUT_FILENO) && !(no_colour && *no_colour)};
    signal(SIGPIPE, SIG_DFL); // a closed pipe ends the work quietly, whatever the parent has set
    return correct_stream(job, model, err);
}

static bool run(const void *parsed, GecTextList operands, GecArena *arena, GecError *err)
{
    const Options *options = parsed;
    static const char *const LANGUAGES[] = {"english", "neutral"};
    Job job = {.path = "-"};
    if (operands.count > 1 && !gec_names_model(operands.items[operands.count - 1]))
        job.path = operands.items[--operands.count];
    GectrainSettings settings = {options->device, options->language < 0 ? NULL : LANGUAGES[options->language],
                                 options->threads, options->int8, options->exact};
    GectrainOptions api_options;
    GectrainModel *model = NULL;
    bool ok =
        read_options(options, arena, &api_options, err) &&
        (job.reader = gec_line_reader_open_as(job.path, options->encoding, err)) &&
        (model = gec_library_open(operands.items, operands.count, settings, options->reads + 1, true, err));
    if (ok)
        gec_announce_device(options->device, model->device);
    ok = ok &&
         (api_options.lambda ||
          look_up_setting(options->lambda, model, operands.items[0], &api_options, err)) &&
         gec_proofreader_begin(&job.proofreader, model, &api_options, err) &&
         correct_with(&job, model, options, err);
    gec_proofreader_end(&job.proofreader);
    gectrain_close(model);
    gec_line_reader_close(job.reader);
    return ok;
}

const GecCommand gec_command_correct = {
    .name = "correct",
    .operands = "MODEL... [FILE]",
    .summary = "Corrects text, and keeps all else in it as it is",
    .details =
        "Reads FILE, or else standard input, and writes a line for each line. A model is a .h5 file, or a\n"
        "BART folder or hub name. Several are an ensemble, which takes its settings from the first.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
