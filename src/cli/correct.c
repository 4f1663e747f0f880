#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/progress.h"
#include "cli/commands.h"
#include "cli/proofreading.h"
#include "io/store.h"
#include "proofread/formats.h"

typedef struct {
    GecProofreadingFlags shared;
    const char *output;
    int batch, format;
    bool tokenized;
} Options;

static const GecOption FLAGS[] = {
    {"--format", offsetof(Options, format), OPTION_CHOICE, "text",
     "Corrected text, edits as JSON, a word diff, M2, or the beam's hypotheses as JSON",
     .value = GEC_RESULT_CHOICES},
    {"--output", offsetof(Options, output), OPTION_TEXT, NULL,
     "Writes to this file, once all is done (default: standard output)", .value = "FILE"},
    {"--tokenized", offsetof(Options, tokenized), OPTION_BOOL,
     .help = "The input is a sentence a line, with spaces between its tokens"},
    {"--batch", offsetof(Options, batch), OPTION_INT, NULL,
     "The most sentences decoded together (default: as memory allows)", .value = "N", .min = 1, .max = 1e6},
    GEC_PROOFREADING_FLAGS,
    {0},
};

typedef struct {
    const Options *options;
    const char *path;
    GecLineReader *reader;
    GectrainModel *model;
    GecDocument document;
    GecOutput output;
    GecProgress *progress;
    GecProofreadingNotes notes;
} Job;

static bool print_batch(void *state, GecLineBatch batch, const GecLineResult *results, GecArena *scratch,
                        GecError *err)
{
    Job *job = state;
    gec_progress_clear(job->progress);
    for (size_t i = 0; i < batch.count; i++) {
        if (!gec_output_write(&job->output, &batch.items[i], &results[i], scratch, err))
            return false;
        gec_proofreading_note(&job->notes, &batch.items[i], &results[i]);
    }
    if (fflush(job->output.stream) != 0)
        return gec_fail(err, "cannot write to %s: %s",
                        job->output.stream == stdout ? "standard output" : job->options->output,
                        strerror(errno));
    gec_progress_update(job->progress, (double)job->notes.n_lines, NULL);
    return true;
}

static bool correct_into(FILE *stream, const void *context, GecError *err)
{
    Job *job = (Job *)context;
    const char *no_colour = getenv("NO_COLOR"), *name = gec_input_name(job->path);
    bool is_terminal = isatty(fileno(stream));
    job->output = (GecOutput){stream, job->options->format, is_terminal && !(no_colour && *no_colour)};
    // On a terminal the corrections themselves show how far the work is.
    job->progress = is_terminal ? NULL : gec_progress_on_terminal("correct", "lines");
    bool ok = gec_proofread_all(&job->document, gec_lines_of_reader(job->reader), name,
                                (GecResultSink){job, print_batch}, err);
    gec_progress_end(job->progress);
    gec_proofreading_report(&job->notes, &job->document, name);
    return ok;
}

static bool correct(Job *job, GecError *err)
{
    const Options *options = job->options;
    GecCorrectorSettings *settings = &job->document.proofreader.settings;
    settings->batch = options->batch;
    settings->wants_confidence = options->format == GEC_RESULT_JSONL;
    int beam = settings->beam ? settings->beam : job->model->models.members[0]->decode.beam;
    settings->n_best = options->format == GEC_RESULT_NBEST ? beam : 1;
    job->document.is_tokenized = options->tokenized;
    job->document.wants_tokens = options->format == GEC_RESULT_M2;
    signal(SIGPIPE, SIG_DFL); // a closed pipe ends the work quietly, whatever the parent has set
    bool has_file = options->output && strcmp(options->output, "-") != 0;
    return has_file ? gec_file_write(options->output, correct_into, job, err)
                    : correct_into(stdout, job, err);
}

static bool check_operands(const Options *options, GecTextList models, const char *path, GecError *err)
{
    for (size_t i = 1; i < models.count; i++)
        if (gec_file_exists(models.items[i]) && !gec_names_model(models.items[i]))
            return gec_fail_usage(err,
                                  "%s is no model, and correct takes one text; for several, use: gectrain "
                                  "check MODEL PATH... [--fix]",
                                  models.items[i]);
    if (options->tokenized && options->shared.markup > 1 + GEC_MARKUP_TEXT)
        return gec_fail_usage(err, "--tokenized text has no --markup");
    if (options->output && gec_file_is_store(options->output))
        return gec_fail(err, "%s is a model, which text will not replace; choose another --output",
                        options->output);
    return !options->output || gec_check_output_is_not_input(path, options->output, err) ||
           gec_fail(err, "%s is the input too; to rewrite a file, use: gectrain check MODEL FILE --fix",
                    options->output);
}

static bool run(const void *parsed, GecTextList operands, GecArena *arena, GecError *err)
{
    const Options *options = parsed;
    Job job = {options, .path = "-"};
    if (operands.count > 1 && !gec_names_model(operands.items[operands.count - 1]))
        job.path = operands.items[--operands.count];
    GecProofreading proofreading;
    bool ok =
        check_operands(options, operands, job.path, err) &&
        gec_proofreading_read(&options->shared, arena, &proofreading, err) &&
        (job.reader = gec_line_reader_open_as(job.path, options->shared.encoding, err)) &&
        (job.model = gec_proofreading_open(&options->shared, operands, err)) &&
        gec_proofreading_begin(&proofreading, job.model, operands.items[0], job.path, &job.document, err) &&
        correct(&job, err);
    gec_document_end(&job.document);
    gectrain_close(job.model);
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
