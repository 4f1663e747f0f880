// A corrector whose model rewrites sentences. Its edits are found by aligning each result with its source.
#pragma once

#include "infer/corrector.h"
#include "infer/search/rewriting.h"
#include "score/errant/annotator.h"

typedef struct GecRewriter GecRewriter;
struct GecRewriter {
    GecCorrector base;
    // Returns [n_sentences, the λ values of each]. `settings` stand for all the sentences, but for their λ
    // values.
    GecDecodedTexts *(*rewrite)(const GecRewriter *, const GecCorrectorSettings *settings,
                                const double *const *lambdas, const GecTokens *sentences, size_t n_sentences,
                                GecArena *arena, GecError *err);
    const GecAnnotator *annotator; // finds the edits, and their types
};

// The `propose` of every GecRewriter.
bool gec_propose_rewrites(GecCorrector *corrector, const GecCorrectorInput *inputs, size_t n_inputs,
                          GecArena *arena, GecCandidates **results, GecError *err);
