#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/model_flags.h"
#include "infer/formats.h"
#include "infer/models.h"

// Lines are read this far ahead, so that those of like length can be searched together.
enum { WINDOW_LINES = 1024, WINDOW_BYTES = 1 << 17 };
enum { MAX_LAMBDA = 100 };

typedef struct {
    const char *lambda, *device;
    int beam, batch, format, language, threads;
    bool tokenized;
} Options;

static const GecFlag FLAGS[] = {
    {"--tokenized", FLAG_BOOL, offsetof(Options, tokenized),
     .help = "The input is a sentence a line, with spaces between its tokens; required"},
    {"--lambda", FLAG_TEXT, offsetof(Options, lambda), "X|precision|balance|recall", "balance",
     .help = "Below 1 edits less, above 1 more; the names are the model's swept values"},
    {"--format", FLAG_CHOICE, offsetof(Options, format), GEC_FORMAT_CHOICES, "text",
     .help = "Corrected text, edits as JSON, a word diff, M2, or the beam's hypotheses as JSON"},
    {"--language", FLAG_CHOICE, offsetof(Options, language), "english|neutral", "english",
     .help = "How jsonl and m2 cut and type edits; neutral suits any language"},
    {"--beam", FLAG_INT, offsetof(Options, beam), "K", .min = 1, .max = GEC_MAX_BEAM,
     .help = "Hypotheses kept per sentence (default: the model's)"},
    {"--batch", FLAG_INT, offsetof(Options, batch), "N", .min = 1, .max = 1e6,
     .help = "The most sentences decoded together (default: as memory allows)"},
    GEC_MODEL_FLAGS(Options),
    {0},
};

typedef struct {
    size_t count, first_line;
} Tally;

typedef struct {
    const char *path;
    GecLineReader *reader;
    GecPredictor *predictor;
    GecSearch search;
    GecOutput output;
    GecArena *window, *scratch;
    size_t n_lines;
    Tally split, abandoned;
} Job;

typedef GEC_LIST(GecLine) Window;

static bool is_model(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".h5") == 0;
}

static bool parse_lambda(const char *text, GecLambdas swept, double *lambda, GecError *err)
{
    char *end;
    *lambda = strtod(text, &end);
    if (strcasecmp(text, "precision") == 0)
        *lambda = swept.precision;
    else if (strcasecmp(text, "balance") == 0)
        *lambda = swept.balance;
    else if (strcasecmp(text, "recall") == 0)
        *lambda = swept.recall;
    else if (*end || !(*lambda > 0 && *lambda <= MAX_LAMBDA))
        return gec_fail_usage(
            err, "--lambda takes precision, balance, recall or a number above 0 and up to %d, not '%s'",
            MAX_LAMBDA, text);
    return true;
}

static bool choose_lambda(const char *text, const GecCorrector *model, const char *path, double *lambda,
                          GecError *err)
{
    if (!model->is_swept && (strcasecmp(text, "precision") == 0 || strcasecmp(text, "recall") == 0))
        return gec_fail(err,
                        "%s has no '%s' setting yet; give --lambda a number, or run: gectrain sweep %s "
                        "--gold DEV.m2 --save",
                        path, text, path);
    return parse_lambda(text, model->lambdas, lambda, err);
}

// At the end of the input the window is empty.
static bool read_window(Job *job, Window *window, GecError *err)
{
    gec_arena_reset(job->window);
    *window = (Window){0};
    for (size_t size_bytes = 0; window->count < WINDOW_LINES && size_bytes < WINDOW_BYTES;) {
        GecLine line;
        if (!gec_line_reader_next(job->reader, &line, err))
            return false;
        if (!line.text)
            break;
        GecLine *kept = GEC_PUSH(job->window, window, err);
        if (!kept || !(line.text = gec_arena_strndup(job->window, line.text, line.length, err)))
            return false;
        *kept = line;
        size_bytes += line.length;
        if (gec_line_reader_would_wait(job->reader))
            break;
    }
    return true;
}

static void tally(Tally *tally, bool applies, size_t line)
{
    if (applies && !tally->count++)
        tally->first_line = line;
}

