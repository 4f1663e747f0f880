#include "base/kernel_files.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/files.h"

size_t gec_kernel_number(const char *folder, const char *name, const char *key, size_t if_absent)
{
    GecPath path;
    GecError too_long;
    FILE *stream = gec_path_format(&path, &too_long, "%s/%s", folder, name) ? fopen(path.text, "re") : NULL;
    size_t number = if_absent, length = strlen(key);
    if (!stream)
        return number;
    for (char line[256]; fgets(line, sizeof line, stream);)
        if (strncmp(line, key, length) == 0 &&
            isdigit((unsigned char)line[length + strspn(line + length, " \t")]))
            number = strtoull(line + length, NULL, 10) * (strstr(line, " kB") ? 1024 : 1);
    fclose(stream);
    return number;
}

// As "4:cpu,cpuacct:/jobs" names cpu.
static bool names_controller(const char *line, const char *controller)
{
    const char *at = strstr(line, controller), *path = strchr(line, '/');
    for (; at && at < path; at = strstr(at + 1, controller))
        if (at > line && strchr(":,", at[-1]) && strchr(":,", at[strlen(controller)]))
            return true;
    return false;
}

size_t gec_least_of_groups(const char *membership_path, const char *mount, const char *controller,
                           GecGroupLimit *limit)
{
    size_t least = SIZE_MAX;
    FILE *stream = fopen(membership_path, "re");
    if (!stream)
        return least;
    for (char line[PATH_MAX]; fgets(line, sizeof line, stream);) {
        line[strcspn(line, "\n")] = '\0';
        bool is_version_1 = strchr(line, '/') && names_controller(line, controller);
        GecPath folder;
        GecError too_long;
        if (!(is_version_1 || strncmp(line, "0::/", 4) == 0) ||
            !gec_path_format(&folder, &too_long, "%s%s%s%s/", mount, is_version_1 ? "/" : "",
                             is_version_1 ? controller : "", strchr(line, '/')))
            continue;
        for (char *slash; (slash = strrchr(folder.text + strlen(mount), '/'));) {
            *slash = '\0';
            size_t found = limit(folder.text, is_version_1);
            least = GEC_MIN(least, found);
        }
    }
    fclose(stream);
    return least;
}
