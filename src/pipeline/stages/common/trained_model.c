#include "pipeline/stages/common/trained_model.h"

#include "pipeline/members.h"

bool gec_run_model_paths(const GecRun *run, GecTextList *paths, GecError *err)
{
    *paths = (GecTextList){0};
    for (size_t i = 0; i <= run->n_members; i++)
        if (!gec_text_list_add(paths,
                               gec_run_path(i ? &run->members[i - 1].run : run, GEC_MODEL_FILE, "", err),
                               run->env->arena, err))
            return false;
    return true;
}

bool gec_run_open_models_as(const GecRun *run, GecArithmetic arithmetic, GecEnsemble *models, GecError *err)
{
    GecTextList paths;
    *models = (GecEnsemble){0};
    if (!gec_run_model_paths(run, &paths, err) ||
        !gec_ensemble_open(models, &(GecEnsembleSpec){paths.items, paths.count, .arithmetic = arithmetic},
                           run->env->device, err))
        return false;
    models->members[0]->decode = gec_run_decode_settings(run, models->members[0]->decode);
    return true;
}

bool gec_run_open_models(const GecRun *run, GecEnsemble *models, GecError *err)
{
    GecArithmetic arithmetic = gec_run_tries_int8(run)              ? GEC_ARITHMETIC_STORED
                               : gec_run_fastest_decoding(run).int8 ? GEC_ARITHMETIC_INT8
                                                                    : GEC_ARITHMETIC_UNROUNDED;
    return gec_run_open_models_as(run, arithmetic, models, err);
}

bool gec_run_save_policy(const GecRun *run, const GecEnsemble *models, GecError *err)
{
    const char *path = gec_run_path(run, GEC_MODEL_FILE, "", err);
    return path && gec_model_file_amend(path, models->members[0]->decode, &models->corrector->policy,
                                        models->digest, run->env->device, err);
}

static bool decodes_alike(GecDecodeSettings a, GecDecodeSettings b)
{
    return a.beam == b.beam && a.apd_max_gram == b.apd_max_gram && a.length_penalty == b.length_penalty &&
           a.max_length_a == b.max_length_a && a.max_length_b == b.max_length_b && a.margin == b.margin &&
           a.shortlist == b.shortlist && a.int8 == b.int8;
}

bool gec_run_finish_model(const GecRun *run, GecDigest *digest, GecDecodeSettings *decode, GecError *err)
{
    const char *path = gec_run_path(run, GEC_MODEL_FILE, "", err);
    GecModel *model = path ? gec_model_file_open(path, run->env->device, err) : NULL;
    bool ok = model && gec_model_digest(model, digest, err);
    if (ok)
        *decode = gec_run_decode_settings(run, model->decode);
    if (ok && !decodes_alike(model->decode, *decode)) {
        model->decode = *decode;
        ok = gec_model_file_save(model, path, err);
    }
    gec_model_free(model);
    return ok;
}
