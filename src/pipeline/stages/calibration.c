// Learns how often the model's edits are right, from training sentences that it was held out from.
#include "pipeline/stage.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "infer/calibration.h"
#include "pipeline/inputs/files.h"
#include "pipeline/stages/common/scoring.h"
#include "pipeline/stages/common/trained_model.h"
#include "proofread/proofread.h"
#include "score/pair_edits.h"
#include "tagger/learn_tags.h"

enum { BLOCK_PAIRS = 512 };
// The higher one brings the doubtful edits, which a sweep may want and a floor must then judge. A combination
// brings them by itself.
static const double LAMBDAS[] = {1, 2};

typedef GEC_LIST(GecLabelledEdit) LabelledEdits;

static bool proposes(GecEdits edits, size_t start, size_t end, const char *words)
{
    for (const GecEdit *edit = edits.items; edit < edits.items + edits.count; edit++)
        if (edit->first_token == start && edit->end_token == end && strcmp(edit->new_words, words) == 0)
            return true;
    return false;
}

static bool find_right_edits(const GecAnnotator *annotator, GecPair pair, GecArena *scratch, GecEdits *right,
                             bool *is_known, GecError *err)
{
    GecPairEdits found;
    if (!gec_pair_edits(annotator, pair, scratch, &found, err))
        return false;
    *is_known = found.is_aligned;
    for (const GecTypedEdit *edit = found.edits.items; edit < found.edits.items + found.edits.count; edit++) {
        GecEdit *slot = GEC_PUSH(scratch, right, err);
        GecWords words = gec_words_between(found.target, edit->corrected_start, edit->corrected_end);
        if (!slot)
            return false;
        *slot = (GecEdit){edit->start, edit->end, .new_words = gec_words_join(words, scratch, err)};
        if (!slot->new_words)
            return false;
    }
    return true;
}

// An edit that both λ values make counts once.
static bool label_edits(const GecLineResult *results, size_t n_lambdas, GecEdits right, GecArena *arena,
                        LabelledEdits *labelled, GecError *err)
{
    for (size_t l = 0; l < n_lambdas; l++) {
        GecEdits edits = results[l].items->edits;
        for (const GecEdit *edit = edits.items; edit < edits.items + edits.count; edit++) {
            if (l && proposes(results->items->edits, edit->first_token, edit->end_token, edit->new_words))
                continue;
            GecLabelledEdit *slot = GEC_PUSH(arena, labelled, err);
            if (!slot)
                return false;
            memcpy(slot->features, edit->features, sizeof slot->features);
            slot->type = gec_error_type_number(edit->type);
            slot->is_right = proposes(right, edit->first_token, edit->end_token, edit->new_words);
        }
    }
    return true;
}

static bool label_block(GecProofreader *proofreader, const GecAnnotator *annotator, GecPairs pairs,
                        GecArena *arena, GecArena *scratch, LabelledEdits *labelled, GecError *err)
{
    size_t n_lambdas = proofreader->settings.lambdas.count;
    const char **lines = GEC_NEW(scratch, const char *, pairs.count, err);
    for (size_t i = 0; lines && i < pairs.count; i++)
        lines[i] = pairs.items[i].source;
    const GecLineResult *results =
        lines ? gec_proofread(proofreader, lines, pairs.count, scratch, err) : NULL;
    bool ok = results;
    for (size_t i = 0; ok && i < pairs.count; i++) {
        GecEdits right = {0};
        bool is_known;
        ok = find_right_edits(annotator, pairs.items[i], scratch, &right, &is_known, err) &&
             (!is_known || label_edits(results + i * n_lambdas, n_lambdas, right, arena, labelled, err));
    }
    return ok;
}

static bool label_held_out(const GecRun *run, const GecEnsemble *models, GecArena *arena,
                           LabelledEdits *labelled, GecError *err)
{
    GecProofreader proofreader = {{{LAMBDAS, run->config->combine.enabled ? 1 : GEC_COUNT(LAMBDAS)},
                                   .batch = run->config->decode.batch,
                                   .wants_features = true},
                                  .parser = {.corrector = models->corrector}};
    GecPairs all = run->data->held_out;
    GecProgress *progress = gec_progress_start("calibration", "sentences", (double)all.count);
    GecArena *scratch = gec_arena_new(err);
    bool ok = scratch;
    for (size_t first = 0; ok && first < all.count; first += BLOCK_PAIRS, gec_arena_reset(scratch)) {
        GecPairs block = {all.items + first, GEC_MIN(BLOCK_PAIRS, all.count - first), 0};
        ok = label_block(&proofreader, models->annotator, block, arena, scratch, labelled, err);
        gec_progress_update(progress, (double)(first + block.count), NULL);
    }
    gec_arena_free(scratch);
    gec_progress_end(progress);
    return ok;
}

