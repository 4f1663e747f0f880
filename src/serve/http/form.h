// The parameters of a query or a form, read as LanguageTool reads them.
#pragma once

#include <jansson.h>

#include "base/arena.h"

// Adds them to an object of strings, where the last of a name wins. A value may hold NULs.
bool gec_form_read(const char *form, size_t length, json_t *parameters, GecArena *arena, GecError *err);

// Likewise for a client that names no User-Agent. LibreOffice 7.4 is one, and does not encode its text.
bool gec_form_read_anonymous(const char *form, size_t length, json_t *parameters, GecArena *arena,
                             GecError *err);

static inline const char *gec_parameter(const json_t *parameters, const char *name) // or NULL
{
    return json_string_value(json_object_get(parameters, name));
}