static bool correct_window(Job *job, Window window, GecProgress *progress, GecError *err)
{
    const char **texts = GEC_NEW(job->window, const char *, window.count, err);
    if (!texts)
        return false;
    for (size_t i = 0; i < window.count; i++)
        texts[i] = window.items[i].text;
    const GecCorrections *corrections =
        gec_correct_lines(job->predictor, &job->search, texts, window.count, job->window, err);
    if (!corrections)
        return false;

    gec_progress_clear(progress);
    for (size_t i = 0; i < window.count; i++) {
        const GecLine *line = &window.items[i];
        gec_arena_reset(job->scratch);
        if (!gec_output_write(&job->output, line, &corrections[i], job->scratch, err))
            return gec_fail_within(err, "%s:%zu", gec_input_name(job->path), line->number);
        tally(&job->split, corrections[i].items->n_parts > 0, line->number);
        tally(&job->abandoned, corrections[i].was_abandoned, line->number);
    }
    job->n_lines += window.count;
    return fflush(stdout) == 0 || gec_fail(err, "cannot write to standard output: %s", strerror(errno));
}

static void report(const Job *job, Tally tally, const char *what)
{
    if (tally.count)
        fprintf(stderr, "gectrain: %zu of %zu lines %s; the first is %s:%zu\n", tally.count, job->n_lines,
                what, gec_input_name(job->path), tally.first_line);
}

static bool correct_stream(Job *job, GecError *err)
{
    // On a terminal the corrections themselves show how far the work is.
    GecProgress *progress = isatty(STDOUT_FILENO) ? NULL : gec_progress_start("correct", "lines", 0);
    Window window;
    bool ok;
    while ((ok = read_window(job, &window, err)) && window.count &&
           (ok = correct_window(job, window, progress, err)))
        gec_progress_update(progress, (double)job->n_lines, NULL);
    gec_progress_end(progress);
    report(job, job->split, "were too long for the model, and were corrected in parts");
    report(job, job->abandoned,
           "were left uncorrected, wholly or partly, since decoding did not end within its length cap");
    return ok;
}

static bool correct_with(Job *job, const Options *options, const GecModels *models, double lambda,
                         GecError *err)
{
    job->predictor = models->predictor;
    job->search = (GecSearch){models->members[0]->decode, &lambda, 1, .batch = options->batch,
                              .wants_word_log_probs = options->format == GEC_FORMAT_JSONL};
    if (options->beam)
        job->search.decode.beam = options->beam;
    if (options->format == GEC_FORMAT_NBEST)
        job->search.n_best = job->search.decode.beam;

    // Only types need the English word lists.
    bool shows_types = options->format == GEC_FORMAT_JSONL || options->format == GEC_FORMAT_M2;
    GecAnnotator *annotator = gec_annotator_open(shows_types ? options->language : GEC_LANGUAGE_NEUTRAL, err);
    const char *no_colour = getenv("NO_COLOR");
    job->output =
        (GecOutput){stdout, options->format, annotator, isatty(STDOUT_FILENO) && !(no_colour && *no_colour)};
    bool ok = annotator && (job->window = gec_arena_new(err)) && (job->scratch = gec_arena_new(err)) &&
              correct_stream(job, err);
    gec_arena_free(job->scratch);
    gec_arena_free(job->window);
    gec_annotator_close(annotator);
    return ok;
}

static bool run(const void *parsed, GecArgList operands, GecArena *arena, GecError *err)
{
    (void)arena;
    const Options *options = parsed;
    if (!options->tokenized)
        return gec_fail_usage(
            err, "the input must be tokenised, a sentence a line, and --tokenized must be given");
    double lambda;
    if (!parse_lambda(options->lambda, (GecLambdas){0}, &lambda, err)) // a typo need not wait for the models
        return false;

    Job job = {.path = "-"};
    if (operands.count > 1 && !is_model(operands.items[operands.count - 1]))
        job.path = operands.items[--operands.count];
    GecDevice *device = NULL;
    GecModels models = {0};
    bool ok = (job.reader = gec_line_reader_open(job.path, err)) &&
              (device = gec_open_flagged_device(options->device, options->threads, err)) &&
              gec_models_load(&models, operands.items, operands.count, device, err) &&
              choose_lambda(options->lambda, models.members[0], operands.items[0], &lambda, err) &&
              correct_with(&job, options, &models, lambda, err);
    gec_models_free(&models);
    gec_device_close(device);
    gec_line_reader_close(job.reader);
    return ok;
}

const GecCommand gec_command_correct = {
    .name = "correct",
    .operands = "MODEL... [FILE]",
    .summary = "Corrects text, line by line",
    .details = "Reads FILE, or else standard input. Several .h5 models are an ensemble, which takes its\n"
               "settings from the first.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
