#include "api/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backend/device.h"
#include "base/choice.h"
#include "base/progress.h"

// The batch grows for as long as it is answered this soon, so that a slow model shows progress too.
enum { FIRST_BATCH_BYTES = 1 << 13, BATCH_SECONDS = 5 };

GectrainModel *gec_library_open(const char *const *paths, size_t n_paths, GectrainSettings settings,
                                GecModelInput reads, bool may_download, GecError *err)
{
    GectrainModel *model = malloc(sizeof *model);
    if (!model) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    *model = (GectrainModel){.lock = PTHREAD_MUTEX_INITIALIZER};
    GecEnsembleSpec spec = {paths, n_paths, .language = settings.language, .reads = reads,
                            .is_offline = !may_download};
    const char *device =
        gec_device_choice(settings.device ? settings.device : "auto", settings.int8 || settings.exact);
    if ((n_paths || gec_fail(err, "no model was named")) &&
        (settings.threads >= 0 || gec_fail(err, "threads cannot be negative")) &&
        gec_arithmetic_choose(settings.int8, settings.exact, &spec.arithmetic, err) &&
        (model->device = gec_device_open(device, settings.threads, err)) &&
        gec_ensemble_open(&model->models, &spec, model->device, err)) {
        model->balance = gec_policy_point(&model->models.corrector->policy, GEC_BALANCE);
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
    pthread_mutex_destroy(&model->lock);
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

bool gec_proofreader_begin(GecProofreader *proofreader, const GectrainModel *model,
                           const GectrainOptions *options, GecError *err)
{
    *proofreader = (GecProofreader){
        .settings = {{options->lambda ? &options->lambda : &model->balance.lambda, 1},
                     options->min_confidence ? options->min_confidence : model->balance.min_confidence,
                     .beam = options->beam,
                     .wants_confidence = true},
        .parser = {model->models.corrector, .is_tokenized = options->tokenized,
                   .edits_all = options->edit_all}};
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

void gec_proofreader_end(GecProofreader *proofreader)
{
    gec_keep_list_free(proofreader->parser.keep_list);
}

static const GecLineResult *proofread_batch(GectrainModel *model, GecProofreader *proofreader,
                                            GecLineBatch batch, GecArena *arena, GecError *err)
{
    const char **texts = GEC_NEW(arena, const char *, batch.count, err);
    if (!texts)
        return NULL;
    for (size_t i = 0; i < batch.count; i++)
        texts[i] = batch.items[i].text;
    pthread_mutex_lock(&model->lock);
    const GecLineResult *results = gec_proofread(proofreader, texts, batch.count, arena, err);
    pthread_mutex_unlock(&model->lock);
    return results;
}

bool gec_proofread_all(GectrainModel *model, GecProofreader *proofreader, GecLineSource source,
                       const char *name, GecResultSink sink, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    bool ok = arena;
    GecLineBatch batch;
    size_t batch_bytes = FIRST_BATCH_BYTES;
    while (ok && (ok = gec_line_batch_read(source, batch_bytes, arena, &batch, err)) && batch.count) {
        double start = gec_clock_seconds();
        const GecLineResult *results = proofread_batch(model, proofreader, batch, arena, err);
        if (gec_clock_seconds() - start < BATCH_SECONDS)
            batch_bytes = GEC_MIN(2 * batch_bytes, (size_t)GEC_BATCH_BYTES);
        ok = results ? sink.take(sink.state, batch, results, arena, err)
                     : gec_fail_within(err, "%s, from line %zu", name, batch.items->number);
        gec_arena_reset(arena);
    }
    gec_arena_free(arena);
    return ok;
}
