#include "base/files.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/random.h"

enum { MAX_LINKS = 40 }; // as Linux has it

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

uint64_t gec_file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return gec_random_key(
        gec_random_key(gec_random_key(status.st_ino, status.st_size), status.st_mtim.tv_sec),
        status.st_mtim.tv_nsec);
}

bool gec_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool gec_has_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && isalpha((unsigned char)dot[1]) && !strpbrk(dot, "/-_");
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

static bool is_regular(const char *path, int standard, struct stat *status)
{
    return (strcmp(path, "-") == 0 ? fstat(standard, status) : stat(path, status)) == 0 &&
           S_ISREG(status->st_mode);
}

bool gec_check_output_is_not_input(const char *input, const char *output, GecError *err)
{
    struct stat in, out;
    return !is_regular(input, STDIN_FILENO, &in) || !is_regular(output, STDOUT_FILENO, &out) ||
           in.st_dev != out.st_dev || in.st_ino != out.st_ino ||
           gec_fail(err, "%s is both the input and the output; write to another file",
                    strcmp(input, "-") == 0 ? "standard input" : input);
}

// The target need not exist. A link such as /dev/fd/3 stands for an open file, and is not followed.
static bool follow_links(const char *path, GecPath *target, GecError *err)
{
    if (!gec_path_format(target, err, "%s", path))
        return false;
    for (int n_links = 0; n_links < MAX_LINKS; n_links++) {
        GecPath link = *target, text = {0};
        if (n_links && fnmatch("*models--*/blobs/*", link.text, 0) == 0)
            return gec_fail(err, "cannot write %s: it is a link into the hub's cache; use a copy", path);
        if (fnmatch("/dev/fd/*", link.text, FNM_PATHNAME) == 0 ||
            fnmatch("/proc/*/fd/*", link.text, FNM_PATHNAME) == 0 ||
            readlink(link.text, text.text, sizeof text.text - 1) < 0)
            return true;
        const char *slash = *text.text == '/' ? NULL : strrchr(link.text, '/');
        if (!gec_path_format(target, err, "%.*s%s", slash ? (int)(slash + 1 - link.text) : 0, link.text,
                             text.text))
            return false;
    }
    return gec_fail(err, "cannot write %s: %s", path, strerror(ELOOP));
}

