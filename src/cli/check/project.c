#include "cli/check/project.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/choice.h"
#include "base/files.h"
#include "base/name.h"

#define KEYS "lambda|min-confidence|ignore|keep|keep-file|keep-pattern|exclude|encoding"

// Other people's files, and those that are text only by their names.
#define SKIPPED_NAMES                                                                                        \
    "node_modules|CMakeLists.txt|requirements.txt|robots.txt|LICENSE.txt|LICENSE.md|COPYING.txt"

static bool is_set(const GecOption *option, const GecCheckFlags *flags)
{
    const void *field = (const char *)flags + option->offset;
    return option->type == OPTION_REAL ? !isnan(*(const double *)field)
                                       : option->type == OPTION_TEXT && *(const char *const *)field;
}

const GecOption *gec_setting_option(const GecOption *options, const char *keys, const char *key)
{
    GecName name = gec_name("%s", key);
    for (char *at = name.text; (at = strchr(at, '_'));)
        *at = '-';
    if (gec_choice_index(keys, name.text) < 0)
        return NULL;
    while (strcasecmp(options->name + 2, name.text) != 0)
        options++;
    return options;
}

bool gec_setting_parse(const GecOption *option, const char *text, GecCheckFlags *flags, GecArena *arena,
                       GecError *err)
{
    void *field = (char *)flags + option->offset;
    if (option->type == OPTION_LIST) // so that it is copied before it grows
        ((GecTextList *)field)->capacity = ((GecTextList *)field)->count;
    return gec_option_parse(option, text, field, arena, err);
}

static bool read_setting(char *line, const GecOption *options, const GecCheckFlags *given, GecArena *arena,
                         GecProject *project, GecError *err)
{
    char *value = line, *key = gec_trim(strsep(&value, "="));
    if (*key == '#' || *key == ';' || (!value && (!*key || strcasecmp(key, "[check]") == 0)))
        return true;
    const GecOption *option = gec_setting_option(options, KEYS, key);
    if (!value || !option)
        return gec_fail(err, "expected KEY = VALUE, where KEY is one of " KEYS);
    value = gec_trim(value);
    if (strcmp(option->name, "--keep-file") == 0 && *value != '/' &&
        !(value = gec_arena_printf(arena, err, "%s/%s", project->folder, value)))
        return false;
    return is_set(option, given) || gec_setting_parse(option, value, &project->flags, arena, err);
}

static bool read_settings(const char *path, const GecOption *options, const GecCheckFlags *given,
                          GecArena *arena, GecProject *project, GecError *err)
{
    GecLines lines;
    if (!gec_lines_read(path, arena, &lines, err))
        return false;
    for (size_t i = 0; i < lines.count; i++)
        if (!read_setting(lines.items[i], options, given, arena, project, err))
            return gec_fail_within(err, "%s:%zu", path, i + 1);
    return true;
}

bool gec_project_read(const char *path, const GecOption *options, const GecCheckFlags *flags, GecArena *arena,
                      GecProject *project, GecError *err)
{
    *project = (GecProject){"", *flags};
    GecPath folder, file;
    if (!realpath(strcmp(path, "-") == 0 ? "." : path, folder.text))
        return gec_file_exists(path) || gec_fail(err, "cannot open %s: %s", path, strerror(errno));
    for (char *end = strchr(folder.text, '\0'); end; end = strrchr(folder.text, '/')) {
        *end = '\0';
        if (!gec_path_format(&file, err, "%s/" GEC_PROJECT_FILE, folder.text))
            return false;
        if (gec_file_exists(file.text))
            return (project->folder = gec_arena_printf(arena, err, "%s", folder.text)) &&
                   read_settings(file.text, options, flags, arena, project, err);
    }
    return true;
}

bool gec_project_excludes(const GecProject *project, const char *path)
{
    GecPath whole;
    size_t length = strlen(project->folder);
    if (length && realpath(path, whole.text) && strncmp(whole.text, project->folder, length) == 0)
        path = whole.text + length;
    for (size_t i = 0; i < project->flags.excluded.count; i++) {
        GecPath pattern;
        const char *given = project->flags.excluded.items[i];
        size_t n_bytes = strlen(given);
        snprintf(pattern.text, sizeof pattern.text, "%.*s",
                 (int)(n_bytes - (n_bytes && given[n_bytes - 1] == '/')), given);
        for (const char *ending = path; *ending; ending = strchrnul(ending, '/'), ending += *ending != '\0')
            if (fnmatch(pattern.text, ending, FNM_LEADING_DIR) == 0)
                return true;
    }
    return false;
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

// Links are not followed, so that --fix stays within the folder.
static bool list_entry(const GecProject *project, const char *folder, const char *name, GecArena *arena,
                       GecTextList *files, GecError *err)
{
    if (*name == '.' || gec_choice_index(SKIPPED_NAMES, name) >= 0)
        return true;
    bool is_here = strcmp(folder, ".") == 0, has_slash = folder[strlen(folder) - 1] == '/';
    const char *path =
        gec_arena_printf(arena, err, "%s%s%s", is_here ? "" : folder, is_here || has_slash ? "" : "/", name);
    struct stat status;
    if (!path || lstat(path, &status) != 0)
        return path;
    bool is_document =
        S_ISREG(status.st_mode) && gec_markup_of_path(name) >= 0 && fnmatch("*.gz", name, FNM_CASEFOLD) != 0;
    return !(is_document || S_ISDIR(status.st_mode)) || gec_project_list(project, path, arena, files, err);
}

bool gec_project_list(const GecProject *project, const char *path, GecArena *arena, GecTextList *files,
                      GecError *err)
{
    if (gec_project_excludes(project, path))
        return true;
    if (!gec_is_folder(path))
        return gec_text_list_add(files, path, arena, err);
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, by_name);
    if (count < 0)
        return gec_fail(err, "cannot read %s: %s", path, strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; free(entries[i++]))
        ok = ok && list_entry(project, path, entries[i]->d_name, arena, files, err);
    free(entries);
    return ok;
}
