#include "serve/http/annotated.h"

#include <string.h>

#include "serve/findings.h"

typedef struct {
    char *original, *prose;
    int32_t *origins;
    size_t n_original, n_prose;
} Builder;

static void append(char *all, size_t *count, const json_t *string)
{
    gec_copy_without_nuls(all + *count, json_string_value(string), json_string_length(string));
    *count += json_string_length(string);
}

static bool add_part(Builder *builder, const json_t *part)
{
    const json_t *text = json_object_get(part, "text"), *markup = json_object_get(part, "markup");
    const json_t *shown = text ? text : json_object_get(part, "interpretAs");
    if (!json_is_string(text ? text : markup) || (text && markup))
        return false;
    for (size_t i = 0; i < json_string_length(shown); i++)
        builder->origins[builder->n_prose + i] = text ? (int32_t)(builder->n_original + i) : GEC_NO_ORIGIN;
    append(builder->prose, &builder->n_prose, shown);
    append(builder->original, &builder->n_original, text ? text : markup);
    return true;
}

// The parts have fewer bytes than the JSON that held them.
static bool read_parts(const GecHttpRequest *request, const json_t *parts, size_t max_bytes,
                       GecAnnotatedText *text, GecHttpResponse *response, GecError *err)
{
    GecArena *arena = request->arena;
    Builder builder = {GEC_NEW(arena, char, max_bytes, err), GEC_NEW(arena, char, max_bytes, err),
                       .origins = GEC_NEW(arena, int32_t, max_bytes, err)};
    if (!builder.original || !builder.prose || !builder.origins)
        return false;
    for (size_t i = 0; i < json_array_size(parts); i++)
        if (!add_part(&builder, json_array_get(parts, i)))
            return gec_refuse(response, 400, err, "annotation %zu of 'data' needs either 'text' or 'markup'",
                              i + 1);
    *text = (GecAnnotatedText){builder.original,
                               gec_request_text(request, builder.prose, builder.n_prose, response, err),
                               builder.origins};
    return text->prose;
}

static bool read_plain(const GecHttpRequest *request, const json_t *string, GecAnnotatedText *text,
                       GecHttpResponse *response, GecError *err)
{
    const char *copy =
        gec_request_text(request, json_string_value(string), json_string_length(string), response, err);
    *text = (GecAnnotatedText){copy, copy, NULL};
    return copy;
}

bool gec_annotated_read(const GecHttpRequest *request, GecAnnotatedText *text, GecHttpResponse *response,
                        GecError *err)
{
    const json_t *plain = json_object_get(request->parameters, "text"),
                 *data = json_object_get(request->parameters, "data");
    if (!plain == !data)
        return gec_refuse(response, 400, err,
                          "give exactly one of the parameters 'text' and 'data', as a form");
    if (plain)
        return read_plain(request, plain, text, response, err);
    json_t *json;
    if (!gec_json_parse(json_string_value(data), json_string_length(data), JSON_ALLOW_NUL, &json, NULL, err))
        return false;
    const json_t *parts = json_object_get(json, "annotation");
    plain = json_object_get(json, "text");
    bool ok = json_is_string(plain) && !parts ? read_plain(request, plain, text, response, err)
              : json_is_array(parts) && !plain
                  ? read_parts(request, parts, json_string_length(data), text, response, err)
                  : gec_refuse(response, 400, err, "'data' must be JSON with either 'text' or 'annotation'");
    json_decref(json);
    return ok;
}

bool gec_annotated_locate(const GecAnnotatedText *text, size_t *start, size_t *end)
{
    if (!text->origins)
        return true;
    while (*start < *end && text->origins[*start] == GEC_NO_ORIGIN)
        ++*start;
    while (*start < *end && text->origins[*end - 1] == GEC_NO_ORIGIN)
        --*end;
    if (*start == *end)
        return false;
    *start = text->origins[*start];
    *end = text->origins[*end - 1] + 1;
    return true;
}
