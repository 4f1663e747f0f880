// The members of an ensemble. The first is the run itself; each other one is a run of its own, in a folder
// under members/, that differs in its seed and direction.
#pragma once

#include "pipeline/stage_state.h"

typedef struct GecMember {
    const char *name; // "l2r-2", "r2l-1"
    GecConfig config;
    GecRun run; // with this config
    GecStageStates states;
} GecMember;

// Fills run->members, whose `states` are left to open. They are to be closed even after a failure.
bool gec_members_make(GecRun *run, GecError *err);
void gec_members_close(GecRun *run);

// members/ holds just the run's own, so that members/*/model.h5 names its ensemble. Those of an earlier and
// larger one wait in spare-members/, from where the first of these brings back any that are wanted again.
bool gec_members_recall(const GecRun *run, GecError *err);
bool gec_members_set_aside(const GecRun *run, GecError *err);
