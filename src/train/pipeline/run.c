#include "train/pipeline/run.h"

#include <math.h>

#include "score/testset.h"
#include "train/pipeline/ensemble.h"

GecScorerOptions gec_run_scoring(const GecM2 *gold, GecConfigMetric metric)
{
    return (GecScorerOptions){.metric = (GecEditMetric)metric, .language = gec_language_of_text(gold, false)};
}

bool gec_run_set_digest(GecRun *run, const char *key, GecDigest digest, GecError *err)
{
    return json_object_set_new(run->settings, key, json_pack("{ss}", "sha256", digest.hex)) == 0 ||
           gec_fail(err, "out of memory");
}

const char *gec_run_path(const GecRun *run, const char *name, const char *suffix, GecError *err)
{
    return gec_arena_printf(run->arena, err, "%s/%s%s", run->config->run.dir, name, suffix);
}

uint64_t gec_run_key(const GecRun *run, const char *stage, GecDraw draw)
{
    uint64_t key = gec_random_key(run->config->run.seed, draw);
    for (const char *letter = stage; *letter; letter++)
        key = gec_random_key(key, (uint8_t)*letter);
    return key;
}

bool gec_run_train(GecRun *run, GecTask *task, GecLoopSettings settings, GecLoopState *state, GecError *err)
{
    double updates_per_epoch = ceil((double)task->n_train_batches / settings.batches_per_update);
    settings.schedule.warmup =
        gec_fitted_warmup(settings.schedule.warmup, settings.max_epochs * updates_per_epoch);
    settings.checkpoint_seconds = 60 * run->config->run.checkpoint_minutes;
    settings.trainer.ranks = run->ranks;
    settings.trainer.seed = gec_run_key(run, settings.stage, GEC_DRAW_DROPOUT);
    if (!(settings.log_path = gec_run_path(run, "log", ".jsonl", err)) ||
        !(settings.checkpoint_path = gec_run_path(run, settings.stage, ".checkpoint.h5", err)) ||
        !(settings.snapshot_stem = gec_run_path(run, settings.stage, "", err)) ||
        !gec_train_loop(task, &settings, state, err))
        return false;
    run->resumed_seconds = state->earlier_seconds;
    return true;
}

GecDecodeSettings gec_run_decode_settings(const GecRun *run)
{
    const GecDecodeSection *decode = &run->config->decode;
    return (GecDecodeSettings){.beam = decode->beam,
                               .apd_max_gram = decode->apd_max_gram,
                               .length_penalty = decode->length_penalty,
                               .max_length_a = decode->max_length_a,
                               .max_length_b = decode->max_length_b,
                               .int8 = gec_run_decodes_in_int8(run)};
}

bool gec_run_decodes_in_int8(const GecRun *run)
{
    return run->config->decode.int8 && !run->device->is_gpu;
}

static bool amend_model(const GecRun *run, const GecEditPolicy *policy, GecError *err)
{
    const char *path = gec_run_path(run, GEC_MODEL_FILE, "", err);
    return path && gec_model_file_amend(path, gec_run_decode_settings(run), policy, run->models.ensemble,
                                        run->device, err);
}

bool gec_run_weights_digest(const GecRun *run, GecDigest *digest, GecError *err)
{
    const char *path = gec_run_path(run, GEC_MODEL_FILE, "", err);
    GecCorrector *corrector = path ? gec_corrector_open(path, run->device, err) : NULL;
    bool ok = corrector && gec_corrector_digest(corrector, digest, err);
    gec_corrector_free(corrector);
    return ok;
}

static bool decodes_alike(GecDecodeSettings a, GecDecodeSettings b)
{
    return a.beam == b.beam && a.apd_max_gram == b.apd_max_gram && a.length_penalty == b.length_penalty &&
           a.max_length_a == b.max_length_a && a.max_length_b == b.max_length_b && a.int8 == b.int8;
}

const char **gec_run_model_paths(const GecRun *run, size_t *n_paths, GecError *err)
{
    *n_paths = 1 + run->n_members;
    const char **paths = GEC_NEW(run->arena, const char *, *n_paths, err);
    for (size_t i = 0; paths && i < *n_paths; i++)
        if (!(paths[i] = gec_run_path(i ? &run->members[i - 1].run : run, GEC_MODEL_FILE, "", err)))
            return NULL;
    return paths;
}

bool gec_run_save_policy(const GecRun *run, GecError *err)
{
    return amend_model(run, &run->models.policy, err);
}

bool gec_run_proofreader(GecRun *run, GecProofreader *proofreader, GecError *err)
{
    if (!gec_run_models(run, err))
        return false;
    *proofreader = gec_models_proofreader(&run->models);
    proofreader->reader.is_tokenized = true;
    proofreader->search.batch = run->config->decode.batch;
    return true;
}

const GecModels *gec_run_models(GecRun *run, GecError *err)
{
    if (run->models.predictor)
        return &run->models;
    GecModelsSpec spec = {.arithmetic = gec_run_decodes_in_int8(run) ? GEC_ARITHMETIC_INT8
                                        : run->device->is_gpu        ? GEC_ARITHMETIC_STORED
                                                                     : GEC_ARITHMETIC_EXACT};
    if (!(spec.paths = gec_run_model_paths(run, &spec.n_paths, err)) ||
        !gec_models_open(&run->models, &spec, run->device, err))
        return NULL;
    GecCorrector *first = run->models.members[0];
    if (decodes_alike(first->decode, gec_run_decode_settings(run)))
        return &run->models;
    first->decode = gec_run_decode_settings(run);
    return amend_model(run, NULL, err) ? &run->models : NULL;
}
