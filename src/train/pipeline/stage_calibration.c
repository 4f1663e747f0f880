// Learns how often the model's edits are right, from training sentences that it was held out from.
#include "train/pipeline/stages.h"

#include <string.h>

#include "infer/calibration.h"
#include "train/pair_edits.h"
#include "train/pipeline/scoring.h"

enum { BLOCK_PAIRS = 512 };
// The higher one brings the doubtful edits, which a sweep may want and a floor must then judge.
static const double LAMBDAS[] = {1, 2};

typedef GEC_LIST(GecLabelledEdit) LabelledEdits;

static bool proposes(GecLineEdits edits, size_t start, size_t end, const char *words)
{
    for (const GecLineEdit *edit = edits.items; edit < edits.items + edits.count; edit++)
        if (edit->first_token == start && edit->end_token == end && strcmp(edit->new_words, words) == 0)
            return true;
    return false;
}

static bool find_right_edits(const GecAnnotator *annotator, GecPair pair, GecArena *scratch,
                             GecLineEdits *right, bool *is_known, GecError *err)
{
    GecPairEdits found;
    if (!gec_pair_edits(annotator, pair, scratch, &found, err))
        return false;
    *is_known = found.is_aligned;
    for (const GecTypedEdit *edit = found.edits.items; edit < found.edits.items + found.edits.count; edit++) {
        GecLineEdit *slot = GEC_PUSH(scratch, right, err);
        GecWords words = gec_words_between(found.target, edit->corrected_start, edit->corrected_end);
        if (!slot)
            return false;
        *slot = (GecLineEdit){edit->start, edit->end, .new_words = gec_words_join(words, scratch, err)};
        if (!slot->new_words)
            return false;
    }
    return true;
}

// An edit that both λ values make counts once.
static bool label_edits(const GecProof *proofs, GecLineEdits right, GecArena *arena, LabelledEdits *labelled,
                        GecError *err)
{
    for (size_t l = 0; l < GEC_COUNT(LAMBDAS); l++) {
        GecLineEdits edits = proofs[l].items->edits;
        for (const GecLineEdit *edit = edits.items; edit < edits.items + edits.count; edit++) {
            if (l && proposes(proofs->items->edits, edit->first_token, edit->end_token, edit->new_words))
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

static bool label_block(GecProofreader *proofreader, GecPairs pairs, GecArena *arena, GecArena *scratch,
                        LabelledEdits *labelled, GecError *err)
{
    const char **lines = GEC_NEW(scratch, const char *, pairs.count, err);
    for (size_t i = 0; lines && i < pairs.count; i++)
        lines[i] = pairs.items[i].source;
    const GecProof *proofs = lines ? gec_proofread(proofreader, lines, pairs.count, scratch, err) : NULL;
    bool ok = proofs;
    for (size_t i = 0; ok && i < pairs.count; i++) {
        GecLineEdits right = {0};
        bool is_known;
        ok = find_right_edits(proofreader->annotator, pairs.items[i], scratch, &right, &is_known, err) &&
             (!is_known || label_edits(proofs + i * GEC_COUNT(LAMBDAS), right, arena, labelled, err));
    }
    return ok;
}

static bool label_held_out(GecRun *run, GecArena *arena, LabelledEdits *labelled, GecError *err)
{
    GecProofreader proofreader;
    if (!gec_run_proofreader(run, &proofreader, err))
        return false;
    proofreader.search.lambdas = LAMBDAS;
    proofreader.search.n_lambdas = GEC_COUNT(LAMBDAS);
    proofreader.calibration = &(GecCalibration){0};
    proofreader.detector = run->models.detector.bert ? &run->models.detector : NULL;
    GecPairs all = run->held_out;
    GecProgress *progress = gec_progress_start("calibration", "sentences", (double)all.count);
    GecArena *scratch = gec_arena_new(err);
    bool ok = scratch;
    for (size_t first = 0; ok && first < all.count; first += BLOCK_PAIRS, gec_arena_reset(scratch)) {
        GecPairs block = {all.items + first, GEC_MIN(BLOCK_PAIRS, all.count - first), 0};
        ok = label_block(&proofreader, block, arena, scratch, labelled, err);
        gec_progress_update(progress, (double)(first + block.count), NULL);
    }
    gec_arena_free(scratch);
    gec_progress_end(progress);
    return ok;
}

// Floors that were chosen for other confidences mean nothing, so the policy starts afresh.
static json_t *run_calibration(GecRun *run, GecArena *arena, GecError *err)
{
    LabelledEdits edits = {0};
    GecEditPolicy policy = {0};
    if (!label_held_out(run, arena, &edits, err) ||
        !gec_calibration_fit(edits.items, edits.count, &policy.calibration, err))
        return NULL;
    run->models.policy = policy;
    json_int_t n_right = 0;
    for (size_t i = 0; i < edits.count; i++)
        n_right += edits.items[i].is_right;
    fprintf(stderr, "calibration: %lld of %zu edits to %zu held-out sentences are right\n", n_right,
            edits.count, run->held_out.count);
    return gec_run_save_policy(run, err) ? gec_json_made(json_pack("{s{sI sI sI}}", "calibration", "pairs",
                                                                   (json_int_t)run->held_out.count, "edits",
                                                                   (json_int_t)edits.count, "right", n_right),
                                                         err)
                                         : NULL;
}

static bool has_calibration(const GecRun *run)
{
    return run->config->calibration.enabled;
}

// As so many sentences of dev.
static GecCost estimate_calibration(const GecRun *run)
{
    GecCost cost = gec_decoding_cost(run, &run->dev_gold, GEC_COUNT(LAMBDAS));
    cost.flops *= (double)run->held_out.count / (double)run->dev.count;
    return cost;
}

const GecStage gec_stage_calibration = {
    .name = "calibration",
    .keys = (const char *const[]){GEC_DECODE_KEYS, "calibration.", NULL},
    .is_enabled = has_calibration,
    .estimate = estimate_calibration,
    .run = run_calibration,
};
