// Which weights a training stage ends with, and the snapshots that it keeps on disk until then.
#pragma once

#include "io/store.h"
#include "tensor/weights.h"

extern const GecStoreFormat gec_checkpoint_format;

typedef enum {
    GEC_SELECT_LOSS,    // the epoch with the lowest dev loss
    GEC_SELECT_F,       // the validation with the best F0.5
    GEC_SELECT_AVERAGE, // the mean over the last validations
    GEC_SELECT_LAST,
} GecSelect;

enum { GEC_MAX_AVERAGED = 32 };

// Snapshot 0 is STEM.best.h5, and snapshot n is STEM.best-n.h5.
bool gec_snapshot_save(const char *stem, int number, const GecWeights *weights, GecError *err);
bool gec_snapshots_load_mean(const char *stem, int count, GecWeights *weights, GecError *err);
bool gec_snapshots_remove(const char *stem, GecError *err);
