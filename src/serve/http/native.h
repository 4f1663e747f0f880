// Our own routes: JSON in and `correct --format jsonl` out, and the model's settings.
#pragma once

#include "serve/http/request.h"

GecRoute gec_route_correct, gec_route_settings;
