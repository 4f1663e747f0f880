// The one path from sentences to edits, for the commands, the library, the sweep and the evaluation.
#pragma once

#include "infer/corrector.h"
#include "infer/guards.h"

// A sentence: tokens [first, end) of a line.
typedef struct {
    const GecGuardedLine *line;
    size_t first, end;
    const GecCorrectorSettings *settings;
    bool is_tokenized; // as GecCorrectorInput has it
} GecRequest;

// The part of gec_correct that runs models: the corrector's `propose`, and then its detector.
bool gec_propose(GecCorrector *corrector, const GecCorrectorInput *inputs, size_t n_inputs, GecArena *arena,
                 GecCandidates **results, GecError *err);

// Asks the corrector, drops the edits that the guards forbid, calibrates the others, and applies the floor.
// Returns an array for each request, with an item for each of its λ values. Edits count the line's tokens.
GecCandidates **gec_correct(GecCorrector *corrector, const GecRequest *requests, size_t n_requests,
                            GecArena *arena, GecError *err);
