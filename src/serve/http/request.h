// An HTTP request as the routes see it, and what they answer.
#pragma once

#include "api/model.h"

// What the command line says of every request.
typedef struct {
    GectrainModel *model;
    GectrainOptions options;
    const char *const *ignored_types;
    GecMarkup markup;
    const char *language; // the code of the model's; NULL if nobody knows it
    size_t max_characters;
} GecService;

typedef struct {
    const GecService *service;
    const char *body;
    size_t body_bytes;
    json_t *parameters; // of the query, over those of a form
    GecCancellation cancellation;
    GecArena *arena;
} GecHttpRequest;

// A route that fails sets `status` if the request is at fault.
typedef struct {
    unsigned status;
    const char *type, *body; // which lasts as the request's arena does
} GecHttpResponse;

typedef bool GecRoute(const GecHttpRequest *request, GecHttpResponse *response, GecError *err);

#define gec_refuse(response, code, err, ...) ((response)->status = (code), gec_fail(err, __VA_ARGS__))

// Takes the reference.
bool gec_respond_json(const GecHttpRequest *request, json_t *json, GecHttpResponse *response, GecError *err);

// A copy, with a space for each NUL. It is refused if it is over the service's limit.
char *gec_request_text(const GecHttpRequest *request, const char *text, size_t length,
                       GecHttpResponse *response, GecError *err);

// Readies a document as the service has it. `lambda` and `min_confidence` are a client's own, or NULL. It is
// to be ended even after a failure.
bool gec_request_document(const GecHttpRequest *request, const char *lambda, const char *min_confidence,
                          GecDocument *document, GecHttpResponse *response, GecError *err);
