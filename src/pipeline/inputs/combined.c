#include "pipeline/inputs/combined.h"

#include <string.h>
#include <strings.h>

#include "infer/model_file.h"
#include "pipeline/stage_state.h"

static bool applies_to_members(const char *override)
{
    static const char *const STARTS[] = {"data.",       "calibration.",  "run.device",
                                         "run.threads", "run.precision", "run.share"};
    for (size_t i = 0; i < GEC_COUNT(STARTS); i++)
        if (strncasecmp(override, STARTS[i], strlen(STARTS[i])) == 0)
            return true;
    return false;
}

static bool name_same_corpora(GecCorpusNames a, GecCorpusNames b)
{
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (strcmp(a.items[i].path, b.items[i].path) != 0)
            return false;
    return a.count == b.count;
}

static bool holds_out_alike(const GecConfig *a, const GecConfig *b)
{
    GecCalibrationSection x = a->calibration, y = b->calibration;
    return name_same_corpora(a->data.train, b->data.train) && x.enabled == y.enabled && x.share == y.share &&
           x.max_sentences == y.max_sentences && x.first_corpus_only == y.first_corpus_only;
}

static bool fail_to_hold_out(const GecConfig *member, GecError *err)
{
    return gec_fail(err,
                    "%s does not hold out the sentences that the combination learns from; give both the same "
                    "[data] and [calibration]",
                    member->path);
}

const GecConfig *gec_combined_config(const GecConfig *config, size_t member, GecArena *arena, GecError *err)
{
    GecTextList overrides = {0};
    for (size_t i = 0; i < config->overrides.count; i++)
        if (applies_to_members(config->overrides.items[i]) &&
            !gec_text_list_add(&overrides, config->overrides.items[i], arena, err))
            return NULL;
    const char *path = gec_config_beside(config, config->combine.members.items[member].path, arena, err);
    GecConfig *own = path ? gec_config_read(path, overrides.items, overrides.count, arena, err) : NULL;
    if (!own || !(own->train.enabled || gec_fail(err, "%s has no [train] section", path)) ||
        !(holds_out_alike(own, config) || fail_to_hold_out(own, err)))
        return NULL;
    if (strcmp(own->run.dir, gec_name("runs/%s", own->name).text) != 0)
        return own;
    const char *dir = config->run.dir;
    int n_bytes = (int)strlen(dir);
    while (n_bytes && dir[n_bytes - 1] == '/')
        n_bytes--;
    while (n_bytes && dir[n_bytes - 1] != '/')
        n_bytes--;
    return (own->run.dir = gec_arena_printf(arena, err, "%.*s%s", n_bytes, dir, own->name)) ? own : NULL;
}

static bool check_held_out(const GecRun *run, const GecConfig *member, GecError *err)
{
    static const char KEY[] = "calibration.held_out";
    json_t *records = gec_stage_states_read(member->run.dir, err);
    const json_t *inputs = json_object_get(json_object_get(records, "calibration"), "inputs");
    bool ok = records && (json_equal(json_object_get(inputs, KEY), json_object_get(run->settings, KEY)) ||
                          fail_to_hold_out(member, err));
    json_decref(records);
    return ok;
}

// By its weights alone, since a member's own sweep changes its file.
static bool add_member(GecRun *run, const GecConfig *member, bool is_dry, GecHasher *hasher, GecError *err)
{
    const char *path = gec_arena_printf(run->env->arena, err, "%s/" GEC_MODEL_FILE, member->run.dir);
    if (!gec_text_list_add(&run->origins->combined, path, run->env->arena, err))
        return false;
    if (is_dry && !gec_file_exists(path))
        return true;
    GecDigest digest;
    GecModel *model = gec_model_file_open(path, run->env->device, err);
    bool ok = model && gec_model_digest(model, &digest, err) && (is_dry || check_held_out(run, member, err));
    gec_model_free(model);
    if (ok)
        gec_hasher_add_text(hasher, digest.hex);
    return ok;
}

bool gec_run_find_combined(GecRun *run, bool is_dry, GecError *err)
{
    const GecConfig *config = run->config;
    if (!config->combine.enabled)
        return true;
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    bool ok = true;
    for (size_t m = 0; ok && m < config->combine.members.count; m++) {
        const GecConfig *member = gec_combined_config(config, m, run->env->arena, err);
        ok = member && add_member(run, member, is_dry, hasher, err);
    }
    GecDigest digest = gec_hasher_finish(hasher);
    return (ok && gec_run_set_digest(run, "combine.members", digest, err)) ||
           gec_fail_within(err, "combine.members");
}