static bool is_stream(const GecPath *target)
{
    struct stat status;
    return lstat(target->text, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static bool find_replaceable(const char *path, GecPath *target, GecError *err)
{
    return follow_links(path, target, err) &&
           (!is_stream(target) || gec_fail(err, "cannot write %s: it is not a regular file", path));
}

bool gec_draft_path(GecPath *draft, const char *path, GecError *err)
{
    GecPath target;
    return find_replaceable(path, &target, err) &&
           gec_path_format(draft, err, "%s.%ld.draft", target.text, (long)getpid());
}

// A draft with a second name is another run's file. Some file systems have no modes, and refuse.
void gec_draft_keep_mode(const char *draft, const char *path)
{
    struct stat old, new;
    if (stat(path, &old) == 0 && S_ISREG(old.st_mode) && lstat(draft, &new) == 0 && new.st_nlink == 1)
        chmod(draft, old.st_mode & ACCESSPERMS);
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
    GecPath target;
    if (find_replaceable(path, &target, err)) {
        gec_draft_keep_mode(draft, path);
        if (sync_path(draft) && rename(draft, target.text) == 0 && sync_path(dirname(target.text)))
            return true;
        gec_error_set(err, "cannot write %s: %s", path, strerror(errno));
    }
    unlink(draft);
    return false;
}

char *gec_write_to_memory(GecFileWriter *write, const void *context, size_t *size_bytes, GecError *err)
{
    char *text = NULL;
    FILE *memory = open_memstream(&text, size_bytes);
    bool ok = memory && write(memory, context, err), is_whole = memory && !ferror(memory);
    if (!memory || fclose(memory) != 0 || !is_whole || !text)
        ok = gec_fail(err, "out of memory");
    if (!ok)
        free(text);
    return ok ? text : NULL;
}

bool gec_stream_write(FILE *stream, GecFileWriter *write, const void *context, GecError *err)
{
    size_t size_bytes;
    char *text = gec_write_to_memory(write, context, &size_bytes, err);
    if (!text)
        return false;
    gec_write_text(stream, text, size_bytes);
    free(text);
    return true;
}

static bool close_written(FILE *stream, bool ok, const char *path, GecError *err)
{
    bool is_whole = !ferror(stream);
    is_whole &= fclose(stream) == 0;
    return ok && (is_whole || gec_fail(err, "cannot write %s: %s", path, strerror(errno)));
}

bool gec_file_write(const char *path, GecFileWriter *write, const void *context, GecError *err)
{
    GecPath target, draft;
    if (!follow_links(path, &target, err))
        return false;
    bool is_direct = is_stream(&target);
    if (!is_direct && !gec_draft_path(&draft, path, err))
        return false;
    FILE *stream = is_direct ? fopen(path, "ae") : fopen(draft.text, "we");
    if (!stream)
        return gec_fail(err, "cannot write %s: %s", path, strerror(errno));
    if (is_direct)
        return close_written(stream, gec_stream_write(stream, write, context, err), path, err);
    gec_draft_keep_mode(draft.text, path);
    if (close_written(stream, write(stream, context, err), path, err))
        return gec_draft_publish(draft.text, path, err);
    unlink(draft.text);
    return false;
}

static bool write_text(FILE *stream, const void *text, GecError *err)
{
    (void)err;
    fputs(text, stream);
    return true;
}

bool gec_file_write_text(const char *path, const char *text, GecError *err)
{
    return gec_file_write(path, write_text, text, err);
}

char *gec_file_read(const char *path, size_t max_bytes, GecArena *arena, size_t *size_bytes, GecError *err)
{
    struct stat status = {0};
    if (stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || (size_t)status.st_size > max_bytes)) {
        gec_error_set(err, "%s is not a file of at most %zu MiB", path, max_bytes >> 20);
        return NULL;
    }
    FILE *stream = fopen(path, "rbe");
    char *bytes = stream ? GEC_NEW(arena, char, status.st_size + 1, err) : NULL;
    if (bytes)
        *size_bytes = fread(bytes, 1, status.st_size, stream);
    bool has_failed = !stream || ferror(stream);
    if (has_failed)
        gec_error_set(err, "cannot read %s: %s", path, strerror(errno));
    if (stream)
        fclose(stream);
    return has_failed ? NULL : bytes;
}

bool gec_file_remove(const char *path, GecError *err)
{
    return unlink(path) == 0 || errno == ENOENT ||
           gec_fail(err, "cannot remove %s: %s", path, strerror(errno));
}

static bool copy_file(FILE *stream, const void *from, GecError *err)
{
    FILE *source = fopen(from, "re");
    char buffer[1 << 16];
    for (size_t count = sizeof buffer; source && count == sizeof buffer && !ferror(stream);)
        fwrite(buffer, 1, count = fread(buffer, 1, sizeof buffer, source), stream);
    bool ok = (source && !ferror(source)) ||
              gec_fail(err, "cannot read %s: %s", (const char *)from, strerror(errno));
    if (source)
        fclose(source);
    return ok;
}

bool gec_file_copy(const char *from, const char *to, GecError *err)
{
    return gec_file_write(to, copy_file, from, err);
}

bool gec_file_link_or_copy(const char *from, const char *to, GecError *err)
{
    GecPath draft;
    if (!gec_draft_path(&draft, to, err))
        return false;
    if (link(from, draft.text) != 0)
        return gec_file_copy(from, to, err);
    bool ok = gec_draft_publish(draft.text, to, err);
    unlink(draft.text); // renaming leaves it, if `to` was that very file
    return ok;
}

void gec_remove_drafts(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (fnmatch("*.*.+([0-9]).draft", entry->d_name, FNM_EXTMATCH) == 0)
            unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}
