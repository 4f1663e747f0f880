// The order in which a run tries the shortcuts of decoding.
#pragma once

#include "base/error.h"
#include "infer/decode_settings.h"

// Each sets `loses`, or else returns false with an error.
typedef struct {
    // Against decoding without shortcuts, on a sample.
    bool (*try_on_sample)(void *context, GecDecodeSettings, bool *loses, GecError *);
    // Against the same settings without int8, on more sentences.
    bool (*retry_int8)(void *context, GecDecodeSettings, bool *loses, GecError *);
    void *context;
} GecShortcutJudge;

// Chooses the fastest settings that do not lose, from `fastest` down to `exact`.
bool gec_choose_shortcuts(const GecShortcutJudge *judge, GecDecodeSettings exact, GecDecodeSettings fastest,
                          GecDecodeSettings *chosen, GecError *err);
