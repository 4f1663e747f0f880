// Corrects a stage's sentences in blocks, and saves its progress at the run's checkpoint interval.
#pragma once

#include "infer/line_edits.h"
#include "pipeline/stage.h"

typedef struct {
    GecStageContext *context; // its stage names the checkpoint, which keeps each of its lists of sentences
    GecCorrector *corrector;
    const char *manner; // names how it decodes, if the stage does so in several ways; or NULL
} GecStageDecoding;

GecLineEditFinder gec_stage_find_edits; // its context is a GecStageDecoding

// At the λ of each of the GEC_N_SETTINGS points. Returns [n_lines, GEC_N_SETTINGS].
GecLineEdits *gec_stage_find_edits_at(GecStageDecoding *stage, const GecOperatingPoint *points,
                                      GecWords lines, GecError *err);
