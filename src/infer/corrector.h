// The interface of every kind of corrector: tokenised sentences in, token edits with a confidence out.
// Callers go through gec_correct, which guards and calibrates what any corrector proposes.
#pragma once

#include "bert/word_states.h"
#include "infer/policy.h"
#include "score/errant/lexicon.h"
#include "tagger/speller.h"
#include "text/edits.h"

typedef struct {
    const double *items; // each above 0; 1 is plain beam search
    int count;
} GecLambdas;

// Asked now and then, on the caller's own thread, whether to give up. Zeroed, it never says so.
typedef struct {
    bool (*should_stop)(void *state);
    void *state;
} GecCancellation;

typedef struct {
    GecLambdas lambdas;    // a sentence gets a result for each
    double min_confidence; // 0 or less is no floor
    int n_best;            // candidates to give; 0 means 1
    int beam;              // 0 for the model's own
    int batch;             // the most sentences decoded together; 0 leaves it to memory
    bool wants_confidence; // which costs time; a floor implies it
    bool wants_features;   // of the edits, even if the corrector has no calibration yet
    GecCancellation cancellation;
} GecCorrectorSettings;

static inline bool gec_needs_confidence(const GecCorrectorSettings *settings)
{
    return settings->wants_confidence || settings->wants_features || settings->min_confidence > 0;
}

typedef struct {
    GecTokens tokens; // perhaps none
    const GecCorrectorSettings *settings;
    bool is_tokenized; // by the user, so Chinese may come in words rather than characters
} GecCorrectorInput;

typedef struct {
    GecEdits edits; // of tokens, not yet placed in bytes
    double score;   // of the hypothesis; NaN if there was none
} GecCandidate;

// Of one sentence at one λ. Neighbouring λ values with the same result may share `items`.
typedef struct {
    GecCandidate *items; // best first
    int count;           // at least 1
    const size_t *cuts;  // the tokens before which a sentence that was too long was split, rising
    size_t n_cuts;
    bool was_abandoned;  // all or part of it stayed as it was, since decoding failed
    const float *labels; // [tokens, n_labels]: the detector's, if the calibration needs them; or NULL
    int n_labels;
} GecCandidates;

// A kind of corrector keeps its own state after this, in a larger struct. A model's serves one thread at a
// time.
typedef struct GecCorrector GecCorrector;
struct GecCorrector {
    // Sets each results[i] to an array with an item for each of that input's λ values. Edits have their
    // types, and count the sentence's own tokens.
    bool (*propose)(GecCorrector *, const GecCorrectorInput *inputs, size_t n_inputs, GecArena *arena,
                    GecCandidates **results, GecError *err);
    bool (*knows)(const GecCorrector *, int32_t code_point); // whether it can read and write that character
    GecTextStyle style;                                      // how its training text was tokenised
    bool loses_unknown;                                      // it cannot even copy the other characters

    const GecLexicon *lexicon; // of English, for a model of it; otherwise NULL

    // What gec_correct applies.
    GecEditPolicy policy;
    GecBertReader detector;    // for the calibration's features; or zeroed
    const GecSpeller *speller; // for the words that the detector finds wrong; or NULL
    bool hides_categories;     // an edit's type is then only M, R or U
};
