// A run of a config: where it works, its settings and its inputs. Stages only read it.
#pragma once

#include "base/files.h"
#include "base/json.h"
#include "infer/decode_settings.h"
#include "pipeline/inputs/inputs.h"
#include "train/ranks/ranks.h"

typedef struct {
    GecArena *arena; // lasts as long as the run
    GecDevice *device;
    GecRanks *ranks;          // or NULL
    FILE *out;                // for the plan of a dry run, and the paths of the results
    const char *cache_folder; // of the stages that runs have in common; NULL if it shares none
    GecPairStorage storage;   // of training pairs
    const char *dir;          // run.dir, within which the members have theirs
    GecName replacement;      // the folder within it that the work goes to, if the run was finished; or ""
} GecEnvironment;

// The members of an ensemble are runs too, with their own config and settings and the rest in common.
typedef struct {
    const GecConfig *config;
    GecEnvironment *env;
    GecRunData *data;
    GecRunOrigins *origins;
    // "section.key" → value. A key that names input files has their contents' digest instead, so that
    // moving a corpus changes nothing and editing it does.
    json_t *settings;
    // Those of the stages that the folder holds, unless they may be redone. Where a default has changed since
    // a run began, the run goes on as it began.
    json_t *earlier_settings;
    struct GecMember *members; // of its ensemble, besides itself
    size_t n_members;
    size_t member_number; // among another run's members, from 1; or 0
} GecRun;

#define GEC_MODEL_FILE "model.h5"

bool gec_run_set_digest(GecRun *run, const char *key, GecDigest digest, GecError *err);

GecPath gec_run_folder(const GecRun *run); // that it works in

// The file `name` + `suffix` there.
const char *gec_run_path(const GecRun *run, const char *name, const char *suffix, GecError *err);

// Where such a file will be once the run ends. `path` may be the NULL of a failure.
const char *gec_run_final_path(const GecRun *run, const char *path, GecError *err);

// A key for one stage's one use of randomness.
typedef enum { GEC_DRAW_WEIGHTS, GEC_DRAW_BATCHES, GEC_DRAW_DROPOUT, GEC_DRAW_ERRORS } GecRandomUse;
uint64_t gec_run_key(const GecRun *run, const char *stage, GecRandomUse draw);

int gec_run_threads(const GecRun *run);
GecScorerOptions gec_run_dev_scoring(const GecRun *run); // as sweep.metric asks

// Whether the stage `shortcuts` tries each on dev.
bool gec_run_tries_int8(const GecRun *run);
bool gec_run_tries_pruning(const GecRun *run);

// The config's, with those of the `chosen` shortcuts that the run tries.
GecDecodeSettings gec_run_decode_settings(const GecRun *run, GecDecodeSettings chosen);
GecDecodeSettings gec_run_fastest_decoding(const GecRun *run); // with each shortcut that it tries

// The rounds of training are [train], which is round 1, and then [train.2] and so on.
bool gec_run_pretrains(const GecRun *run);
int gec_run_last_round(const GecRun *run);
bool gec_run_fuses_in(const GecRun *run, int round); // whether that round reads BERT
GecName gec_round_name(int round);
