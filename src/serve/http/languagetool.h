// LanguageTool's HTTP API, version 2.
#pragma once

#include "serve/http/request.h"

GecRoute gec_route_check, gec_route_info, gec_route_max_text_length, gec_route_words;
