#include "api/model.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backend/device.h"
#include "base/choice.h"
#include "base/progress.h"

// The batch grows for as long as it is answered this soon, so that a slow model shows progress too.
enum { FIRST_BATCH_BYTES = 1 << 13, BATCH_SECONDS = 5 };

// A line that may go on in the next one is answered by itself once a pipe has been silent for so long.
enum { PAUSE_MILLISECONDS = 200 };

// With a base model, such a batch takes about a second.
enum { CPU_BATCH_TOKENS = 1 << 10, GPU_BATCH_TOKENS = 1 << 15 };
enum { CACHE_BYTES = 16 << 20 };

GectrainModel *gec_library_open(const char *const *paths, size_t n_paths, GectrainSettings settings,
                                GecModelInput input, bool may_download, GecError *err)
{
    GectrainModel *model = calloc(1, sizeof *model);
    if (!model) {
        gec_error_set(err, "out of memory");
        return NULL;
    }

    GecEnsembleSpec spec = {paths, n_paths, .language = settings.language, .input = input,
                            .is_offline = !may_download};
    const char *device =
        gec_device_choice(settings.device ? settings.device : "auto", settings.int8 || settings.exact);
    if ((n_paths || gec_fail(err, "no model was named")) &&
        (settings.threads >= 0 || gec_fail(err, "threads cannot be negative")) &&
        gec_arithmetic_choose(settings.int8, settings.exact, &spec.arithmetic, err) &&
        (model->device = gec_device_open(device, settings.threads, err)) &&
        gec_ensemble_open(&model->models, &spec, model->device, err)) {
        model->balance = gec_policy_point(&model->models.corrector->policy, GEC_BALANCE);
        model->queue = gec_queue(model->models.corrector,
                                 model->device->is_gpu ? GPU_BATCH_TOKENS : CPU_BATCH_TOKENS, CACHE_BYTES);
        return model;
    }
    gectrain_close(model);
    return NULL;
}

void gectrain_close(GectrainModel *model)
{
    if (!model)
        return;
    gec_ensemble_close(&model->models);
    gec_device_close(model->device);
    gec_queue_free(&model->queue);
    free(model);
}

static GecOperatingPoint point_named(const GectrainModel *model, const char *name)
{
    int setting = gec_choice_index(GEC_SETTING_CHOICES, name);
    return setting < 0 ? (GecOperatingPoint){NAN, NAN}
                       : gec_policy_point(&model->models.corrector->policy, setting);
}

double gectrain_lambda(const GectrainModel *model, const char *name)
{
    return point_named(model, name).lambda;
}

double gectrain_min_confidence(const GectrainModel *model, const char *name)
{
    double floor = point_named(model, name).min_confidence;
    return floor == 0 ? GECTRAIN_NO_FLOOR : floor;
}

bool gec_document_begin(GecDocument *document, GectrainModel *model, const GectrainOptions *options,
                        GecError *err)
{
    *document = (GecDocument){.is_tokenized = options->tokenized};
    GecProofreader *proofreader = &document->proofreader;
    *proofreader = (GecProofreader){
        .settings = {{options->lambda ? &options->lambda : &model->balance.lambda, 1},
                     options->min_confidence ? options->min_confidence : model->balance.min_confidence,
                     .beam = options->beam,
                     .wants_confidence = true},
        .parser = {&model->queue.base, .edits_all = options->edit_all}};
    if (!(options->lambda >= 0 && options->lambda <= GEC_MAX_LAMBDA))
        return gec_fail(err, "lambda must be above 0 and up to %d, not %g", GEC_MAX_LAMBDA, options->lambda);
    if (!(options->min_confidence >= 0 && options->min_confidence <= 1) &&
        options->min_confidence != GECTRAIN_NO_FLOOR)
        return gec_fail(err, "min_confidence must be from 0 to 1, not %g", options->min_confidence);
    if (options->beam < 0 || options->beam > GEC_MAX_BEAM)
        return gec_fail(err, "beam must be from 1 to %d, not %d", GEC_MAX_BEAM, options->beam);
    return (proofreader->parser.keep_list =
                gec_keep_list_new(options->keep_words, options->keep_patterns, err));
}

void gec_document_end(GecDocument *document)
{
    gec_keep_list_free(document->proofreader.parser.keep_list);
}

// The lines that are read, but not yet answered.
typedef struct {
    GecLineSource source;
    const char *name;
    GecArena *arena;
    GecLineBatch lines;
    size_t size_bytes;
    bool has_ended;
} Window;

static bool read_more(Window *window, size_t enough_bytes, GecError *err)
{
    GecLineBatch more;
    if (!gec_line_batch_read(window->source, enough_bytes, window->arena, &more, err) ||
        !gec_arena_reserve(window->arena, &window->lines.items, &window->lines.capacity,
                           window->lines.count + more.count, sizeof *more.items, err))
        return false;
    for (size_t i = 0; i < more.count; i++) {
        window->lines.items[window->lines.count++] = more.items[i];
        window->size_bytes += more.items[i].length + 1;
    }
    window->has_ended = !more.count;
    return true;
}

