#include "api/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backend/device.h"
#include "base/choice.h"

// The window grows for as long as it is answered this soon, so that a slow model shows progress too.
enum { FIRST_WINDOW_BYTES = 1 << 13, WINDOW_SECONDS = 5 };

GectrainModel *gec_model_open(const char *const *paths, size_t n_paths, GectrainSettings settings,
                              bool may_download, GecError *err)
{
    GectrainModel *model = malloc(sizeof *model);
    if (!model) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    *model = (GectrainModel){.turn = PTHREAD_MUTEX_INITIALIZER};
    GecModelsSpec spec = {paths, n_paths, .language = settings.language, .is_offline = !may_download};
    const char *device =
        gec_device_choice(settings.device ? settings.device : "auto", settings.int8 || settings.exact);
    if ((n_paths || gec_fail(err, "no model was named")) &&
        (settings.threads >= 0 || gec_fail(err, "threads cannot be negative")) &&
        gec_arithmetic_choose(settings.int8, settings.exact, &spec.arithmetic, err) &&
        (model->device = gec_device_open(device, settings.threads, err)) &&
        gec_models_open(&model->models, &spec, model->device, err)) {
        model->balance = gec_policy_point(&model->models.policy, GEC_BALANCE);
        return model;
    }
    gectrain_close(model);
    return NULL;
}

void gectrain_close(GectrainModel *model)
{
    if (!model)
        return;
    gec_models_free(&model->models);
    gec_device_close(model->device);
    pthread_mutex_destroy(&model->turn);
    free(model);
}

static GecOperatingPoint point_named(const GectrainModel *model, const char *name)
{
    int setting = gec_choice_index(GEC_SETTING_CHOICES, name);
    return setting < 0 ? (GecOperatingPoint){NAN, NAN} : gec_policy_point(&model->models.policy, setting);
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
    *proofreader = gec_models_proofreader(&model->models);
    proofreader->reader.is_tokenized = options->tokenized;
    proofreader->reader.edits_all = options->edit_all;
    proofreader->search.lambdas = options->lambda ? &options->lambda : &model->balance.lambda;
    proofreader->search.n_lambdas = 1;
    proofreader->min_confidence =
        options->min_confidence ? options->min_confidence : model->balance.min_confidence;
    if (!(options->lambda >= 0 && options->lambda <= GEC_MAX_LAMBDA))
        return gec_fail(err, "lambda must be above 0 and up to %d, not %g", GEC_MAX_LAMBDA, options->lambda);
    if (!(options->min_confidence >= 0 && options->min_confidence <= 1) &&
        options->min_confidence != GECTRAIN_NO_FLOOR)
        return gec_fail(err, "min_confidence must be from 0 to 1, not %g", options->min_confidence);
    if (options->beam < 0 || options->beam > GEC_MAX_BEAM)
        return gec_fail(err, "beam must be from 1 to %d, not %d", GEC_MAX_BEAM, options->beam);
    if (options->beam)
        proofreader->search.decode.beam = options->beam;
    return (proofreader->reader.keep_list =
                gec_keep_list_new(options->keep_words, options->keep_patterns, err));
}

void gec_proofreader_end(GecProofreader *proofreader)
{
    gec_keep_list_free(proofreader->reader.keep_list);
}

static const GecProof *take_turn(GectrainModel *model, GecProofreader *proofreader, GecWindow window,
                                 GecArena *arena, GecError *err)
{
    const char **texts = GEC_NEW(arena, const char *, window.count, err);
    if (!texts)
        return NULL;
    for (size_t i = 0; i < window.count; i++)
        texts[i] = window.items[i].text;
    pthread_mutex_lock(&model->turn);
    const GecProof *proofs = gec_proofread(proofreader, texts, window.count, arena, err);
    pthread_mutex_unlock(&model->turn);
    return proofs;
}

bool gec_proofread_all(GectrainModel *model, GecProofreader *proofreader, GecLineSource source,
                       const char *name, GecProofSink sink, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    bool ok = arena;
    GecWindow window;
    size_t window_bytes = FIRST_WINDOW_BYTES;
    while (ok && (ok = gec_window_read(source, window_bytes, arena, &window, err)) && window.count) {
        double start = gec_clock_seconds();
        const GecProof *proofs = take_turn(model, proofreader, window, arena, err);
        if (gec_clock_seconds() - start < WINDOW_SECONDS)
            window_bytes = GEC_MIN(2 * window_bytes, (size_t)GEC_WINDOW_BYTES);
        ok = proofs ? sink.take(sink.state, window, proofs, arena, err)
                    : gec_fail_within(err, "%s, from line %zu", name, window.items->number);
        gec_arena_reset(arena);
    }
    gec_arena_free(arena);
    return ok;
}
