#include "pipeline/members.h"

#include <errno.h>
#include <string.h>

// Far apart, so that the ensembles of neighbouring seeds have no member in common.
enum { SEED_STEP = 1000 };

static GecName name_of(int index, bool is_right_to_left)
{
    return gec_name("%s-%d", is_right_to_left ? "r2l" : "l2r", index + 1);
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
    member->run =
        (GecRun){config, run->env, run->data, run->origins, .member_number = member - run->members + 1};
    json_t *settings = member->run.settings = json_copy(run->settings);
    if (json_object_set_new(settings, "run.seed", json_integer(config->run.seed)) != 0 ||
        (is_right_to_left &&
         json_object_set_new(settings, "model.direction", json_string("right_to_left")) != 0))
        return gec_fail(err, "out of memory");
    return (member->name =
                gec_arena_printf(run->env->arena, err, "%s", name_of(index, is_right_to_left).text)) &&
           (config->run.dir = gec_run_path(run, "members/", member->name, err));
}

bool gec_members_make(GecRun *run, GecError *err)
{
    const GecEnsembleSection *section = &run->config->ensemble;
    int n_forward = section->left_to_right, n_all = n_forward + section->right_to_left;
    if (!section->enabled)
        return true;
    bool ok = (run->members = GEC_NEW(run->env->arena, GecMember, n_all - 1, err));
    for (int i = 1; ok && i < n_all; i++)
        ok = make_member(run, &run->members[run->n_members++], i < n_forward ? i : i - n_forward,
                         i >= n_forward, err);
    return ok;
}

void gec_members_close(GecRun *run)
{
    for (size_t i = 0; i < run->n_members; i++) {
        gec_stage_states_close(&run->members[i].states);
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
        for (int i = section->enabled ? counts[direction] : 0; ok && i < GEC_MAX_MEMBERS_A_DIRECTION; i++)
            ok = move_member(run, name_of(i, direction).text, "members", "spare-members", err);
    return ok;
}
