#include "infer/correct.h"

#include <string.h>

#include "infer/calibration.h"
#include "infer/spelling.h"

enum { MAX_SHOWN_BYTES = 24 }; // of a protected token: a long URL would only lead the model astray

// The model sees the start of each protected token, and nothing of a sentence that is protected whole.
static bool make_input(const GecRequest *request, GecArena *arena, GecCorrectorInput *input, GecError *err)
{
    size_t count = request->end - request->first, n_protected = 0;
    GecToken *shown = GEC_NEW(arena, GecToken, count, err);
    if (!shown)
        return false;
    for (size_t i = 0, at = request->first; i < count; i++, at++) {
        shown[i] = request->line->tokens.items[at];
        if (!gec_touches_protected(request->line, at, at + 1))
            continue;
        if (!(shown[i].text = gec_word_start(shown[i].text, MAX_SHOWN_BYTES, arena, err)))
            return false;
        n_protected++;
    }
    *input = (GecCorrectorInput){
        {shown, n_protected < count ? count : 0, 0}, request->settings, request->is_tokenized};
    return true;
}

// What is done to one candidate's edits.
typedef struct {
    const GecCorrector *corrector;
    const GecRequest *request;
    GecTokens shown;
    GecArena *arena;
} Job;

typedef bool Step(const Job *job, const GecCandidates *candidates, GecEdits *edits, GecError *err);

static bool for_each_candidate(const Job *job, GecCandidates *at_each_lambda, Step *step, GecError *err)
{
    for (int l = 0; l < job->request->settings->lambdas.count; l++) {
        const GecCandidates *candidates = &at_each_lambda[l];
        bool is_shared = l && candidates->items == candidates[-1].items;
        for (int i = 0; !is_shared && i < candidates->count; i++)
            if (!step(job, candidates, &candidates->items[i].edits, err))
                return false;
    }
    return true;
}

static bool spell(const Job *job, const GecCandidates *candidates, GecEdits *edits, GecError *err)
{
    return gec_add_spellings(job->corrector, job->shown, candidates, edits, job->arena, err);
}

static bool guard(const Job *job, const GecCandidates *candidates, GecEdits *edits, GecError *err)
{
    size_t first = job->request->first;
    for (size_t i = 0; i < edits->count; i++) {
        edits->items[i].first_token += first;
        edits->items[i].end_token += first;
    }
    GecCuts cuts = {first, candidates->cuts, candidates->n_cuts};
    return gec_drop_forbidden(job->request->line, cuts, edits, job->arena, err);
}

static bool needs_features(const GecCorrector *corrector, const GecCorrectorSettings *settings)
{
    return settings->wants_features ||
           (corrector->policy.calibration.n_edits && gec_needs_confidence(settings));
}

static bool calibrate(const Job *job, const GecCandidates *candidates, GecEdits edits, GecError *err)
{
    const GecCorrector *corrector = job->corrector;
    const GecRequest *request = job->request;
    GecEditedSentence sentence = {request->first, request->end - request->first, candidates->labels,
                                  candidates->n_labels};
    if (!gec_edits_fill_features(edits, sentence, job->arena, err))
        return false;
    for (size_t i = 0; corrector->policy.calibration.n_edits && i < edits.count; i++)
        edits.items[i].confidence =
            gec_calibrated_confidence(&corrector->policy.calibration, &edits.items[i]);
    return true;
}

static bool decide(const Job *job, const GecCandidates *candidates, GecEdits *edits, GecError *err)
{
    static const char *const OPERATIONS[] = {"M", "R", "U"};

    const GecCorrectorSettings *settings = job->request->settings;
    if ((needs_features(job->corrector, settings) && !calibrate(job, candidates, *edits, err)) ||
        !gec_edits_link_adjacent(edits, job->request->line->tokens.items, job->arena, err))
        return false;
    size_t n_kept = 0;
    for (size_t i = 0; i < edits->count; i++) {
        GecEdit edit = edits->items[i];
        if (job->corrector->hides_categories)
            edit.type = OPERATIONS[gec_error_operation(gec_error_type_number(edit.type))];
        if (!(edit.confidence < settings->min_confidence))
            edits->items[n_kept++] = edit;
    }
    edits->count = n_kept;
    return true;
}

static bool has_edits(const GecCandidates *at_each_lambda, int n_lambdas)
{
    for (int l = 0; l < n_lambdas; l++)
        for (int i = 0; i < at_each_lambda[l].count; i++)
            if (at_each_lambda[l].items[i].edits.count)
                return true;
    return false;
}

// The detector reads the sentences that have edits or may need a speller, all at once.
static bool detect(const GecCorrector *corrector, const GecCorrectorInput *inputs, size_t count,
                   GecCandidates *const *results, GecArena *arena, GecError *err)
{
    GecWords edited = {GEC_NEW(arena, const char *, count, err), 0};
    size_t *owners = GEC_NEW(arena, size_t, count, err);
    if (!edited.items || !owners)
        return false;
    for (size_t i = 0; i < count; i++) {
        GecTokens tokens = inputs[i].tokens;
        if (!gec_has_unlisted_word(corrector->speller, tokens) &&
            !(needs_features(corrector, inputs[i].settings) &&
              has_edits(results[i], inputs[i].settings->lambdas.count)))
            continue;
        owners[edited.count] = i;
        if (!(edited.items[edited.count++] = gec_tokens_join(tokens.items, tokens.count, arena, err)))
            return false;
    }
    int n_labels = gec_bert_ged_labels(gec_bert_shape(corrector->detector.bert));
    const float *labels = gec_words_label(&corrector->detector, edited, arena, err);
    for (const size_t *i = owners; labels && i < owners + edited.count; i++) {
        for (int l = 0; l < inputs[*i].settings->lambdas.count; l++) {
            results[*i][l].labels = labels;
            results[*i][l].n_labels = n_labels;
        }
        labels += inputs[*i].tokens.count * n_labels;
    }
    return labels;
}

bool gec_propose(GecCorrector *corrector, const GecCorrectorInput *inputs, size_t n_inputs, GecArena *arena,
                 GecCandidates **results, GecError *err)
{
    GecLabelMemo *memo = corrector->detector.memo;
    if (memo)
        gec_label_memo_restart(memo, arena);
    bool ok = corrector->propose(corrector, inputs, n_inputs, arena, results, err) &&
              (!corrector->detector.bert || detect(corrector, inputs, n_inputs, results, arena, err));
    if (memo)
        gec_label_memo_restart(memo, NULL);
    return ok;
}

GecCandidates **gec_correct(GecCorrector *corrector, const GecRequest *requests, size_t n_requests,
                            GecArena *arena, GecError *err)
{
    GecCorrectorInput *inputs = GEC_NEW(arena, GecCorrectorInput, n_requests, err);
    GecCandidates **results = GEC_NEW(arena, GecCandidates *, n_requests, err);
    bool ok = inputs && results;
    for (size_t i = 0; ok && i < n_requests; i++)
        ok = make_input(&requests[i], arena, &inputs[i], err);
    ok = ok && gec_propose(corrector, inputs, n_requests, arena, results, err);
    for (size_t i = 0; ok && i < n_requests; i++) {
        Job job = {corrector, &requests[i], inputs[i].tokens, arena};
        ok = (!corrector->speller || for_each_candidate(&job, results[i], spell, err)) &&
             for_each_candidate(&job, results[i], guard, err) &&
             for_each_candidate(&job, results[i], decide, err);
    }
    return ok ? results : NULL;
}
