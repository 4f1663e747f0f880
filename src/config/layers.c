// The INI syntax is read here because inih hides empty sections, which switch stages on, and cuts long lines.
#include "config/layers.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "base/installed.h"
#include "base/lines.h"
#include "base/utf8.h"

enum { MAX_FILES = 64, MAX_INCLUDE_DEPTH = 16 };

typedef struct Layer {
    GecLayers *layers;
    const struct Layer *includer;
    int depth;
    const char *path;
    struct stat identity;
    size_t line_number;
    const GecSection *section;
    GecCorpusNames *open_list; // which lines indented by more than `list_indent` extend
    size_t list_indent;
    bool has_switch[GEC_N_SECTIONS];
    size_t line_of_key[GEC_N_SECTIONS][GEC_MAX_SECTION_OPTIONS];
} Layer;

static void *field_of(GecConfig *config, const GecSection *section, const GecOption *option)
{
    return (char *)config + gec_section_offset(section) + option->offset;
}

bool gec_layers_add_defaults(GecLayers *layers, GecError *err)
{
    for (size_t n = 0; n < GEC_N_SECTIONS; n++) {
        const GecSection *section = gec_sections[n];
        for (const GecOption *option = section->options; option < section->options + section->n_options;
             option++)
            if (option->initial &&
                !gec_option_parse(option, option->initial, field_of(layers->config, section, option),
                                  layers->arena, err))
                return false;
    }
    return true;
}

// To name a section switches it on, unless the same layer says otherwise.
static bool enter_section(Layer *layer, const char *name, GecError *err)
{
    if (!(layer->section = gec_section_find(name, err)))
        return false;
    size_t index = gec_section_index(layer->section);
    if (!layer->has_switch[index] && (layer->path || !layer->layers->overrides_keep_switches)) {
        *(bool *)((char *)layer->layers->config + gec_section_offset(layer->section)) =
            true; // `enabled` comes first
        layer->layers->is_switched_off[index] = false;
    }
    return true;
}

static bool set_key(Layer *layer, const char *key, const char *value, GecError *err)
{
    const GecSection *section = layer->section;
    const GecOption *option = gec_option_find(section, key, err);
    if (!option)
        return false;
    size_t index = gec_section_index(section), *line = &layer->line_of_key[index][option - section->options];
    if (*line)
        return gec_fail(err, "%s.%s is already set on line %zu", section->name, option->name, *line);
    *line = layer->line_number;
    layer->layers->is_set[index][option - section->options] = true;

    void *field = field_of(layer->layers->config, section, option);
    if (!gec_option_parse(option, value, field, layer->layers->arena, err))
        return gec_fail_within(err, "%s.%s", section->name, option->name);
    if (field == &layer->layers->config->run.cpu_alternative)
        layer->layers->config->run.inherits_alternative = layer->includer;
    if (option->type == OPTION_CORPORA)
        layer->open_list = field;
    if (strcmp(option->name, "enabled") == 0) {
        layer->has_switch[index] = true;
        layer->layers->is_switched_off[index] = !*(bool *)field;
    }
    return true;
}

static char *without_comment(char *line)
{
    bool is_quoted = false;
    for (char *at = line; *at; at++) {
        is_quoted ^= *at == '"';
        if (!is_quoted && (*at == '#' || *at == ';') && (at == line || isspace((unsigned char)at[-1]))) {
            *at = '\0';
            break;
        }
    }
    return gec_trim(line);
}

