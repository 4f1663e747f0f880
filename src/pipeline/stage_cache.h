// A cache of finished stages, which runs share. An entry is a folder, named by the stage's address. It gets a
// hard link to the output, or else a copy, and last its record. A run's own folder never depends on it.
#pragma once

#include "pipeline/stage_state.h"

// Sets run->env->cache_folder, unless the config or the permissions rule sharing out. Makes nothing.
bool gec_stage_cache_locate(GecRun *run, GecError *err);

bool gec_stage_is_cached(const GecRun *run, const GecStage *stage);
bool gec_stage_cache_has(const GecRun *run, const GecStageState *state);

typedef struct {
    GecPath folder;
    int lock; // negative when the stage is not shared
} GecCacheEntry;

// Waits while another run is making the same stage. To be closed even after a failure.
bool gec_stage_cache_open(GecCacheEntry *entry, const GecRun *run, const GecStageState *state, GecError *err);
void gec_stage_cache_close(const GecCacheEntry *entry);

// Brings the output and its log into the run's folder, and sets *record to {seconds, summary, shared}; or to
// NULL, if there is no sound output to take.
bool gec_stage_cache_get(const GecCacheEntry *entry, const GecRun *run, const GecStage *stage,
                         json_t **record, GecError *err);
bool gec_stage_cache_put(const GecCacheEntry *entry, const GecRun *run, const GecStageState *state,
                         json_t *record, GecError *err);
