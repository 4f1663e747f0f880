// MaxMatch's lattice: the steps of every cheapest alignment of a source and a hypothesis.
#pragma once

#include "base/utf8.h"

// The steps into a vertex, in the order of the vertices that they leave.
enum { GEC_STEP_DIAGONAL, GEC_STEP_DELETE, GEC_STEP_INSERT, GEC_N_STEPS };

typedef struct {
    int i, j;                     // source and hypothesis words consumed
    int before[GEC_N_STEPS];      // the vertex that each step into here leaves, or -1
    int after[GEC_N_STEPS];       // the vertex that each step from here reaches, or -1
    uint8_t n_finds[GEC_N_STEPS]; // how many of the two edit distances take that step into here
    bool diagonal_keeps;          // that step passes over equal words
} GecVertex;

typedef struct {
    GecWords source, hypothesis;
    GecVertex *vertices; // ordered by i, then j
    int n_vertices;
    int *row_starts; // [source words + 2]: the first vertex with each i
} GecLattice;

bool gec_lattice_build(GecWords source, GecWords hypothesis, GecArena *arena, GecLattice *lattice,
                       GecError *err);

static inline bool gec_step_keeps(const GecVertex *into, int step)
{
    return step == GEC_STEP_DIAGONAL && into->diagonal_keeps;
}

// An edit, as two vertices.
typedef struct {
    int from, to;
} GecRewrite;

typedef GEC_LIST(GecRewrite) GecRewrites;

// A gold edit.
typedef struct {
    int start, end;
    GEC_LIST(GecWords) alternatives;
    const char *type, *correction;
} GecWantedEdit;

typedef GEC_LIST(GecWantedEdit) GecWantedEdits;

bool gec_rewrite_matches(const GecLattice *lattice, GecRewrite rewrite, const GecWantedEdit *wanted);
