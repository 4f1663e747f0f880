#include "io/hub_names.h"

#include <dirent.h>
#include <string.h>

#include "base/arena.h"
#include "base/edit_distance.h"

static bool is_path_of_parts(const char *text, size_t length, int max_parts)
{
    static const char ALLOWED[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    for (size_t at = 0; max_parts-- && !strchr(".-", text[at]); at++) {
        size_t n_bytes = strspn(text + at, ALLOWED);
        if (!n_bytes || (at += n_bytes) == length || text[at] != '/')
            return n_bytes && at == length;
    }
    return false;
}

bool gec_is_hub_name(const char *name)
{
    enum { MAX_BYTES = 200, MAX_REVISION_PARTS = 8 };
    const char *revision = strchr(name, '@');
    return strlen(name) <= MAX_BYTES && !strstr(name, "..") && !strstr(name, "--") &&
           is_path_of_parts(name, strcspn(name, "@"), 2) &&
           (!revision || is_path_of_parts(revision + 1, strlen(revision + 1), MAX_REVISION_PARTS));
}

static size_t widen(const char *text, size_t length, int32_t letters[NAME_MAX])
{
    for (size_t i = 0; i < GEC_MIN(length, (size_t)NAME_MAX); i++)
        letters[i] = text[i] | ('a' - 'A'); // near enough to lower case
    return GEC_MIN(length, (size_t)NAME_MAX);
}

static bool are_close(const char *typed, size_t length, const char *entry)
{
    int32_t a[NAME_MAX], b[NAME_MAX];
    uint32_t row[NAME_MAX + 1];
    return gec_edit_distance(a, widen(typed, length, a), b, widen(entry, strlen(entry), b), 1, row) <=
           (length > 4 ? 2 : 1);
}

// Before a slash, only a folder can be meant.
static bool find_close_entry(const char *name, GecPath *found)
{
    size_t length = strcspn(name, "/");
    DIR *folder = opendir(".");
    bool is_found = false;
    for (const struct dirent *entry; folder && !is_found && (entry = readdir(folder));)
        is_found = *entry->d_name != '.' && are_close(name, length, entry->d_name) &&
                   (!name[length] || gec_is_folder(entry->d_name)) &&
                   gec_path_format(found, &(GecError){0}, "%s", entry->d_name);
    if (folder)
        closedir(folder);
    return is_found;
}

bool gec_check_not_a_path(const char *name, GecError *err)
{
    GecPath close;
    if (strchr(name, '@'))
        return true;
    if (gec_has_extension(name))
        return gec_fail(err, "there is no file or folder %s; it looks like a path, so the hub was not asked",
                        name);
    return !find_close_entry(name, &close) ||
           gec_fail(
               err,
               "there is no file or folder %s; it looks like a path, since %s is here, so the hub was not "
               "asked. For the hub's model, write %s@main",
               name, close.text, name);
}
