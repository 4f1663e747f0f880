// What the stages of a run share.
#pragma once

#include "base/files.h"
#include "base/json.h"
#include "data/corpus.h"
#include "data/m2.h"
#include "infer/models.h"
#include "score/scorer.h"
#include "seq2seq/corrector.h"
#include "train/config/config.h"
#include "train/loop.h"

// Where the run's BERT comes from. With neither a folder nor a store, it is made from scratch.
typedef struct {
    GecBertShape shape;
    GecWordPiece *wordpiece;
    const char *folder;
    const GecStore *store;
    bool has_other_labels; // the store's GED head than ged.labels asks for
    bool is_remote;        // in a dry run: not downloaded yet, so the shape is a guess
} GecBertOrigin;

typedef struct {
    const GecConfig *config;
    GecArena *arena;
    GecDevice *device;
    bool trains_in_bf16;
    GecRanks *ranks; // or NULL
    FILE *out;       // for the plan of a dry run, and the paths of the results

    // "section.key" → value. A key that names input files has their contents' digest instead, so that
    // moving a corpus changes nothing and editing it does.
    json_t *settings;

    // The inputs of the stages that the folder holds, unless they may be redone. Where a default has changed
    // since a run began, the run goes on as it began.
    json_t *earlier_inputs;

    GecPairs train, dev, mlm, ged;
    GecPairs later[GEC_MAX_LATER_ROUNDS];
    GecPairs held_out; // of data.train, for [calibration]; none of the above has their sources
    const struct GecCleanFiles *clean; // of [pseudo]; without any, no stage makes or uses pseudo-data
    const struct GecEvalSets *eval_sets;
    GecM2 dev_gold;  // empty without [train]
    json_t *corpora; // as results.json lists them

    GecBertOrigin bert;
    GecStore *init; // model.init, or NULL
    GecTransformerShape shape;

    const char *shared_folder; // of the stages that runs have in common; NULL if it shares none
    struct GecMember *members; // of its ensemble, besides itself
    size_t n_members;
    size_t member_number; // among another run's members, from 1; or 0

    const json_t *records;  // of its stages, as stages.json has them
    const char *address;    // of the stage under way
    GecModels models;       // loaded by the first stage that needs them
    double resumed_seconds; // that earlier attempts spent on the stage under way
} GecRun;

GecScorerOptions gec_run_scoring(const GecM2 *gold, GecConfigMetric metric);

// Each reads and checks its inputs before any work.
bool gec_run_read_corpora(GecRun *run, GecError *err);
bool gec_run_find_models(GecRun *run, bool may_download, GecError *err);
bool gec_run_find_clean_text(GecRun *run, GecError *err);
bool gec_run_choose_fusion(GecRun *run, GecError *err); // after those
bool gec_run_check_analysis(GecRun *run, GecError *err);

bool gec_run_set_digest(GecRun *run, const char *key, GecDigest digest, GecError *err);

// The file `name` + `suffix` in the run's folder.
const char *gec_run_path(const GecRun *run, const char *name, const char *suffix, GecError *err);

// A key for one stage's one use of randomness.
typedef enum { GEC_DRAW_WEIGHTS, GEC_DRAW_BATCHES, GEC_DRAW_DROPOUT, GEC_DRAW_ERRORS } GecDraw;
uint64_t gec_run_key(const GecRun *run, const char *stage, GecDraw draw);

// Fills in the paths and seed that follow from settings->stage, and trains.
bool gec_run_train(GecRun *run, GecTask *task, GecLoopSettings settings, GecLoopState *state, GecError *err);

// BERT as the stages before `stage` left it, under a new head.
GecBert *gec_run_open_bert(const GecRun *run, const char *stage, GecBertHead head, GecError *err);

// The trained model and the other members of its ensemble, with the config's decoding settings. The run owns
// them.
const GecModels *gec_run_models(GecRun *run, GecError *err);
// Their files, model.h5 first, as `correct` takes them. NULL if memory runs out.
const char **gec_run_model_paths(const GecRun *run, size_t *n_paths, GecError *err);
bool gec_run_decodes_in_int8(const GecRun *run);
bool gec_run_weights_digest(const GecRun *run, GecDigest *digest, GecError *err); // of model.h5
// Stores run->models.policy in model.h5: as its own, or as that of its ensemble.
bool gec_run_save_policy(const GecRun *run, GecError *err);
// Corrects as `correct` will, once the run has ended. The caller gives it λ values.
bool gec_run_proofreader(GecRun *run, GecProofreader *proofreader, GecError *err);
GecDecodeSettings gec_run_decode_settings(const GecRun *run);
