#include "io/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { BLOCK_BYTES = 1 << 16, MAX_MEMBER_BYTES = 1 << 30 };

static bool fail_to_read(struct archive *archive, const char *name, GecError *err)
{
    const char *reason = archive_error_string(archive);
    return gec_fail(err, "%s is not a whole tar archive: %s", name, reason ? reason : "it cannot be read");
}

static bool copy_member(struct archive *archive, const char *name, const char *destination, GecError *err)
{
    FILE *stream = fopen(destination, "we");
    bool is_written = stream;
    char block[BLOCK_BYTES];
    la_ssize_t n_bytes = 0;
    while (is_written && (n_bytes = archive_read_data(archive, block, sizeof block)) > 0)
        is_written = fwrite(block, n_bytes, 1, stream) == 1;
    if ((stream && fclose(stream) != 0) || !is_written)
        return gec_fail(err, "cannot write %s: %s", destination, strerror(errno));
    return n_bytes == 0 || fail_to_read(archive, name, err);
}

static bool ends_with_parts(const char *path, const char *parts)
{
    size_t length = strlen(path), tail = strlen(parts);
    return length >= tail && strcmp(path + length - tail, parts) == 0 &&
           (length == tail || path[length - tail - 1] == '/');
}

static bool copy_members(struct archive *archive, const char *name, GecArchiveMember *members,
                         size_t n_members, GecError *err)
{
    struct archive_entry *entry;
    int status;
    while ((status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK || status == ARCHIVE_WARN) {
        const char *path = archive_entry_pathname(entry);
        if (!path || archive_entry_filetype(entry) != AE_IFREG)
            continue;
        for (GecArchiveMember *member = members; member < members + n_members; member++) {
            if (member->was_found || !ends_with_parts(path, member->name))
                continue;
            if (archive_entry_size(entry) > MAX_MEMBER_BYTES)
                return gec_fail(err, "%s: %s is over the limit of 1 GiB", name, member->name);
            if (!copy_member(archive, name, member->destination, err))
                return false;
            member->was_found = true;
        }
    }
    return status == ARCHIVE_EOF || fail_to_read(archive, name, err);
}

bool gec_archive_extract(const char *path, const char *name, GecArchiveMember *members, size_t n_members,
                         GecError *err)
{
    struct archive *archive = archive_read_new();
    if (!archive)
        return gec_fail(err, "out of memory");
    archive_read_support_filter_gzip(archive);
    archive_read_support_format_tar(archive);
    bool ok = archive_read_open_filename(archive, path, BLOCK_BYTES) == ARCHIVE_OK
                  ? copy_members(archive, name, members, n_members, err)
                  : fail_to_read(archive, name, err);
    archive_read_free(archive);
    return ok;
}
