#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "api/model.h"
#include "base/choice.h"
#include "cli/commands.h"
#include "cli/model_flags.h"
#include "infer/formats.h"

typedef struct {
    const char *lambda, *device, *encoding, *keep_file;
    GecArgList keep_words, keep_patterns;
    double min_confidence;
    int beam, batch, format, language, threads;
    bool tokenized, edit_all, int8, exact;
} Options;

static const GecFlag FLAGS[] = {
    {"--lambda", FLAG_TEXT, offsetof(Options, lambda), "X|precision|balance|recall|plain", "balance",
     .help = "Below 1 edits less, above 1 more; a name is one of the model's settings, with its floor"},
    {"--min-confidence", FLAG_REAL, offsetof(Options, min_confidence), "P", .min = 0, .max = 1,
     .help =
         "Makes no edit of lower confidence (default: the setting's; with a number for lambda, balance's)"},
    {"--format", FLAG_CHOICE, offsetof(Options, format), GEC_PROOF_CHOICES, "text",
     .help = "Corrected text, edits as JSON, a word diff, M2, or the beam's hypotheses as JSON"},
    {"--tokenized", FLAG_BOOL, offsetof(Options, tokenized),
     .help = "The input is a sentence a line, with spaces between its tokens"},
    {"--keep", FLAG_LIST, offsetof(Options, keep_words), "WORD", .help = "Leaves this word or phrase alone"},
    {"--keep-file", FLAG_TEXT, offsetof(Options, keep_file), "FILE",
     .help = "Likewise those of a file, one a line"},
    {"--keep-pattern", FLAG_LIST, offsetof(Options, keep_patterns), "REGEX",
     .help = "Leaves what this regular expression matches alone"},
    {"--edit-all", FLAG_BOOL, offsetof(Options, edit_all),
     .help = "Also edits URLs, code, numbers, and characters that the model has never seen"},
    {"--encoding", FLAG_TEXT, offsetof(Options, encoding), "NAME",
     .help = "The input's, as windows-1252 (default: UTF-8, or what a byte-order mark says)"},
    {"--language", FLAG_CHOICE, offsetof(Options, language), "english|neutral",
     .help = "How edits are cut and typed; neutral suits any language (default: the model's)"},
    {"--beam", FLAG_INT, offsetof(Options, beam), "K", .min = 1, .max = GEC_MAX_BEAM,
     .help = "Hypotheses kept per sentence (default: the model's)"},
    {"--batch", FLAG_INT, offsetof(Options, batch), "N", .min = 1, .max = 1e6,
     .help = "The most sentences decoded together (default: as memory allows)"},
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
                            GectrainOptions *wishes, GecError *err)
{
    const GecModels *models = &model->models;
    const char *others = *models->ensemble.hex ? " ... (all the models)" : "";
    const char *whose = *others ? "another set of models" : "an ensemble";
    wishes->lambda = gectrain_lambda(model, name);
    if (!wishes->min_confidence)
        wishes->min_confidence = gectrain_min_confidence(model, name);
    if (models->has_other_picks && strcasecmp(name, "balance") == 0)
        fprintf(stderr,
                "gectrain: lambda is 1, since the stored settings were chosen for %s; to choose anew, run: "
                "gectrain sweep %s%s --gold DEV.m2 --save\n",
                whose, path, others);
    return !isnan(wishes->lambda) ||
           gec_fail(err,
                    "%s has no '%s' setting yet; give --lambda a number, or run: gectrain sweep %s%s "
                    "--gold DEV.m2 --save",
                    *others ? "this ensemble" : path, name, path, others);
}

static bool add_word(GecArgList *words, const char *word, GecArena *arena, GecError *err)
{
    const char **last = GEC_PUSH(arena, words, err);
    if (last)
        *last = word;
    return last;
}

