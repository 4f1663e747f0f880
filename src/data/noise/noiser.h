// Puts errors into clean, tokenised sentences. What a sentence becomes depends on its key alone.
#pragma once

#include "base/utf8.h"
#include "data/corpus/corpus.h"
#include "data/noise/settings.h"

#define GEC_MASK_WORD "<mask>" // of direct noise

// Threads may share one.
typedef struct GecNoiser GecNoiser;

bool gec_noise_settings_check(const GecNoiseSettings *settings, GecError *err);

// Errors are learnt from `pairs`; words and letters from their targets and the sentences of `sample`.
// The noiser lives in `arena`, and needs neither afterwards.
const GecNoiser *gec_noiser_new(const GecNoiseSettings *settings, GecPairs pairs, GecWords sample,
                                GecArena *arena, GecError *err);
size_t gec_noiser_count_rules(const GecNoiser *noiser);

GecNoiseKind gec_noiser_pick(const GecNoiser *noiser, uint64_t key);

// Runs the key's generator, then adds spelling errors; the result is never empty. Back-translation needs a
// model, so there the caller passes the model's text.
const char *gec_noiser_apply(const GecNoiser *noiser, uint64_t key, const char *text, GecArena *arena,
                             GecError *err);
