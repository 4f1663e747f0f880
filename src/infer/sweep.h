// Corrects and scores a dev set at each λ of a grid and each floor of confidence, and picks three settings.
#pragma once

#include "infer/line_edits.h"
#include "score/resample.h"
#include "score/scorer.h"

// From `first` to `last`, with 1 among them.
typedef struct {
    double first, last, step;
} GecLambdaGrid;

enum { GEC_MAX_GRID_POINTS = 250, GEC_N_FLOORS = 19 }; // the floors are 0, 0.05, ... 0.9

bool gec_lambda_grid_check(GecLambdaGrid grid, GecError *err);
int gec_lambda_grid_fill(GecLambdaGrid grid, double lambdas[GEC_MAX_GRID_POINTS]); // returns how many

typedef struct {
    GecLambdaGrid grid;
    GecScorerOptions scoring;
    GecLineEditFinder *find_edits;
    void *context;
} GecSweepOptions;

typedef struct {
    double lambda;
    GecCounts counts[GEC_N_FLOORS];
    size_t n_abandoned; // lines left as they were, wholly or partly, since decoding failed
} GecSweepPoint;

typedef struct {
    GecOperatingPoint point;
    GecCounts counts;
    GecInterval interval; // of F0.5
    const char **lines;   // [n_lines], corrected
} GecSweptSetting;

typedef struct {
    const GecMetric *metric;
    const char **sources; // [n_lines]
    size_t n_lines;
    GecSweepPoint *points; // by rising λ
    int n_points;
    GecSweptSetting settings[GEC_N_SETTINGS];
} GecSweep;

GecSweep *gec_sweep(const GecM2 *gold, const GecSweepOptions *options, GecArena *arena, GecError *err);

typedef struct {
    int point, floor;
} GecSweepCell;

// The cell whose neighbourhood has the best F at `beta`, among the points from `first` up to `end`. Of
// equals, the nearest to λ = 1 and the default floor.
GecSweepCell gec_sweep_pick(const GecSweep *sweep, int first, int end, double beta);

void gec_sweep_adopt(const GecSweep *sweep, GecEditPolicy *policy);

// What a user must be told of the balance setting, or NULL: that it does more harm than good, or no good.
const char *gec_sweep_warning(const GecSweep *sweep);
