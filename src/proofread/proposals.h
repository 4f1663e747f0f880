// Proofreads tokenised lines for the sweep and the evaluation, keeping only what they score.
#pragma once

#include "base/progress.h"
#include "infer/proposal.h"

typedef struct {
    GecCorrector *corrector;
    int beam, batch;       // as GecCorrectorSettings has them
    GecProgress *progress; // counts lines; may be NULL
} GecProposalJob;

GecProposer gec_propose; // its context is a GecProposalJob
