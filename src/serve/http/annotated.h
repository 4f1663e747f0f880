// The text of a LanguageTool request, in which the client may have marked the markup.
#pragma once

#include "serve/http/request.h"

typedef struct {
    const char *original;   // markup included; offsets count this
    const char *prose;      // what is checked
    const int32_t *origins; // as gec_findings_make takes them
} GecAnnotatedText;

// From the parameter `text` or `data`.
bool gec_annotated_read(const GecHttpRequest *request, GecAnnotatedText *text, GecHttpResponse *response,
                        GecError *err);

// Where the prose's bytes [*start, *end) lie in the original. False if none of them does.
bool gec_annotated_locate(const GecAnnotatedText *text, size_t *start, size_t *end);
