#include "base/json.h"

#include "base/files.h"

json_t *gec_json_made(json_t *value, GecError *err)
{
    if (!value)
        gec_error_set(err, "out of memory");
    return value;
}

json_t *gec_json_merged(json_t *object, json_t *more)
{
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static bool dump_json(FILE *stream, const void *value, GecError *err)
{
    // 15 digits print 0.35 as that, and read back equal for any number that a person types.
    bool ok = json_dumpf(value, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) == 0 || ferror(stream);
    fputc('\n', stream);
    return ok || gec_fail(err, "out of memory");
}

bool gec_json_print(json_t *value, GecError *err)
{
    bool ok = gec_json_made(value, err) && dump_json(stdout, value, err);
    json_decref(value);
    return ok;
}

bool gec_json_write(const char *path, const json_t *value, GecError *err)
{
    return gec_file_write(path, dump_json, value, err);
}
