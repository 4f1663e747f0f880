#include "infer/ensemble.h"

#include <stdlib.h>
#include <string.h>

#include "base/choice.h"

bool gec_arithmetic_choose(bool int8, bool exact, GecArithmetic *arithmetic, GecError *err)
{
    *arithmetic = int8 ? GEC_ARITHMETIC_INT8 : exact ? GEC_ARITHMETIC_EXACT : GEC_ARITHMETIC_STORED;
    return !(int8 && exact) || gec_fail_usage(err, "exact decoding is in fp32, so it excludes int8");
}

// An ensemble's digests are taken before any rounding to int8.
static bool load_members(GecEnsemble *ensemble, const GecEnsembleSpec *spec, GecDevice *device,
                         GecDigest *digests, GecError *err)
{
    if (spec->arithmetic == GEC_ARITHMETIC_EXACT && device->compute_type != GEC_F32)
        return gec_fail(err, "%s does not compute in fp32, as exact decoding does; use the CPU",
                        device->description);
    for (size_t m = 0; m < spec->n_paths; m++) {
        GecModel *member =
            (spec->is_offline ? gec_model_file_open : gec_model_file_load)(spec->paths[m], device, err);
        if (!member)
            return false;
        if (spec->reads)
            member->text_style.is_untokenized = spec->reads == GEC_READS_TEXT;
        ensemble->networks[ensemble->n_members] = &member->seq2seq;
        ensemble->members[ensemble->n_members++] = member;
        ensemble->is_int8 = spec->arithmetic == GEC_ARITHMETIC_STORED
                                ? ensemble->networks[0]->decode.int8 && device->optional.pack_int8
                                : spec->arithmetic == GEC_ARITHMETIC_INT8;
        if ((spec->n_paths > 1 && !gec_seq2seq_digest(&member->seq2seq, &digests[m], err)) ||
            (spec->arithmetic == GEC_ARITHMETIC_EXACT && !gec_seq2seq_unpack(&member->seq2seq, err)) ||
            !gec_seq2seq_prepack(&member->seq2seq, ensemble->is_int8, err))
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

static void find_policy(GecEnsemble *ensemble)
{
    for (int m = 0; m < ensemble->n_members && !is_tuned(&ensemble->corrector->policy); m++) {
        const GecModel *member = ensemble->members[m];
        if (!*ensemble->digest.hex)
            ensemble->corrector->policy = member->policy;
        else if (by_hex(&member->ensemble.members, &ensemble->digest) == 0)
            ensemble->corrector->policy = member->ensemble.policy;
        ensemble->is_swept_for_other_models |= member->policy.is_swept || member->ensemble.policy.is_swept;
    }
    ensemble->is_swept_for_other_models &= !ensemble->corrector->policy.is_swept;
}

// A calibration needs the types of the model's own language, so asking for neutral only hides the categories.
static bool open_annotator(GecEnsemble *ensemble, const char *name, GecError *err)
{
    GecTextStyle style = ensemble->corrector->style;
    int own = style.is_not_english ? GEC_LANGUAGE_NEUTRAL : GEC_LANGUAGE_ENGLISH;
    int language = name ? gec_choice_index("english|neutral", name) : own;
    if (language < 0)
        return gec_fail(err, "unknown language '%s'; choose english or neutral", name);
    if (ensemble->corrector->policy.calibration.n_edits) {
        ensemble->corrector->hides_categories = language == GEC_LANGUAGE_NEUTRAL;
        language = own;
    }
    if (!(ensemble->seq2seq.annotator = ensemble->annotator =
              gec_annotator_open(style.by_character ? GEC_LANGUAGE_CHARACTERS : language, err)))
        return false;
    ensemble->corrector->lexicon = style.is_not_english ? NULL : gec_annotator_lexicon(ensemble->annotator);
    return true;
}

static bool open_detector(GecEnsemble *ensemble, GecDevice *device, GecError *err)
{
    for (int m = 0; m < ensemble->n_members; m++) {
        const GecSeq2Seq *member = ensemble->networks[m];
        if (member->bert && gec_bert_head(member->bert) == GEC_BERT_GED_HEAD) {
            ensemble->corrector->detector =
                (GecBertReader){member->bert, member->bert_vocab, gec_tape_new(device, err)};
            return ensemble->corrector->detector.tape;
        }
    }
    return true;
}

bool gec_ensemble_open(GecEnsemble *ensemble, const GecEnsembleSpec *spec, GecDevice *device, GecError *err)
{
    *ensemble = (GecEnsemble){.members = calloc(spec->n_paths, sizeof(GecModel *)),
                              .networks = calloc(spec->n_paths, sizeof(GecSeq2Seq *))};
    GecDigest *digests = calloc(spec->n_paths, sizeof *digests);
    bool ok = ((ensemble->members && ensemble->networks && digests) || gec_fail(err, "out of memory")) &&
              load_members(ensemble, spec, device, digests, err) && name_ensemble(ensemble, digests, err);
    free(digests);
    if (!ok)
        return false;
    GecTextDecoder decoder = {gec_predictor_new(ensemble->networks, ensemble->n_members, err),
                              gec_text_codec(ensemble->networks, ensemble->n_members),
                              ensemble->members[0]->text_style};
    ensemble->seq2seq = gec_seq2seq_corrector(decoder, &ensemble->networks[0]->decode, NULL);
    ensemble->corrector = &ensemble->seq2seq.base;
    find_policy(ensemble);
    return decoder.predictor && open_annotator(ensemble, spec->language, err) &&
           open_detector(ensemble, device, err);
}

bool gec_model_file_amend(const char *path, GecDecodeSettings decode, const GecEditPolicy *policy,
                          GecDigest ensemble, GecDevice *device, GecError *err)
{
    GecModel *model = gec_model_file_open(path, device, err);
    if (!model)
        return false;
    model->seq2seq.decode = decode;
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
    gec_predictor_free(ensemble->seq2seq.decoder.predictor);
    gec_annotator_close(ensemble->annotator);
    gec_tape_free(ensemble->seq2seq.base.detector.tape);
    for (int m = 0; m < ensemble->n_members; m++)
        gec_model_free(ensemble->members[m]);
    free(ensemble->members);
    free(ensemble->networks);
    *ensemble = (GecEnsemble){0};
}
