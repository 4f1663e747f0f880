// Corrects a stage's sentences in blocks, saving its progress at the run's checkpoint interval.
#pragma once

#include "infer/proposals.h"
#include "train/pipeline/run.h"

typedef struct {
    GecRun *run;
    const char *stage; // names the checkpoint, which keeps each of the stage's lists of sentences
} GecStageDecoding;

// As gec_propose. `context` is a GecStageDecoding.
GecProposal *gec_stage_propose(void *context, const GecProofreader *proofreader, const char *const *lines,
                               size_t n_lines, GecArena *arena, GecError *err);

// At the λ of each of the GEC_N_SETTINGS points. Returns [n_lines, GEC_N_SETTINGS].
GecProposal *gec_stage_propose_at(GecStageDecoding *stage, const GecOperatingPoint *points, GecWords lines,
                                  GecArena *arena, GecError *err);
