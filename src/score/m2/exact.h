// The official M2 scorer's search: every run of steps that may be one edit is an arc, and the edits are
// those of the cheapest path. Its quirks settle ties between paths, and so are kept.
#pragma once

#include "score/m2/lattice.h"

// Arcs grow as the square of the lattice. The official scorer needs hours for this many.
enum { GEC_MAX_ARCS = 1 << 22 };

typedef struct GecArcs GecArcs;

// Leaves *arcs NULL, and succeeds, if there would be more than GEC_MAX_ARCS.
bool gec_arcs_build(const GecLattice *lattice, int max_unchanged_words, GecArena *arena, GecArcs **arcs,
                    GecError *err);

// The edits come last first.
bool gec_exact_best_edits(GecArcs *arcs, GecWantedEdits wanted, GecArena *arena, GecRewrites *edits,
                          GecError *err);
