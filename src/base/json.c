#include "base/json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"

bool gec_json_parse(const char *text, size_t size_bytes, size_t flags, json_t **value, json_error_t *problem,
                    GecError *err)
{
    errno = 0;
    return (*value = json_loadb(text, size_bytes, flags, problem)) || errno != ENOMEM ||
           gec_fail(err, "out of memory");
}

bool gec_json_parse_file(const char *path, json_t **value, json_error_t *problem, GecError *err)
{
    errno = 0;
    return (*value = json_load_file(path, 0, problem)) || errno != ENOMEM || gec_fail(err, "out of memory");
}

bool gec_json_unpack(json_t *value, GecError *err, const char *format, ...)
{
    json_error_t problem;
    va_list args;
    va_start(args, format);
    bool ok = json_vunpack_ex(value, &problem, 0, format, args) == 0;
    va_end(args);
    return ok ||
           gec_fail(err, "%s",
                    json_error_code(&problem) == json_error_out_of_memory ? "out of memory" : problem.text);
}

char *gec_json_encode(const json_t *value, size_t flags, GecError *err)
{
    size_t length = json_dumpb(value, NULL, 0, flags);
    char *text = length ? calloc(length + 1, 1) : NULL;
    if (text && json_dumpb(value, text, length, flags) == length)
        return text;
    free(text);
    gec_error_set(err, "out of memory");
    return NULL;
}

static json_t *parse(const char *path, const char *text, size_t size_bytes, GecError *err)
{
    if (size_bytes > GEC_MAX_JSON_BYTES) {
        gec_error_set(err, "%s is over the limit of %d MiB", path, GEC_MAX_JSON_BYTES >> 20);
        return NULL;
    }
    size_t mark_bytes = size_bytes >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t problem;
    json_t *value;
    bool ok = gec_json_parse(text + mark_bytes, size_bytes - mark_bytes, 0, &value, &problem, err);
    if (ok && !value &&
        json_error_code(&problem) == json_error_numeric_overflow) // Transformers writes 10^30 for "no limit"
        ok = gec_json_parse(text + mark_bytes, size_bytes - mark_bytes, JSON_DECODE_INT_AS_REAL, &value,
                            &problem, err);
    if (ok && !value)
        gec_error_set(err, "%s:%d: not JSON: %s", path, problem.line, problem.text);
    return value;
}

json_t *gec_json_read(const char *path, GecError *err)
{
    char *text = malloc(GEC_MAX_JSON_BYTES + 1);
    FILE *stream = text ? fopen(path, "re") : NULL;
    size_t size_bytes = stream ? fread(text, 1, GEC_MAX_JSON_BYTES + 1, stream) : 0;
    json_t *value = NULL;
    if (!stream || ferror(stream))
        gec_error_set(err, "cannot read %s: %s", path, strerror(errno));
    else
        value = parse(path, text, size_bytes, err);
    if (stream)
        fclose(stream);
    free(text);
    return value;
}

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

json_t *gec_json_with_text(json_t *object, const char *key, const char *text)
{
    return text ? gec_json_merged(object, json_pack("{ss}", key, text)) : object;
}

// Write errors are left for the stream's owner to find.
bool gec_json_dump(FILE *stream, const json_t *value, size_t flags, GecError *err)
{
    bool ok = json_dumpf(value, stream, flags) == 0 || ferror(stream);
    fputc('\n', stream);
    return ok || gec_fail(err, "out of memory");
}

static bool dump_json(FILE *stream, const void *value, GecError *err)
{
    // 15 digits print 0.35 as that, and read back equal for any number that a person types.
    return gec_json_dump(stream, value, JSON_INDENT(2) | JSON_REAL_PRECISION(15), err);
}

bool gec_json_print(json_t *value, GecError *err)
{
    bool ok = gec_json_made(value, err) && gec_stream_write(stdout, dump_json, value, err);
    json_decref(value);
    return ok;
}

bool gec_json_write(const char *path, const json_t *value, GecError *err)
{
    return gec_file_write(path, dump_json, value, err);
}

const char *gec_json_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double gec_json_number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}
