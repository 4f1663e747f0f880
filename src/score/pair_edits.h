// The typed edits of training pairs.
#pragma once

#include "data/corpus/corpus.h"
#include "score/errant/annotator.h"

// For the language that a sample of the pairs is in.
GecAnnotator *gec_annotator_for_pairs(GecPairs pairs, GecError *err);

typedef struct {
    GecWords source, target;
    GecTypedEdits edits;
    bool is_aligned; // not if it lacks a target, or is too long to align quickly; it then has no edits
} GecPairEdits;

bool gec_pair_edits(const GecAnnotator *annotator, GecPair pair, GecArena *arena, GecPairEdits *found,
                    GecError *err);
