#include "infer/models.h"

#include <stdlib.h>
#include <string.h>

bool gec_corrector_pack(GecCorrector *corrector, bool as_int8, GecError *err)
{
    return gec_weights_pack(gec_transformer_weights(corrector->transformer), as_int8, err) &&
           (!corrector->bert || gec_weights_pack(gec_bert_weights(corrector->bert), as_int8, err));
}

// An ensemble's digests are taken before any rounding to int8.
static bool load_members(GecModels *models, const GecModelsSpec *spec, GecDevice *device, GecDigest *digests,
                         GecError *err)
{
    for (size_t m = 0; m < spec->n_paths; m++) {
        GecCorrector *member =
            (spec->is_offline ? gec_corrector_open : gec_corrector_load)(spec->paths[m], device, err);
        if (!member)
            return false;
        models->members[models->n_members++] = member;
        if ((spec->n_paths > 1 && !gec_corrector_digest(member, &digests[m], err)) ||
            !gec_corrector_pack(member, spec->as_int8, err))
            return false;
    }
    return true;
}

static int by_hex(const void *left, const void *right)
{
    return strcmp(((const GecDigest *)left)->hex, ((const GecDigest *)right)->hex);
}

static bool name_ensemble(GecModels *models, GecDigest *digests, GecError *err)
{
    qsort(digests, models->n_members, sizeof *digests, by_hex);
    if (by_hex(digests, &digests[models->n_members - 1]) == 0)
        return true;
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    for (int m = 0; m < models->n_members; m++)
        gec_hasher_add_text(hasher, digests[m].hex);
    models->ensemble = gec_hasher_finish(hasher);
    return true;
}

static void find_picks(GecModels *models)
{
    for (int m = 0; m < models->n_members && !models->is_swept; m++) {
        const GecCorrector *member = models->members[m];
        bool is_alone = !*models->ensemble.hex;
        models->is_swept =
            is_alone ? member->is_swept : by_hex(&member->ensemble.members, &models->ensemble) == 0;
        models->has_other_picks |= member->is_swept || *member->ensemble.members.hex;
        if (models->is_swept)
            models->lambdas = is_alone ? member->lambdas : member->ensemble.lambdas;
    }
    models->has_other_picks &= !models->is_swept;
}

bool gec_models_open(GecModels *models, const GecModelsSpec *spec, GecDevice *device, GecError *err)
{
    *models = (GecModels){.members = calloc(spec->n_paths, sizeof *models->members), .lambdas = {1, 1, 1}};
    GecDigest *digests = calloc(spec->n_paths, sizeof *digests);
    bool ok = ((models->members && digests) || gec_fail(err, "out of memory")) &&
              load_members(models, spec, device, digests, err) && name_ensemble(models, digests, err);
    free(digests);
    if (!ok)
        return false;
    find_picks(models);
    models->predictor =
        gec_predictor_new((const GecCorrector *const *)models->members, models->n_members, err);
    return models->predictor;
}

static void note_picks(GecCorrector *first, GecDigest ensemble, GecLambdas lambdas)
{
    if (*ensemble.hex) {
        first->ensemble = (GecEnsemblePicks){ensemble, lambdas};
        return;
    }
    first->lambdas = lambdas;
    first->is_swept = true;
}

bool gec_model_file_amend(const char *path, GecDecodeSettings decode, const GecLambdas *picks,
                          GecDigest ensemble, GecDevice *device, GecError *err)
{
    GecCorrector *corrector = gec_corrector_open(path, device, err);
    if (!corrector)
        return false;
    corrector->decode = decode;
    if (picks)
        note_picks(corrector, ensemble, *picks);
    bool ok = gec_corrector_save(corrector, path, err);
    gec_corrector_free(corrector);
    return ok;
}

void gec_models_free(GecModels *models)
{
    gec_predictor_free(models->predictor);
    for (int m = 0; m < models->n_members; m++)
        gec_corrector_free(models->members[m]);
    free(models->members);
}