static char *without_quotes(char *value)
{
    size_t length = strlen(value);
    if (length < 2 || value[0] != '"' || strchr(value + 1, '"') != value + length - 1)
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

// A path may hold "=" too, but a setting has only a name before it.
static bool looks_like_setting(const char *text)
{
    while (isalnum((unsigned char)*text) || *text == '_')
        text++;
    return text[strspn(text, " \t")] == '=';
}

static bool read_file(GecLayers *layers, const char *path, const Layer *includer, GecError *err);

static bool include(const Layer *layer, const char *name, GecError *err)
{
    if (layer->section)
        return gec_fail(err, "include must come before the first section");
    if (!*name)
        return gec_fail(err, "include needs a file");
    const char *slash = name[0] == '/' ? NULL : strrchr(layer->path, '/');
    GecPath path, shipped, installed;
    if (!gec_path_format(&path, err, "%.*s%s", slash ? (int)(slash + 1 - layer->path) : 0, layer->path,
                         name) ||
        !gec_path_format(&shipped, err, "configs/%s", name))
        return false;
    bool is_installed = !gec_file_exists(path.text) && gec_installed_find(shipped.text, &installed);
    return read_file(layer->layers, is_installed ? installed.text : path.text, layer, err);
}

static bool read_line(Layer *layer, char *line, GecError *err)
{
    size_t indent = strspn(line, " \t");
    char *text = without_comment(line);
    if (!*text)
        return true;
    if (layer->open_list && indent > layer->list_indent && *text != '[' && !looks_like_setting(text))
        return gec_corpora_extend(layer->open_list, without_quotes(text), layer->layers->arena, err);
    layer->open_list = NULL;
    layer->list_indent = indent;

    char *last = text + strlen(text) - 1, *equals = strchr(text, '=');
    if (*text == '[' && *last == ']') {
        *last = '\0';
        return enter_section(layer, gec_trim(text + 1), err);
    }
    if (!equals || equals == text || *text == '[')
        return gec_fail(err, "expected [section] or key = value, not '%.200s'", text);
    *equals = '\0';
    const char *key = gec_trim(text), *value = without_quotes(gec_trim(equals + 1));
    if (strcasecmp(key, "include") == 0)
        return include(layer, value, err);
    if (!layer->section)
        return gec_fail(err, "the key %.64s needs a [section] above it", key);
    return set_key(layer, key, value, err);
}

static bool read_file(GecLayers *layers, const char *path, const Layer *includer, GecError *err)
{
    Layer layer = {
        .layers = layers, .includer = includer, .depth = includer ? includer->depth + 1 : 0, .path = path};
    if (stat(path, &layer.identity) == 0)
        for (const Layer *outer = includer; outer; outer = outer->includer)
            if (outer->identity.st_dev == layer.identity.st_dev &&
                outer->identity.st_ino == layer.identity.st_ino)
                return gec_fail(err, "%s includes itself", outer->path);
    if (layer.depth > MAX_INCLUDE_DEPTH)
        return gec_fail(err, "includes may be nested at most %d deep", MAX_INCLUDE_DEPTH);
    if (++layers->n_files > MAX_FILES)
        return gec_fail(err, "a config may be made of at most %d files", MAX_FILES);

    GecLineReader *reader = gec_line_reader_open(path, err);
    GecLine line;
    bool ok = reader;
    while (ok && (ok = gec_line_reader_next(reader, &line, err)) && line.text) {
        layer.line_number = line.number;
        ok = read_line(&layer, line.text, err);
        // In a long chain of includes, the outer places would push the cause out of the message.
        if (!ok && strlen(err->message) < sizeof err->message / 2)
            gec_error_prefix(err, "%s:%zu", gec_input_name(path), line.number);
    }
    gec_line_reader_close(reader);
    return ok;
}

bool gec_layers_add_file(GecLayers *layers, const char *path, GecError *err)
{
    return read_file(layers, path, NULL, err);
}

static bool read_override(Layer *layer, char *text, GecError *err)
{
    char *equals = strchr(text, '='), *dot = equals ? memrchr(text, '.', equals - text) : NULL;
    if (!gec_utf8_is_text(text, strlen(text)))
        return gec_fail(err, "a setting is not UTF-8 text");
    if (!dot)
        return gec_fail(err, "expected section.key=value, not '%.200s'", text);
    *dot = *equals = '\0';
    return enter_section(layer, gec_trim(text), err) &&
           set_key(layer, gec_trim(dot + 1), gec_trim(equals + 1), err);
}

bool gec_layers_add_overrides(GecLayers *layers, const char *const *overrides, size_t count, GecError *err)
{
    Layer layer = {.layers = layers}; // without line numbers, a key may repeat and the last one wins
    for (size_t i = 0; i < count; i++) {
        char *copy = gec_arena_strndup(layers->arena, overrides[i], strlen(overrides[i]), err);
        if (!copy)
            return false;
        if (!read_override(&layer, copy, err))
            return gec_fail_usage(err, "on the command line: %s", err->message);
    }
    return true;
}
