// Proofreads tokenised lines for the sweep and the evaluation, keeping only what they score.
#pragma once

#include "base/progress.h"
#include "infer/line_edits.h"

typedef struct {
    GecCorrector *corrector;
    int beam, batch;       // as GecCorrectorSettings has them
    GecProgress *progress; // counts lines; may be NULL
} GecLineEditJob;

GecLineEditFinder gec_find_line_edits; // its context is a GecLineEditJob