static bool read_all(Window *window, GecError *err)
{
    while (!window->has_ended) {
        if (!read_more(window, GEC_BATCH_BYTES, err))
            return false;
        if (window->size_bytes > GEC_MAX_DOCUMENT_BYTES)
            return gec_fail(err, "%s is larger than the limit of %d MiB for a document with markup; split it",
                            window->name, GEC_MAX_DOCUMENT_BYTES >> 20);
    }
    return true;
}

// Moves the lines from `first` on to a new arena, and frees the rest.
static bool keep_from(Window *window, size_t first, GecError *err)
{
    Window old = *window;
    *window = (Window){old.source, old.name, gec_arena_new(err), .has_ended = old.has_ended};
    bool ok = window->arena;
    for (size_t i = first; ok && i < old.lines.count; i++) {
        ok = gec_line_batch_add(&window->lines, old.lines.items[i], window->arena, err);
        window->size_bytes += old.lines.items[i].length + 1;
    }
    gec_arena_free(old.arena);
    return ok;
}

static bool answer(GecDocument *document, Window *window, bool are_last, GecResultSink sink, GecError *err)
{
    GecLineBatch done = window->lines;
    if (!done.count)
        return true;

    const GecLineResult *results =
        gec_proofread_document(document, window->lines, are_last, window->arena, &done.count, err);

    if (results)
        return sink.take(sink.state, done, results, window->arena, err) && keep_from(window, done.count, err);
    GecError cause = *err;
    return isdigit((unsigned char)*cause.message)
               ? gec_fail(err, "%s:%s", window->name, cause.message)
               : gec_fail_within(err, "%s, from line %zu", window->name, done.items->number);
}

bool gec_proofread_all(GecDocument *document, GecLineSource source, const char *name, GecResultSink sink,
                       GecError *err)
{
    Window window = {source, name, .arena = gec_arena_new(err)};
    bool ok = window.arena;
    for (size_t batch_bytes = FIRST_BATCH_BYTES; ok && !window.has_ended;) {
        bool has_paused =
            window.lines.count && source.would_wait && source.would_wait(source.state, PAUSE_MILLISECONDS);
        if (!has_paused)
            ok = gec_document_is_streamed(document)
                     ? read_more(&window, GEC_MAX(batch_bytes, window.size_bytes), err)
                     : read_all(&window, err);
        double start = gec_clock_seconds();
        ok = ok &&
             answer(document, &window,
                    has_paused || window.has_ended || window.size_bytes > GEC_MAX_DOCUMENT_BYTES, sink, err);
        if (gec_clock_seconds() - start < BATCH_SECONDS)
            batch_bytes = GEC_MIN(2 * batch_bytes, (size_t)GEC_BATCH_BYTES);
    }
    gec_arena_free(window.arena);
    return ok;
}

static bool check_text(const char *text, GecError *err)
{
    for (size_t number = 1; *text; number++) {
        size_t length = strcspn(text, "\n");
        if (length > INT32_MAX) // ICU's offsets
            return gec_fail(err, "line %zu is over the limit of 2 GiB", number);
        if (!gec_utf8_is_text(text, length))
            return gec_fail(err, "line %zu of the text is not UTF-8", number);
        text += length + (text[length] != 0);
    }
    return true;
}

typedef struct {
    GecTextEdits *found;
    GecArena *arena;
    size_t offset; // of the next line
} Collector;

static bool collect(void *state, GecLineBatch batch, const GecLineResult *results, GecArena *scratch,
                    GecError *err)
{
    (void)scratch;
    Collector *all = state;
    for (size_t i = 0; i < batch.count; i++) {
        GecEdits edits = results[i].items->edits;
        all->offset += strlen(batch.items[i].bom);
        for (const GecEdit *edit = edits.items; edit < edits.items + edits.count; edit++) {
            GecEdit *copy = GEC_PUSH(all->arena, &all->found->edits, err);
            if (!copy)
                return false;
            *copy = (GecEdit){.type = gec_arena_printf(all->arena, err, "%s", edit->type),
                              .confidence = edit->confidence,
                              .start = all->offset + edit->start,
                              .end = all->offset + edit->end,
                              .replacement = gec_arena_printf(all->arena, err, "%s", edit->replacement),
                              .continues = edit->continues};
            if (!copy->type || !copy->replacement)
                return false;
        }
        all->offset += batch.items[i].length + strlen(batch.items[i].ending);
        all->found->n_abandoned_lines += results[i].was_abandoned;
        all->found->n_foreign_sentences += results[i].n_foreign;
    }
    return true;
}

bool gec_proofread_text(GecDocument *document, const char *text, GecArena *arena, GecTextEdits *found,
                        GecError *err)
{
    *found = (GecTextEdits){0};
    return check_text(text, err) &&
           gec_proofread_all(document, gec_lines_of_text(&(GecUnreadText){text, 0}), "the text",
                             (GecResultSink){&(Collector){found, arena, 0}, collect}, err);
}
