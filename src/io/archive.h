// Copies chosen members out of a tar archive, gzipped or not. The archive has no say in where they go.
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct {
    const char *name;        // the last parts of its path in the archive: "m2/train.m2"
    const char *destination; // the file to write
    bool was_found;
} GecArchiveMember;

// `name` is what messages call the archive. After a failure, destinations may be partly written.
bool gec_archive_extract(const char *path, const char *name, GecArchiveMember *members, size_t n_members,
                         GecError *err);
