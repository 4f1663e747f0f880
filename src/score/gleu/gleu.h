// GLEU (Napoles et al. 2015, as revised in 2016), equal to the official script under Python 2.
#pragma once

#include "base/lines.h"
#include "score/resample.h"

typedef struct {
    double mean, deviation;   // over 500 draws of one reference for each sentence
    double *sentence_scores;  // smoothed, and averaged over the references
    GecStatistics statistics; // summed over the references, for resampling
} GecGleu;

typedef struct {
    GecLines source, hypothesis;
    const GecLines *references;
    size_t n_references;
    bool by_characters; // rather than by words
} GecGleuInput;

// Every file must have as many lines as the source.
bool gec_gleu(const GecGleuInput *input, GecArena *arena, GecGleu *gleu, GecError *err);
