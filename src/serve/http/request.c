#include "serve/http/request.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool gec_respond_json(const GecHttpRequest *request, json_t *json, GecHttpResponse *response, GecError *err)
{
    char *text = gec_json_encode(json, JSON_COMPACT | JSON_REAL_PRECISION(4), err);
    json_decref(json);
    *response = (GecHttpResponse){.type = "application/json", .body = text};
    return text && gec_arena_defer(request->arena, free, text, err);
}

char *gec_request_text(const GecHttpRequest *request, const char *text, size_t length,
                       GecHttpResponse *response, GecError *err)
{
    char *copy = GEC_NEW(request->arena, char, length + 1, err);
    if (!copy)
        return NULL;
    gec_copy_without_nuls(copy, text, length);
    size_t count = gec_code_points_before(&(GecCodePoints){copy, 0}, copy + length);
    return count <= request->service->max_characters ||
                   gec_refuse(response, 413, err, "the text has %zu characters, and the limit is %zu", count,
                              request->service->max_characters)
               ? copy
               : NULL;
}

static bool read_lambda(const GectrainModel *model, const char *text, GectrainOptions *options, GecError *err)
{
    if (!gec_lambda_parse("lambda", text, &options->lambda, err))
        return false;
    if (options->lambda)
        return true;
    options->lambda = gectrain_lambda(model, text);
    options->min_confidence = gectrain_min_confidence(model, text);
    return !isnan(options->lambda) || gec_fail(err, "the model has no '%s' setting; give a number", text);
}

static bool read_floor(const char *text, GectrainOptions *options, GecError *err)
{
    char *end;
    double floor = strtod(text, &end);
    options->min_confidence = floor ? floor : GECTRAIN_NO_FLOOR;
    return (end > text && !*end && floor >= 0 && floor <= 1) ||
           gec_fail(err, "min_confidence must be from 0 to 1");
}

bool gec_request_document(const GecHttpRequest *request, const char *lambda, const char *min_confidence,
                          GecDocument *document, GecHttpResponse *response, GecError *err)
{
    const GecService *service = request->service;
    GectrainOptions options = service->options;
    *document = (GecDocument){0};
    if ((lambda && !read_lambda(service->model, lambda, &options, err)) ||
        (min_confidence && !read_floor(min_confidence, &options, err))) {
        response->status = 400;
        return false;
    }
    GectrainOptions *kept = GEC_COPY(request->arena, &options, 1, err);
    if (!kept || !gec_document_begin(document, service->model, kept, err))
        return false;
    document->markup = service->markup;
    document->proofreader.ignored_types = service->ignored_types;
    document->proofreader.settings.cancellation = request->cancellation;
    return true;
}
