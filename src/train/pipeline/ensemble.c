#include "train/pipeline/ensemble.h"

#include <errno.h>
#include <string.h>

#include "train/pipeline/runner.h"

// Far apart, so that the ensembles of neighbouring seeds have no member in common.
enum { SEED_STEP = 1000 };

static bool is_enabled(const GecRun *run)
{
    return run->config->ensemble.enabled;
}

static GecScope name_of(int index, bool is_right_to_left)
{
    return gec_scope("%s-%d", is_right_to_left ? "r2l" : "l2r", index + 1);
}

// The two members of one number have one seed, and so share the stages that know no direction.
static bool make_member(const GecRun *run, GecMember *member, int index, bool is_right_to_left, GecError *err)
{
    GecConfig *config = &member->config;
    *config = *run->config;
    config->run.seed = (int)(((unsigned)config->run.seed + SEED_STEP * index) & INT_MAX);
    config->model.direction = is_right_to_left ? CONFIG_RIGHT_TO_LEFT : config->model.direction;
    config->ensemble.enabled = config->calibration.enabled = config->sweep.enabled = config->eval.enabled =
        config->analysis.enabled = false;
    member->run = *run;
    member->run.config = config;
    member->run.member_number = member - run->members + 1;
    member->run.members = NULL;
    member->run.n_members = 0;
    json_t *settings = member->run.settings = json_copy(run->settings);
    if (json_object_set_new(settings, "run.seed", json_integer(config->run.seed)) != 0 ||
        (is_right_to_left &&
         json_object_set_new(settings, "model.direction", json_string("right_to_left")) != 0))
        return gec_fail(err, "out of memory");
    return (member->name = gec_arena_printf(run->arena, err, "%s", name_of(index, is_right_to_left).text)) &&
           (config->run.dir = gec_run_path(run, "members/", member->name, err));
}

bool gec_members_make(GecRun *run, GecError *err)
{
    const GecEnsembleSection *section = &run->config->ensemble;
    int n_forward = section->left_to_right, n_all = n_forward + section->right_to_left;
    if (!is_enabled(run))
        return true;
    bool ok = (run->members = GEC_NEW(run->arena, GecMember, n_all - 1, err));
    for (int i = 1; ok && i < n_all; i++)
        ok = make_member(run, &run->members[run->n_members++], i < n_forward ? i : i - n_forward,
                         i >= n_forward, err);
    return ok;
}

void gec_members_close(GecRun *run)
{
    for (size_t i = 0; i < run->n_members; i++) {
        gec_ledger_close(&run->members[i].ledger);
        json_decref(run->members[i].run.settings);
    }
}

static bool move_member(const GecRun *run, const char *name, const char *from, const char *to, GecError *err)
{
    const char *dir = run->config->run.dir;
    GecPath old, folder, new;
    if (!gec_path_format(&old, err, "%s/%s/%s", dir, from, name) ||
        !gec_path_format(&folder, err, "%s/%s", dir, to) ||
        !gec_path_format(&new, err, "%s/%s", folder.text, name))
        return false;
    if (!gec_is_folder(old.text) || gec_is_folder(new.text))
        return true;
    if (!gec_make_folders(folder.text, err))
        return false;
    if (rename(old.text, new.text) != 0)
        return gec_fail(err, "cannot move %s to %s: %s", old.text, new.text, strerror(errno));
    fprintf(stderr, "ensemble: moved %s to %s\n", old.text, folder.text);
    return true;
}

bool gec_members_recall(const GecRun *run, GecError *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < run->n_members; i++)
        ok = move_member(run, run->members[i].name, "spare-members", "members", err);
    return ok;
}

bool gec_members_set_aside(const GecRun *run, GecError *err)
{
    const GecEnsembleSection *section = &run->config->ensemble;
    const int counts[] = {section->left_to_right, section->right_to_left};
    bool ok = true;
    for (int direction = 0; direction < 2; direction++)
        for (int i = is_enabled(run) ? counts[direction] : 0; ok && i < GEC_MAX_MEMBERS_A_DIRECTION; i++)
            ok = move_member(run, name_of(i, direction).text, "members", "spare-members", err);
    return ok;
}

static bool is_intact(const GecRun *run)
{
    for (size_t i = 0; i < run->n_members; i++)
        for (size_t n = 0; n < run->members[i].ledger.n_stages; n++)
            if (run->members[i].ledger.stages[n].status != STAGE_DONE)
                return false;
    return true;
}

static GecCost estimate(const GecRun *run)
{
    (void)run;
    return (GecCost){0}; // the plan lists the members' own stages
}

static json_t *describe(const GecMember *member)
{
    const char *last = member->ledger.stages[member->ledger.n_stages - 1].stage->name;
    json_t *summary = json_object_get(json_object_get(member->ledger.records, last), "summary");
    return json_pack("{ss si ss sO*}", "name", member->name, "seed", member->config.run.seed, "direction",
                     member->config.model.direction == CONFIG_RIGHT_TO_LEFT ? "right_to_left"
                                                                            : "left_to_right",
                     "dev_loss", json_object_get(json_object_get(summary, last), "dev_loss"));
}

static json_t *train_members(GecRun *run, GecArena *arena, GecError *err)
{
    (void)arena;
    const GecEnsembleSection *section = &run->config->ensemble;
    json_t *members = gec_json_made(json_array(), err);
    bool ok = members;
    for (size_t i = 0; ok && i < run->n_members; i++) {
        GecMember *member = &run->members[i];
        fprintf(stderr, "ensemble: member %s, seed %d\n", member->name, member->config.run.seed);
        run->resumed_seconds += gec_ledger_seconds(&member->ledger);
        ok = (gec_run_stages(&member->run, &member->ledger, err) ||
              gec_fail_within(err, "%s", member->name)) &&
             (json_array_append_new(members, describe(member)) == 0 || gec_fail(err, "out of memory"));
    }
    json_t *summary =
        ok ? gec_json_made(json_pack("{s{si si sO}}", "ensemble", "left_to_right", section->left_to_right,
                                     "right_to_left", section->right_to_left, "members", members),
                           err)
           : NULL;
    json_decref(members);
    return summary;
}

const GecStage gec_stage_ensemble = {
    .name = "ensemble",
    .keys = (const char *const[]){"ensemble.", NULL},
    .is_enabled = is_enabled,
    .is_intact = is_intact,
    .estimate = estimate,
    .run = train_members,
};
