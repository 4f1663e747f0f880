// Stacks a config's layers, then settles what depends on several keys.
#include "config/config.h"

#include <string.h>

#include "base/files.h"
#include "base/installed.h"
#include "config/layers.h"
#include "train/selection.h"

static bool settle_bert(const GecLayers *layers, GecError *err)
{
    GecConfig *config = layers->config;
    const GecSection *section = gec_section_find("bert", err);
    config->bert.is_switched_off = layers->is_switched_off[gec_section_index(section)];
    if (config->mlm.enabled || config->ged.enabled || config->tagger.enabled) {
        const char *stage = config->mlm.enabled ? "mlm" : config->ged.enabled ? "ged" : "tagger";
        if (config->bert.is_switched_off)
            return gec_fail(err, "[%s] needs [bert], which is switched off; set %s.enabled = false too",
                            stage, stage);
        config->bert.enabled = true;
    }
    if (!config->mlm.train.count)
        config->mlm.train = config->data.train;
    if (!config->ged.train.count)
        config->ged.train = config->data.train;
    if (config->bert.width % config->bert.heads)
        return gec_fail(err, "bert.width (%d) must be a multiple of bert.heads (%d)", config->bert.width,
                        config->bert.heads);
    return true;
}

static void settle_dropout(const GecLayers *layers, const char *name, GecTrainSection *fields, GecError *err)
{
    const GecSection *section = gec_section_find(name, err);
    if (!layers->is_set[gec_section_index(section)]
                       [gec_option_find(section, "dropout", err) - section->options])
        fields->dropout = layers->config->model.dropout;
}

// The keys that a later round leaves unset are those of [train].
static void inherit_round(const GecLayers *layers, const GecSection *section, GecTrainSection *round)
{
    for (size_t i = 1; i < gec_section_train.n_options; i++) { // past `enabled`
        const GecOption *option = &section->options[i];
        if (!layers->is_set[gec_section_index(section)][i])
            memcpy((char *)round + option->offset, (const char *)&layers->config->train + option->offset,
                   option->type == OPTION_REAL ? sizeof(double) : sizeof(int));
    }
    if (!round->train.count)
        round->train = layers->config->data.train;
    if (round->first_corpus_only)
        round->train.count = 1;
}

static bool check_selection(const char *name, const GecTrainSection *round, GecError *err)
{
    return !round->enabled || round->validations || round->select == GEC_SELECT_LOSS ||
           gec_fail(err, "%s.select needs validations, but %s.validations is 0", name, name);
}

static bool settle_training(const GecLayers *layers, GecError *err)
{
    GecConfig *config = layers->config;
    config->train.dropout = config->model.dropout;
    settle_dropout(layers, "reverse", &config->reverse, err);
    settle_dropout(layers, "pretrain", &config->pretrain, err);
    if (!check_selection("train", &config->train, err))
        return false;
    for (int i = 0; i < GEC_MAX_LATER_ROUNDS; i++) {
        const GecSection *section = &gec_sections_later[i];
        inherit_round(layers, section, &config->later[i]);
        settle_dropout(layers, section->name, &config->later[i], err);
        if (!check_selection(section->name, &config->later[i], err))
            return false;
        if (config->later[i].enabled && !(i ? config->later[i - 1] : config->train).enabled)
            return gec_fail(err, "[%s] goes on from [%s], which is missing or switched off", section->name,
                            i ? section[-1].name : "train");
    }
    return true;
}

static bool check_corpora(const GecConfig *config, GecError *err)
{
    return config->data.train.count ||
           gec_fail(err, "data.train is missing: name the training corpora in [data]");
}

static bool settle_names(GecConfig *config, const char *path, GecArena *arena, GecError *err)
{
    const char *file = strcmp(path, "-") == 0 ? "stdin" : basename(path), *dot = strrchr(file, '.');
    size_t length = dot && dot > file ? (size_t)(dot - file) : strlen(file);
    if (!(config->path = gec_arena_strndup(arena, path, strlen(path), err)) ||
        !(config->name = gec_arena_strndup(arena, file, length, err)))
        return false;
    return config->run.dir || (config->run.dir = gec_arena_printf(arena, err, "runs/%s", config->name));
}

static GecConfig *read_config(GecLayers layers, const char *path, const char *const *overrides,
                              size_t n_overrides, GecError *err)
{
    GecArena *arena = layers.arena;
    GecConfig *config = layers.config = GEC_NEW(arena, GecConfig, 1, err);
    GecPath installed;
    if (!gec_file_exists(path) && gec_installed_find(path, &installed))
        path = installed.text;
    if (!config || !gec_layers_add_defaults(&layers, err) || !gec_layers_add_file(&layers, path, err) ||
        !gec_layers_add_overrides(&layers, overrides, n_overrides, err))
        return NULL;
    for (size_t i = 0; i < n_overrides; i++)
        if (!gec_text_list_add(&config->overrides, overrides[i], arena, err))
            return NULL;
    if (check_corpora(config, err) &&
        (config->tagger.enabled || gec_model_section_settle(&config->model, err)) &&
        settle_bert(&layers, err) && settle_training(&layers, err) &&
        (gec_lambda_grid_check(config->sweep.grid, err) || gec_fail_within(err, "[sweep]")) &&
        settle_names(config, path, arena, err))
        return config;
    gec_error_prefix(err, "%s", path);
    return NULL;
}

GecConfig *gec_config_read(const char *path, const char *const *overrides, size_t n_overrides,
                           GecArena *arena, GecError *err)
{
    return read_config((GecLayers){.arena = arena}, path, overrides, n_overrides, err);
}

GecConfig *gec_config_read_as_one_of_many(const char *path, const char *const *overrides, size_t n_overrides,
                                          GecArena *arena, GecError *err)
{
    GecLayers layers = {.arena = arena, .overrides_keep_switches = true};
    return read_config(layers, path, overrides, n_overrides, err);
}

const char *gec_config_beside(const GecConfig *config, const char *name, GecArena *arena, GecError *err)
{
    int n_folder_bytes = name[0] == '/' ? 0 : (int)(basename(config->path) - config->path);
    const char *beside = gec_arena_printf(arena, err, "%.*s%s", n_folder_bytes, config->path, name);
    return !beside || gec_file_exists(beside) ? beside : name;
}

const GecConfig *gec_config_defaults(GecArena *arena, GecError *err)
{
    GecLayers layers = {.config = GEC_NEW(arena, GecConfig, 1, err), .arena = arena};
    return layers.config && gec_layers_add_defaults(&layers, err) ? layers.config : NULL;
}

static json_t *section_to_json(const GecSection *section, const char *fields)
{
    json_t *keys = json_object();
    for (size_t i = 0; keys && i < section->n_options; i++) {
        const GecOption *option = &section->options[i];
        if (json_object_set_new(keys, option->name, gec_option_to_json(option, fields + option->offset))) {
            json_decref(keys);
            return NULL;
        }
    }
    return keys;
}

json_t *gec_config_to_json(const GecConfig *config, GecError *err)
{
    json_t *settings = json_object();
    for (size_t n = 0; n < GEC_N_SECTIONS; n++) {
        const GecSection *section = gec_sections[n];
        json_t *keys = section_to_json(section, (const char *)config + gec_section_offset(section));
        if (json_object_set_new(settings, section->name, keys)) {
            gec_error_set(err, "cannot record the settings of [%s]: a path is not UTF-8, or memory ran out",
                          section->name);
            json_decref(settings);
            return NULL;
        }
    }
    return settings;
}
