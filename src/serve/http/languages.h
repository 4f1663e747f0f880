// The languages that LanguageTool's clients may ask a model for.
#pragma once

#include "serve/http/request.h"

bool gec_language_is_known(const char *code); // as "uk" or "pt-BR"

// {name, code, detectedLanguage}, for the request's `language`.
json_t *gec_request_language(const GecHttpRequest *request, GecHttpResponse *response, GecError *err);

GecRoute gec_route_languages;
