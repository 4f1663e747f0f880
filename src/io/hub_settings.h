// The settings of Hugging Face's own client, from the environment and the files that it keeps.
#pragma once

#include "base/files.h"

const char *gec_hub_endpoint(void);
bool gec_hub_is_offline(void);
bool gec_hub_cache(GecPath *folder, GecError *err);

typedef struct {
    char text[1024];
} GecHubToken;

const char *gec_hub_token(GecHubToken *room); // NULL if the user has none
