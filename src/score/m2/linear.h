// MaxMatch for a lattice with too many arcs to list, as when a hypothesis loops. It seeks what the official
// search does (most gold edits, then fewest steps outside them, then fewest edits) in time and memory
// linear in the lattice, but may settle a tie otherwise.
#pragma once

#include "score/m2/lattice.h"

// The edits come last first.
bool gec_linear_best_edits(const GecLattice *lattice, int max_unchanged_words, GecWantedEdits wanted,
                           GecArena *arena, GecRewrites *edits, GecError *err);