static bool add_keep_file(const char *path, GecArgList *words, GecArena *arena, GecError *err)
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
static bool read_options(const Options *options, GecArena *arena, GectrainOptions *wishes, GecError *err)
{
    GecArgList words = options->keep_words, patterns = options->keep_patterns;
    if ((options->keep_file && !add_keep_file(options->keep_file, &words, arena, err)) ||
        !add_word(&words, NULL, arena, err) || !add_word(&patterns, NULL, arena, err))
        return false;
    *wishes = (GectrainOptions){0,
                                isnan(options->min_confidence) ? 0
                                : options->min_confidence      ? options->min_confidence
                                                               : GECTRAIN_NO_FLOOR,
                                words.items,
                                patterns.items,
                                options->beam,
                                options->tokenized,
                                options->edit_all};
    GecKeepList *list = gec_keep_list_new(NULL, patterns.items, err);
    bool ok = list && parse_lambda(options->lambda, &wishes->lambda, err);
    gec_keep_list_free(list);
    return ok;
}

static void tally(Tally *tally, bool applies, size_t line)
{
    if (applies && !tally->count++)
        tally->first_line = line;
}

static bool print_window(void *state, GecWindow window, const GecProof *proofs, GecArena *scratch,
                         GecError *err)
{
    Job *job = state;
    gec_progress_clear(job->progress);
    for (size_t i = 0; i < window.count; i++) {
        const GecLine *line = &window.items[i];
        if (!gec_output_write(&job->output, line, &proofs[i], scratch, err))
            return false;
        tally(&job->split, proofs[i].was_split, line->number);
        tally(&job->abandoned, proofs[i].was_abandoned, line->number);
    }
    job->n_lines += window.count;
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
    job->progress = isatty(STDOUT_FILENO) ? NULL : gec_progress_start("correct", "lines", 0);
    const char *name = gec_input_name(job->path);
    bool ok = gec_proofread_all(model, &job->proofreader, gec_lines_of_reader(job->reader), name,
                                (GecProofSink){job, print_window}, err);
    gec_progress_end(job->progress);
    report(job, job->split, "were too long for the model, and were corrected in parts");
    report(job, job->abandoned,
           "were left uncorrected, wholly or partly, since decoding looped, lost text or hit its length cap");
    size_t fence_line = job->proofreader.reader.code.fence.line;
    if (ok && fence_line)
        fprintf(stderr,
                "gectrain: %s:%zu opens a code fence that never closes, so the rest was left uncorrected\n",
                name, fence_line);
    return ok;
}

static bool correct_with(Job *job, GectrainModel *model, const Options *options, GecError *err)
{
    GecSearch *search = &job->proofreader.search;
    search->batch = options->batch;
    search->wants_word_log_probs = options->format == GEC_PROOF_JSONL || job->proofreader.min_confidence > 0;
    if (!search->wants_word_log_probs)
        job->proofreader.detector = NULL;
    search->n_best = options->format == GEC_PROOF_NBEST ? search->decode.beam : 1;
    const char *no_colour = getenv("NO_COLOR");
    job->output = (GecOutput){stdout, options->format, isatty(STDOUT_FILENO) && !(no_colour && *no_colour)};
    signal(SIGPIPE, SIG_DFL); // a closed pipe ends the work quietly, whatever the parent has set
    return correct_stream(job, model, err);
}

static bool run(const void *parsed, GecArgList operands, GecArena *arena, GecError *err)
{
    const Options *options = parsed;
    static const char *const LANGUAGES[] = {"english", "neutral"};
    Job job = {.path = "-"};
    if (operands.count > 1 && !gec_names_model(operands.items[operands.count - 1]))
        job.path = operands.items[--operands.count];
    GectrainSettings settings = {options->device, options->language < 0 ? NULL : LANGUAGES[options->language],
                                 options->threads, options->int8, options->exact};
    GectrainOptions wishes;
    GectrainModel *model = NULL;
    bool ok = read_options(options, arena, &wishes, err) &&
              (job.reader = gec_line_reader_open_as(job.path, options->encoding, err)) &&
              (model = gec_model_open(operands.items, operands.count, settings, true, err));
    if (ok)
        gec_announce_device(options->device, model->device);
    ok = ok && (wishes.lambda || look_up_setting(options->lambda, model, operands.items[0], &wishes, err)) &&
         gec_proofreader_begin(&job.proofreader, model, &wishes, err) &&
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
