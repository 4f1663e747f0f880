// Trains the other members of an ensemble, each as a run of its own.
#include "pipeline/members.h"
#include "pipeline/runner.h"

typedef struct {
    const char *name;
    int64_t seed;
    const char *direction;
    double dev_loss;
} MemberResult;

typedef struct {
    int64_t left_to_right, right_to_left;
    GEC_LIST(MemberResult) members;
} Result;

static const GecField MEMBER_FIELDS[] = {
    {GEC_FIELD(MemberResult, name, TEXT)},
    {GEC_FIELD(MemberResult, seed, COUNT)},
    {GEC_FIELD(MemberResult, direction, TEXT)},
    {GEC_FIELD(MemberResult, dev_loss, REAL)},
    {0},
};

static const GecField FIELDS[] = {
    {GEC_FIELD(Result, left_to_right, COUNT)},
    {GEC_FIELD(Result, right_to_left, COUNT)},
    {GEC_FIELD(Result, members, LIST), GEC_ITEMS(MemberResult, MEMBER_FIELDS)},
    {0},
};

static bool is_enabled(const GecStageContext *context)
{
    return context->run->config->ensemble.enabled;
}

static bool is_intact(const GecStageContext *context)
{
    const GecRun *run = context->run;
    for (size_t i = 0; i < run->n_members; i++)
        for (size_t n = 0; n < run->members[i].states.n_stages; n++)
            if (run->members[i].states.stages[n].status != STAGE_DONE)
                return false;
    return true;
}

static GecCost estimate(const GecStageContext *context)
{
    (void)context;
    return (GecCost){0}; // the plan lists the members' own stages
}

static bool train_member(GecMember *member, GecArena *arena, MemberResult *result, GecError *err)
{
    fprintf(stderr, "ensemble: member %s, seed %d\n", member->name, member->config.run.seed);
    GecResults own = {0};
    bool ok = gec_run_stages(&member->run, &member->states, err) &&
              gec_stage_states_results(&member->states, arena, &own, err);
    *result = (MemberResult){
        member->name, member->config.run.seed,
        member->config.model.direction == CONFIG_RIGHT_TO_LEFT ? "right_to_left" : "left_to_right",
        gec_training_of(&own, gec_round_name(gec_run_last_round(&member->run)).text).dev_loss};
    json_decref(own.json);
    return ok || gec_fail_within(err, "%s", member->name);
}

static bool train_members(GecStageContext *context, void *out, GecError *err)
{
    const GecRun *run = context->run;
    Result *result = out;
    result->left_to_right = run->config->ensemble.left_to_right;
    result->right_to_left = run->config->ensemble.right_to_left;
    for (size_t i = 0; i < run->n_members; i++) {
        context->resumed_seconds += gec_stage_states_seconds(&run->members[i].states);
        MemberResult *own = GEC_PUSH(context->arena, &result->members, err);
        if (!own || !train_member(&run->members[i], context->arena, own, err))
            return false;
    }
    return true;
}

const GecStage gec_stage_ensemble = {
    .name = "ensemble",
    .reads = GEC_NAMES(GEC_ROUNDS),
    .keys = GEC_NAMES("ensemble."),
    .trains_members = true,
    .is_enabled = is_enabled,
    .is_intact = is_intact,
    .estimate = estimate,
    GEC_RESULT(Result, FIELDS),
    .run = train_members,
};
