// The documents that an editor has open. A worker checks each a moment after it changes, and publishes what
// it finds. The model's cache leaves it only the changed sentences to decode.
#pragma once

#include "serve/lsp/host.h"

typedef struct GecOpenDocuments GecOpenDocuments;

GecOpenDocuments *gec_documents_start(const GecLspHost *host, FILE *out, GecError *err);
void gec_documents_stop(GecOpenDocuments *documents);

// `identifier` has the URI and version. On opening, it also has the language id.
bool gec_documents_set(GecOpenDocuments *documents, const json_t *identifier, const json_t *text,
                       GecError *err);
void gec_documents_close(GecOpenDocuments *documents, const char *uri);

// Checks all again, with these settings over the earlier ones. They may be NULL.
void gec_documents_configure(GecOpenDocuments *documents, const json_t *settings);

// There are none for a text that has changed since it was checked. NULL when out of memory.
json_t *gec_documents_actions(GecOpenDocuments *documents, const char *uri, const json_t *range);
