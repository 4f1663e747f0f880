#include "infer/ensemble.h"

#include <stdlib.h>
#include <string.h>

#include "base/choice.h"

static void stop_pruning(GecModel *model)
{
    model->decode.margin = 0;
    for (int m = 0; m < model->n_members; m++)
        model->members[m]->decode.margin = 0;
}

// An ensemble's digests are taken before any rounding to int8.
static bool load_members(GecEnsemble *ensemble, const GecEnsembleSpec *spec, GecDevice *device,
                         GecDigest *digests, GecError *err)
{
    bool is_exact = spec->arithmetic == GEC_ARITHMETIC_EXACT;
    if (is_exact && device->compute_type != GEC_F32)
        return gec_fail(err, "%s does not compute in fp32, as exact decoding does; use the CPU",
                        device->description);
    GecArithmetic as_read = spec->n_paths > 1 ? GEC_ARITHMETIC_UNROUNDED : spec->arithmetic;
    for (size_t m = 0; m < spec->n_paths; m++) {
        GecModel *member = gec_model_file_read(spec->paths[m], !spec->is_offline, as_read, device, err);
        if (!member)
            return false;
        ensemble->members[ensemble->n_members++] = member;
        if (!gec_model_set_input(member, spec->input, err))
            return gec_fail_within(err, "%s", spec->paths[m]);
        if (is_exact)
            stop_pruning(member);
        ensemble->is_int8 = gec_takes_int8(spec->arithmetic, ensemble->members[0]->decode.int8, device);
        if ((spec->n_paths > 1 && !gec_model_digest(member, &digests[m], err)) ||
            (gec_needs_fp32(spec->arithmetic, device) && !gec_model_unpack(member, err)) ||
            !gec_model_prepack(member, ensemble->is_int8, err))
            return false;
    }
    return true;
}

static int by_hex(const void *left, const void *right)
{
    return strcmp(((const GecDigest *)left)->hex, ((const GecDigest *)right)->hex);
}

static bool name_ensemble(GecEnsemble *ensemble, GecDigest *digests, GecError *err)
{
    qsort(digests, ensemble->n_members, sizeof *digests, by_hex);
    if (by_hex(digests, &digests[ensemble->n_members - 1]) == 0)
        return true;
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    for (int m = 0; m < ensemble->n_members; m++)
        gec_hasher_add_text(hasher, digests[m].hex);
    ensemble->digest = gec_hasher_finish(hasher);
    return true;
}

static bool is_tuned(const GecEditPolicy *policy)
{
    return policy->is_swept || policy->calibration.n_edits;
}

static GecEditPolicy find_policy(GecEnsemble *ensemble)
{
    GecEditPolicy policy = {0};
    for (int m = 0; m < ensemble->n_members && !is_tuned(&policy); m++) {
        const GecModel *member = ensemble->members[m];
        if (!*ensemble->digest.hex)
            policy = member->policy;
        else if (by_hex(&member->ensemble.members, &ensemble->digest) == 0)
            policy = member->ensemble.policy;
        ensemble->is_swept_for_other_models |= member->policy.is_swept || member->ensemble.policy.is_swept;
    }
    ensemble->is_swept_for_other_models &= !policy.is_swept;
    return policy;
}

// A calibration needs the types of the model's own language, so asking for neutral only hides the categories.
static bool open_corrector(GecEnsemble *ensemble, const char *language_name, GecError *err)
{
    GecTextStyle style = ensemble->members[0]->text_style;
    GecEditPolicy policy = find_policy(ensemble);
    int own = style.is_not_english ? GEC_LANGUAGE_NEUTRAL : GEC_LANGUAGE_ENGLISH;
    int asked = language_name ? gec_choice_index("english|neutral", language_name) : own;
    if (asked < 0)
        return gec_fail(err, "unknown language '%s'; choose english or neutral", language_name);
    int language = style.by_character ? GEC_LANGUAGE_CHARACTERS : policy.calibration.n_edits ? own : asked;
    if (!(ensemble->annotator = gec_annotator_open(language, err)) ||
        !gec_model_corrector_open(&ensemble->opened, (const GecModel *const *)ensemble->members,
                                  ensemble->n_members, ensemble->annotator, err))
        return false;
    GecCorrector *corrector = ensemble->corrector = ensemble->opened.corrector;
    corrector->policy = policy;
    corrector->hides_categories = policy.calibration.n_edits && asked == GEC_LANGUAGE_NEUTRAL;
    corrector->lexicon = style.is_not_english ? NULL : gec_annotator_lexicon(ensemble->annotator);
    return true;
}

bool gec_ensemble_open(GecEnsemble *ensemble, const GecEnsembleSpec *spec, GecDevice *device, GecError *err)
{
    *ensemble = (GecEnsemble){.members = calloc(spec->n_paths, sizeof(GecModel *))};
    GecDigest *digests = calloc(spec->n_paths, sizeof *digests);
    bool ok = ((ensemble->members && digests) || gec_fail(err, "out of memory")) &&
              load_members(ensemble, spec, device, digests, err) && name_ensemble(ensemble, digests, err);
    free(digests);
    return ok && open_corrector(ensemble, spec->language, err);
}

bool gec_model_file_amend(const char *path, GecDecodeSettings decode, const GecEditPolicy *policy,
                          GecDigest ensemble, GecDevice *device, GecError *err)
{
    GecModel *model = gec_model_file_open(path, device, err);
    if (!model)
        return false;
    model->decode = decode;
    if (*ensemble.hex)
        model->ensemble = (GecEnsemblePolicy){ensemble, *policy};
    else
        model->policy = *policy;
    bool ok = gec_model_file_save(model, path, err);
    gec_model_free(model);
    return ok;
}

void gec_ensemble_close(GecEnsemble *ensemble)
{
    gec_model_corrector_close(&ensemble->opened);
    gec_annotator_close(ensemble->annotator);

    for (int m = 0; m < ensemble->n_members; m++)
        gec_model_free(ensemble->members[m]);
    free(ensemble->members);

    *ensemble = (GecEnsemble){0};
}
