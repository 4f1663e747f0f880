#include "pipeline/stage_settings.h"

#include <stdlib.h>
#include <string.h>

json_t *gec_settings_of_config(const GecConfig *config, GecError *err)
{
    json_t *sections = gec_config_to_json(config, err), *section, *value;
    json_t *inputs = sections ? gec_json_made(json_object(), err) : NULL;
    const char *section_name, *key;
    bool ok = inputs;
    json_object_foreach (sections, section_name, section)
        json_object_foreach (section, key, value)
            ok = ok && (json_object_set(inputs, gec_name("%s.%s", section_name, key).text, value) == 0 ||
                        gec_fail(err, "out of memory"));
    json_decref(sections);
    if (ok)
        return inputs;
    json_decref(inputs);
    return NULL;
}

bool gec_settings_settle_model(GecRun *run, GecError *err)
{
    static const char *const TIES[] = {
        [GEC_TIE_NONE] = "none", [GEC_TIE_DECODER] = "decoder", [GEC_TIE_ALL] = "all"};
    const GecModelSection *model = &run->config->model;
    const GecTransformerShape *shape = &run->origins->shape;
    json_object_del(run->settings, "model.arch");
    json_t *settled =
        json_pack("{si si si si si ss}", "model.encoder_layers", shape->n_encoder_layers,
                  "model.decoder_layers", shape->n_decoder_layers, "model.width", shape->width, "model.heads",
                  shape->n_heads, "model.ffn", shape->ffn_width, "model.tie", TIES[shape->tying]);
    settled = gec_json_with_text(settled, "model.fusion", shape->adds_bert ? "add" : "average");
    if (!model->init && model->direction == CONFIG_LEFT_TO_RIGHT)
        settled = gec_json_with_text(settled, "model.direction", "auto");
    return json_object_update_new(run->settings, settled) == 0 || gec_fail(err, "out of memory");
}

static bool is_among(const char *key, const char *const *keys)
{
    for (; *keys; keys++) {
        const char *name = *keys + (**keys == '!');
        size_t length = strlen(name);
        if (name[length - 1] == '.' ? strncmp(key, name, length) == 0 && !strchr(key + length, '.')
                                    : strcmp(key, name) == 0)
            return name == *keys;
    }
    return false;
}

bool gec_settings_select(json_t *inputs, const GecRun *run, const char *const *keys)
{
    const char *key;
    json_t *value;
    json_object_foreach (run->settings, key, value)
        if (is_among(key, keys) && json_object_set(inputs, key, value) != 0)
            return false;
    return true;
}

// As stages.json would hold it, since that is what a stored value can be compared with.
static const char *value_text(const json_t *value, GecArena *arena, GecError *err)
{
    if (!value)
        return "not set";
    char *text = gec_json_encode(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15), err);
    const char *copy = text ? gec_arena_printf(arena, err, "%s", text) : NULL;
    free(text);
    return copy;
}

// Adds to *change if the key's value differs.
static bool compare_key(GecArena *arena, const char *key, const json_t *before, const json_t *now,
                        const char **change, GecError *err)
{
    const char *old_text = value_text(before, arena, err), *new_text = value_text(now, arena, err);
    if (!old_text || !new_text)
        return false;
    // In a dry run, a model that is not downloaded has only its name.
    bool is_remote = (strcmp(key, "bert.model") == 0 || strcmp(key, "model.init") == 0) &&
                     json_is_object(before) && json_is_string(now);
    if (strcmp(old_text, new_text) == 0 || is_remote)
        return true;
    const char *phrase =
        json_is_object(before) || json_is_object(now)
            ? gec_arena_printf(arena, err, "the contents of %s changed", key)
            : gec_arena_printf(arena, err, "%s was %s and is now %s", key, old_text, new_text);
    *change = phrase && *change ? gec_arena_printf(arena, err, "%s; %s", *change, phrase) : phrase;
    return *change;
}

static bool is_switch(const char *key)
{
    return strstr(key, ".enabled");
}

// A stage that came or went is named by its switch alone, not by all of its keys.
bool gec_settings_compare(const GecRun *run, json_t *before, json_t *now, json_t *defaults,
                          const char **change, GecError *err)
{
    const char *key;
    json_t *value;
    bool ok = true;
    json_object_foreach (now, key, value) {
        const json_t *old = json_object_get(before, key);
        if (old || is_switch(key))
            ok = ok && compare_key(run->env->arena, key, old ? old : json_false(), value, change, err);
    }
    json_object_foreach (before, key, value)
        if (is_switch(key) && !json_object_get(now, key))
            ok = ok && compare_key(run->env->arena, key, value, json_false(), change, err);
    if (*change)
        return ok;
    json_object_foreach (now, key, value)
        if (!is_switch(key) && !json_object_get(before, key))
            ok = ok && compare_key(run->env->arena, key, json_object_get(defaults, key), value, change, err);
    return ok;
}

bool gec_settings_address(const GecRun *run, const char *stage, const json_t *inputs, GecDigest *address,
                          GecError *err)
{
    char *text = gec_json_encode(inputs, JSON_SORT_KEYS | JSON_COMPACT, err);
    GecHasher *hasher = text ? gec_hasher_new(err) : NULL;
    if (hasher) {
        const char *const parts[] = {GEC_VERSION, run->env->device->is_gpu ? "gpu" : "cpu", stage, text};
        for (size_t i = 0; i < GEC_COUNT(parts); i++)
            gec_hasher_add_text(hasher, parts[i]);
        *address = gec_hasher_finish(hasher);
    }
    free(text);
    return hasher;
}
