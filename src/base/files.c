#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool gec_path_format(GecPath *path, GecError *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    size_t length = (size_t)vsnprintf(path->text, sizeof path->text, format, args);
    va_end(args);
    return length < sizeof path->text || gec_fail(err, "the path is too long: %.200s...", path->text);
}

bool gec_file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool gec_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool gec_make_folders(const char *path, GecError *err)
{
    GecPath partial;
    if (!gec_path_format(&partial, err, "%s/", path))
        return false;
    for (char *slash = partial.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(partial.text, 0777) == 0)
            continue;
        int reason = errno;
        if (!gec_is_folder(partial.text))
            return gec_fail(err, "cannot make the folder %s: %s", partial.text, strerror(reason));
    }
    return true;
}

bool gec_draft_path(GecPath *draft, const char *path, GecError *err)
{
    return gec_path_format(draft, err, "%s.%ld.draft", path, (long)getpid());
}

static bool sync_path(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool ok = fsync(descriptor) == 0;
    return close(descriptor) == 0 && ok;
}

bool gec_draft_publish(const char *draft, const char *path, GecError *err)
{
    GecPath folder;
    if (!gec_path_format(&folder, err, "%s", path))
        return false;
    if (sync_path(draft) && rename(draft, path) == 0 && sync_path(dirname(folder.text)))
        return true;
    gec_error_set(err, "cannot write %s: %s", path, strerror(errno));
    unlink(draft);
    return false;
}

bool gec_file_write(const char *path, GecFileWriter *write, const void *context, GecError *err)
{
    GecPath draft;
    if (!gec_draft_path(&draft, path, err))
        return false;
    FILE *stream = fopen(draft.text, "we");
    if (!stream)
        return gec_fail(err, "cannot write %s: %s", path, strerror(errno));
    bool ok = write(stream, context, err), is_whole = !ferror(stream);
    is_whole &= fclose(stream) == 0;
    if (ok && !is_whole)
        ok = gec_fail(err, "cannot write %s: %s", path, strerror(errno));
    if (ok)
        return gec_draft_publish(draft.text, path, err);
    unlink(draft.text);
    return false;
}
