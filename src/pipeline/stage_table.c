// The stages, in the order that they run.
#include "pipeline/stage.h"

// clang-format off
#define STAGES(X) \
    X(gec_stage_vocab) \
    X(gec_stage_tags) \
    X(gec_stage_mlm) \
    X(gec_stage_ged) \
    X(gec_stage_reverse) \
    X(gec_stage_pseudo) \
    X(gec_stage_distill) \
    X(gec_stage_pretrain) \
    X(gec_stage_train) \
    X(gec_stage_train_2) \
    X(gec_stage_train_3) \
    X(gec_stage_train_4) \
    X(gec_stage_ensemble) \
    X(gec_stage_combine) \
    X(gec_stage_shortcuts) \
    X(gec_stage_calibration) \
    X(gec_stage_sweep) \
    X(gec_stage_eval) \
    X(gec_stage_analysis)
// clang-format on

#define DECLARE(stage) extern const GecStage stage;
STAGES(DECLARE)

#define ADDRESS(stage) &(stage),
const GecStage *const gec_stages[] = {STAGES(ADDRESS) NULL};

_Static_assert(GEC_COUNT(gec_stages) <= GEC_MAX_STAGES, "a run's states have room for every stage");
