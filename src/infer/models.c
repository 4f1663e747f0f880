#include "infer/models.h"

#include <stdlib.h>
#include <string.h>

#include "base/choice.h"

bool gec_corrector_pack(GecCorrector *corrector, bool as_int8, GecError *err)
{
    return gec_weights_pack(gec_transformer_weights(corrector->transformer), as_int8, err) &&
           (!corrector->bert || gec_weights_pack(gec_bert_weights(corrector->bert), as_int8, err));
}

bool gec_arithmetic_choose(bool int8, bool exact, GecArithmetic *arithmetic, GecError *err)
{
    *arithmetic = int8 ? GEC_ARITHMETIC_INT8 : exact ? GEC_ARITHMETIC_EXACT : GEC_ARITHMETIC_STORED;
    return !(int8 && exact) || gec_fail_usage(err, "exact decoding is in fp32, so it excludes int8");
}

static bool widen(GecCorrector *corrector, GecError *err)
{
    return gec_weights_unpack(gec_transformer_weights(corrector->transformer), err) &&
           (!corrector->bert || gec_weights_unpack(gec_bert_weights(corrector->bert), err));
}

// An ensemble's digests are taken before any rounding to int8.
static bool load_members(GecModels *models, const GecModelsSpec *spec, GecDevice *device, GecDigest *digests,
                         GecError *err)
{
    if (spec->arithmetic == GEC_ARITHMETIC_EXACT && device->compute_type != GEC_F32)
        return gec_fail(err, "%s does not compute in fp32, as exact decoding does; use the CPU",
                        device->description);
    for (size_t m = 0; m < spec->n_paths; m++) {
        GecCorrector *member =
            (spec->is_offline ? gec_corrector_open : gec_corrector_load)(spec->paths[m], device, err);
        if (!member)
            return false;
        models->members[models->n_members++] = member;
        models->is_int8 = spec->arithmetic == GEC_ARITHMETIC_STORED
                              ? models->members[0]->decode.int8 && device->optional.pack_int8
                              : spec->arithmetic == GEC_ARITHMETIC_INT8;
        if ((spec->n_paths > 1 && !gec_corrector_digest(member, &digests[m], err)) ||
            (spec->arithmetic == GEC_ARITHMETIC_EXACT && !widen(member, err)) ||
            !gec_corrector_pack(member, models->is_int8, err))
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

static bool is_tuned(const GecEditPolicy *policy)
{
    return policy->is_swept || policy->calibration.n_edits;
}

static void find_policy(GecModels *models)
{
    for (int m = 0; m < models->n_members && !is_tuned(&models->policy); m++) {
        const GecCorrector *member = models->members[m];
        if (!*models->ensemble.hex)
            models->policy = member->policy;
        else if (by_hex(&member->ensemble.members, &models->ensemble) == 0)
            models->policy = member->ensemble.policy;
        models->has_other_picks |= member->policy.is_swept || member->ensemble.policy.is_swept;
    }
    models->has_other_picks &= !models->policy.is_swept;
}

// A calibration knows only the types of the model's own language, so another can but hide their categories.
static bool open_annotator(GecModels *models, const char *name, GecError *err)
{
    GecTextStyle style = models->predictor->style;
    int own = style.is_not_english ? GEC_LANGUAGE_NEUTRAL : GEC_LANGUAGE_ENGLISH;
    int language = name ? gec_choice_index("english|neutral", name) : own;
    if (language < 0)
        return gec_fail(err, "unknown language '%s'; choose english or neutral", name);
    if (models->policy.calibration.n_edits) {
        models->hides_categories = language == GEC_LANGUAGE_NEUTRAL;
        language = own;
    }
    return (models->annotator =
                gec_annotator_open(style.by_character ? GEC_LANGUAGE_CHARACTERS : language, err));
}

static bool open_detector(GecModels *models, GecDevice *device, GecError *err)
{
    for (int m = 0; m < models->n_members; m++) {
        const GecCorrector *member = models->members[m];
        if (member->bert && gec_bert_head(member->bert) == GEC_BERT_GED_HEAD) {
            models->detector = (GecWordReader){member->bert, member->wordpiece, gec_tape_new(device, err)};
            return models->detector.tape;
        }
    }
    return true;
}

bool gec_models_open(GecModels *models, const GecModelsSpec *spec, GecDevice *device, GecError *err)
{
    *models = (GecModels){.members = calloc(spec->n_paths, sizeof *models->members)};
    GecDigest *digests = calloc(spec->n_paths, sizeof *digests);
    bool ok = ((models->members && digests) || gec_fail(err, "out of memory")) &&
              load_members(models, spec, device, digests, err) && name_ensemble(models, digests, err);
    free(digests);
    if (!ok)
        return false;
    find_policy(models);
    models->predictor =
        gec_predictor_new((const GecCorrector *const *)models->members, models->n_members, err);
    return models->predictor && open_annotator(models, spec->language, err) &&
           open_detector(models, device, err);
}

GecProofreader gec_models_proofreader(const GecModels *models)
{
    bool is_calibrated = models->policy.calibration.n_edits;
    return (GecProofreader){.reader.predictor = models->predictor,
                            .search = {.decode = models->members[0]->decode, .wants_word_log_probs = true},
                            .annotator = models->annotator,
                            .calibration = is_calibrated ? &models->policy.calibration : NULL,
                            .detector = is_calibrated && models->detector.bert ? &models->detector : NULL,
                            .hides_categories = models->hides_categories};
}

bool gec_model_file_amend(const char *path, GecDecodeSettings decode, const GecEditPolicy *policy,
                          GecDigest ensemble, GecDevice *device, GecError *err)
{
    GecCorrector *corrector = gec_corrector_open(path, device, err);
    if (!corrector)
        return false;
    corrector->decode = decode;
    if (policy && *ensemble.hex)
        corrector->ensemble = (GecEnsemblePolicy){ensemble, *policy};
    else if (policy)
        corrector->policy = *policy;
    bool ok = gec_corrector_save(corrector, path, err);
    gec_corrector_free(corrector);
    return ok;
}

void gec_models_free(GecModels *models)
{
    gec_predictor_free(models->predictor);
    gec_annotator_close(models->annotator);
    gec_tape_free(models->detector.tape);
    for (int m = 0; m < models->n_members; m++)
        gec_corrector_free(models->members[m]);
    free(models->members);
}
