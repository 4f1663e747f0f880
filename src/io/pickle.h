// Reads a Python pickle as data. What Python would import and call is only recorded, so nothing can run.
#pragma once

#include <stdint.h>

#include "base/arena.h"

enum { GEC_MAX_PICKLE_BYTES = 4 << 20 };

typedef enum {
    GEC_PICKLED_OTHER, // None, a float, or a very large integer
    GEC_PICKLED_INT,
    GEC_PICKLED_TEXT,
    GEC_PICKLED_LIST,   // or a tuple
    GEC_PICKLED_DICT,   // its items are key, value, key, value and so on
    GEC_PICKLED_GLOBAL, // its text is "module.name"
    GEC_PICKLED_CALL,   // of the global in its text, with `argument`, a tuple. It may have items, as a dict
                        // does.
    GEC_PICKLED_PERSISTENT, // stands for what `argument` names outside the pickle
} GecPickledKind;

// Values may refer to themselves, so do not walk them without a bound.
typedef struct GecPickled {
    GecPickledKind kind;
    int64_t number;
    const char *text;
    const struct GecPickled *argument;
    GEC_LIST(struct GecPickled *) items;
} GecPickled;

typedef struct {
    const uint8_t *at, *end;
} GecBytes;

// Reads one pickle, and moves past it. It fails at any global that `is_allowed` does not know.
const GecPickled *gec_pickle_read(GecBytes *bytes, bool (*is_allowed)(const char *global), GecArena *arena,
                                  GecError *err);
