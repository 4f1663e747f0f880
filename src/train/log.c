#include "train/log.h"

#include <errno.h>
#include <string.h>

#include "base/files.h"
#include "base/lines.h"

static void print_record(FILE *stream, const json_t *record)
{
    json_dumpf(record, stream, JSON_COMPACT | JSON_REAL_PRECISION(7));
    fputc('\n', stream);
}

bool gec_log_append(const char *path, json_t *record, GecError *err)
{
    if (!record)
        return gec_fail(err, "out of memory");
    FILE *stream = fopen(path, "ae");
    if (stream)
        print_record(stream, record);
    json_decref(record);
    return (stream && fclose(stream) == 0) || gec_fail(err, "cannot write %s: %s", path, strerror(errno));
}

json_t *gec_log_read(const char *path, GecError *err)
{
    GecLines lines = {0};
    GecArena *arena = gec_arena_new(err);
    json_t *records = json_array();
    bool ok = arena && (records || gec_fail(err, "out of memory")) &&
              (!gec_file_exists(path) || gec_lines_read(path, arena, &lines, err));
    for (size_t i = 0; ok && i < lines.count; i++) {
        json_t *record = json_loads(lines.items[i], 0, NULL);
        ok = !record || json_array_append_new(records, record) == 0 || gec_fail(err, "out of memory");
    }
    gec_arena_free(arena);
    if (ok)
        return records;
    json_decref(records);
    return NULL;
}

typedef struct {
    json_t *records;
    const char *stage;
    int update;
} Rewind;

static bool write_kept(FILE *stream, const void *context, GecError *err)
{
    (void)err;
    const Rewind *rewind = context;
    size_t i;
    json_t *record;
    json_array_foreach (rewind->records, i, record) {
        const char *stage = json_string_value(json_object_get(record, "stage"));
        if (!stage || strcmp(stage, rewind->stage) != 0 ||
            json_integer_value(json_object_get(record, "update")) <= rewind->update)
            print_record(stream, record);
    }
    return true;
}

bool gec_log_rewind(const char *path, const char *stage, int update, GecError *err)
{
    Rewind rewind = {gec_log_read(path, err), stage, update};
    bool ok = rewind.records && gec_file_write(path, write_kept, &rewind, err);
    json_decref(rewind.records);
    return ok;
}
