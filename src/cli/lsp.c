#include <libgen.h>
#include <signal.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/name.h"
#include "cli/check/project.h"
#include "cli/commands.h"
#include "serve/lsp/server.h"

#define SETTINGS "lambda|min-confidence|ignore|keep|keep-pattern|exclude"

enum { MAX_LIST_BYTES = 16 << 20 };

static const GecOption FLAGS[] = {GEC_EXCLUDE_FLAG, GEC_PROOFREADING_FLAGS, {0}};

typedef struct {
    const GecCheckFlags *flags;
    const char *model_path, *word_file; // the user's own, for documents outside any project; or NULL
    GectrainModel *model;
} Host;

static bool set_value(const GecOption *option, const json_t *value, GecCheckFlags *flags, GecArena *arena,
                      GecError *err)
{
    if (json_is_number(value))
        return gec_setting_parse(option, gec_name("%.17g", json_number_value(value)).text, flags, arena, err);
    return json_is_string(value) ? gec_setting_parse(option, json_string_value(value), flags, arena, err)
                                 : gec_fail(err, "expected a text or a number");
}

static bool apply_settings(const json_t *settings, GecCheckFlags *flags, GecArena *arena, GecError *err)
{
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)settings, key, value) {
        const GecOption *option = gec_setting_option(FLAGS, SETTINGS, key);
        if (!option)
            return gec_fail(err, "the editor's setting '%s' is none of " SETTINGS, key);
        size_t count = json_is_array(value) ? json_array_size(value) : !json_is_null(value);
        for (size_t i = 0; i < count; i++)
            if (!set_value(option, json_is_array(value) ? json_array_get(value, i) : value, flags, arena,
                           err))
                return gec_fail_within(err, "the editor's setting '%s'", key);
    }
    return true;
}

// A new file, and even its folder, may not have been saved yet.
static bool find_project(const char *path, const GecCheckFlags *flags, GecArena *arena, GecProject *project,
                         GecError *err)
{
    *project = (GecProject){"", *flags};
    if (!path)
        return true;
    char *saved = gec_arena_printf(arena, err, "%s", path);
    while (saved && !gec_file_exists(saved))
        saved = dirname(saved);
    return saved && gec_project_read(saved, FLAGS, flags, arena, project, err);
}

static bool begin(void *state, const char *path, const json_t *settings, GecArena *arena,
                  GecDocument *document, bool *is_excluded, GecError *err)
{
    const Host *host = state;
    GecCheckFlags flags = *host->flags;
    GecProject project;
    GecProofreading *proofreading = GEC_NEW(arena, GecProofreading, 1, err);
    *document = (GecDocument){0};
    flags.shared.keep_files.capacity = flags.shared.keep_files.count;
    bool ok =
        proofreading && apply_settings(settings, &flags, arena, err) &&
        (!host->word_file || !gec_file_exists(host->word_file) ||
         gec_text_list_add(&flags.shared.keep_files, host->word_file, arena, err)) &&
        find_project(path, &flags, arena, &project, err) &&
        gec_proofreading_read(&project.flags.shared, arena, proofreading, err) &&
        gec_proofreading_begin(proofreading, host->model, host->model_path, path ? path : "-", document, err);
    *is_excluded = ok && path && gec_project_excludes(&project, path);
    return ok;
}

static bool add_line(const char *path, const char *start, const char *word, GecArena *arena, GecError *err)
{
    size_t length = 0;
    const char *old = gec_file_exists(path) ? gec_file_read(path, MAX_LIST_BYTES, arena, &length, err) : "";
    if (!old ||
        !(gec_utf8_is_text(old, length) || gec_fail(err, "%s is not UTF-8, so add the word by hand", path)))
        return false;
    const char *ending = strstr(old, "\r\n") ? "\r\n" : "\n";
    const char *text = gec_arena_printf(arena, err, "%s%s%s%s%s", old,
                                        length && old[length - 1] != '\n' ? ending : "", start, word, ending);
    return text && gec_file_write_text(path, text, err);
}

// In a project it goes where `check` finds it too.
static bool keep(void *state, const char *path, const char *word, GecArena *arena, GecError *err)
{
    const Host *host = state;
    GecProject project;
    GecPath file;
    if (!find_project(path, host->flags, arena, &project, err))
        return false;
    if (*project.folder)
        return gec_path_format(&file, err, "%s/" GEC_PROJECT_FILE, project.folder) &&
               add_line(file.text, "keep = ", word, arena, err);
    return (host->word_file || gec_fail(err, "there is no place for kept words; set XDG_CONFIG_HOME")) &&
           gec_path_format(&file, err, "%s", host->word_file) && gec_make_folders(dirname(file.text), err) &&
           add_line(host->word_file, "", word, arena, err);
}

static bool run(const void *parsed, GecTextList operands, GecArena *arena, GecError *err)
{
    Host host = {parsed, .model_path = operands.items[0]};
    const char *config = getenv("XDG_CONFIG_HOME"), *home = config && *config ? config : getenv("HOME");
    signal(SIGPIPE, SIG_DFL);
    bool ok = (!home || (host.word_file = gec_arena_printf(arena, err, "%s%s/gectrain/keep.txt", home,
                                                           home == config ? "" : "/.config"))) &&
              gec_proofreading_read(&host.flags->shared, arena, &(GecProofreading){0}, err) &&
              (host.model = gec_proofreading_open(&host.flags->shared, operands, err)) &&
              gec_lsp_serve(&(GecLspHost){&host, begin, keep}, stdin, stdout, err);
    gectrain_close(host.model);
    return ok;
}

const GecCommand gec_command_lsp = {
    .name = "lsp",
    .operands = "MODEL...",
    .summary = "A language server, which shows an editor the errors and their fixes",
    .details = "It speaks on standard input and output. A project's settings and words are read from the "
               "nearest\n" GEC_PROJECT_FILE ", as for check.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(GecCheckFlags),
    .run = run,
};
