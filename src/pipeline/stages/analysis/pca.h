// Principal component analysis, down to a plane.
#pragma once

#include "base/arena.h"

typedef struct {
    double (*points)[2];
    double variance_share; // that the plane keeps
} GecProjection;

// `rows` is [n_rows, width].
bool gec_pca(const float *rows, size_t n_rows, size_t width, GecArena *arena, GecProjection *projection,
             GecError *err);

// The share of the points whose nearest neighbour in the plane has the same label.
double gec_neighbour_agreement(const GecProjection *projection, const int *labels, size_t n_points);
