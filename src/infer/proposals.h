// The edits that a model would make to tokenised lines, before any floor of confidence. What a floor leaves
// of them is what `correct --tokenized` gives with that floor, so one search serves every floor.
#pragma once

#include "infer/proofread.h"

typedef struct {
    GecLineEdits edits; // with only their bytes and their confidence
    bool was_abandoned;
} GecProposal;

// Returns [n_lines, search.n_lambdas]. A proposal that is the same as at the λ before shares its edits.
GecProposal *gec_propose(const GecProofreader *proofreader, const char *const *lines, size_t n_lines,
                         GecArena *arena, GecError *err);

size_t gec_proposal_count(const GecProposal *proposal, double min_confidence);
const char *gec_proposal_apply(const GecProposal *proposal, double min_confidence, const char *line,
                               GecArena *arena, GecError *err);