// Floors that were chosen for other confidences mean nothing, so the policy starts afresh.
static bool calibrate(GecStageContext *context, const GecEnsemble *models, GecCalibrationResult *result,
                      GecError *err)
{
    const GecRun *run = context->run;
    GecEditPolicy *policy = &models->corrector->policy;
    LabelledEdits edits = {0};
    *policy = (GecEditPolicy){0};
    if (!label_held_out(run, models, context->arena, &edits, err) ||
        !gec_calibration_fit(edits.items, edits.count, &policy->calibration, err))
        return false;
    *result = (GecCalibrationResult){(int64_t)run->data->held_out.count, (int64_t)edits.count, 0};
    for (size_t i = 0; i < edits.count; i++)
        result->right += edits.items[i].is_right;
    fprintf(stderr, "calibration: %" PRId64 " of %zu edits to %zu held-out sentences are right\n",
            result->right, edits.count, run->data->held_out.count);
    return gec_run_save_policy(run, models, err);
}

static bool is_english(GecTextStyle style)
{
    return !style.is_not_english && !style.by_character;
}

static bool learn_spellings(const GecRun *run, GecModel *model, GecArena *arena, GecError *err)
{
    GecPairs pairs;
    bool has_dictionary = is_english(model->text_style);
    GecLexicon *lexicon = has_dictionary ? gec_lexicon_open(err) : NULL;
    bool ok = (lexicon || !has_dictionary) &&
              gec_training_set_sample(run->data->train, GEC_MAX_LEARNT_PAIRS, arena, &pairs, err) &&
              (model->spellings = gec_learn_spellings(pairs, lexicon, err));
    gec_lexicon_close(lexicon);
    return ok;
}

static bool may_learn_speller(const GecRun *run)
{
    const GecConfig *config = run->config;
    return config->calibration.enabled && !config->tagger.enabled && !config->combine.enabled;
}

// So that a missing package does not end the run after all its training.
static bool find_dictionary(GecRun *run, GecError *err)
{
    GecTextStyle style;
    if (!may_learn_speller(run) || !run->config->calibration.speller)
        return true;
    if (!gec_run_text_style(run, run->data->train, &style, err))
        return false;
    GecWordFile *words = is_english(style) ? gec_american_spellings_open(err) : NULL;
    bool ok = words || !is_english(style);
    gec_word_file_close(words);
    return ok;
}

// Before the calibration, which must judge the speller's edits too.
static bool store_speller(const GecStageContext *context, GecError *err)
{
    const GecRun *run = context->run;
    if (!may_learn_speller(run))
        return true;
    const char *path = gec_run_path(run, GEC_MODEL_FILE, "", err);
    GecModel *model = path ? gec_model_file_open(path, run->env->device, err) : NULL;
    if (!model)
        return false;
    free(model->spellings);
    model->spellings = NULL;
    bool has_detector = model->seq2seq.bert && gec_bert_head(model->seq2seq.bert) == GEC_BERT_GED_HEAD;
    bool spells = run->config->calibration.speller && (has_detector || is_english(model->text_style));
    bool ok = (!spells || learn_spellings(run, model, context->arena, err)) &&
              gec_model_file_save(model, path, err);
    gec_model_free(model);
    return ok;
}

static bool run_calibration(GecStageContext *context, void *result, GecError *err)
{
    GecEnsemble models = {0};
    bool ok = store_speller(context, err) && gec_run_open_models(context->run, &models, err) &&
              calibrate(context, &models, result, err);
    gec_ensemble_close(&models);
    return ok;
}

static bool has_calibration(const GecStageContext *context)
{
    return context->run->config->calibration.enabled;
}

// As so many sentences of dev.
static GecCost estimate_calibration(const GecStageContext *context)
{
    const GecRun *run = context->run;
    GecCost cost = gec_decoding_cost(run, &run->data->dev_gold, GEC_COUNT(LAMBDAS));
    cost.flops *= (double)run->data->held_out.count / (double)run->data->dev.count;
    return cost;
}

const GecStage gec_stage_calibration = {
    .name = "calibration",
    .reads = GEC_NAMES(GEC_ROUNDS, "ensemble", "shortcuts"),
    .keys = GEC_NAMES(GEC_DECODE_KEYS, "calibration."),
    .is_enabled = has_calibration,
    .estimate = estimate_calibration,
    GEC_RESULT(GecCalibrationResult, gec_calibration_fields),
    .run = run_calibration,
    .prepare = find_dictionary,
};
