// Shorthands for the rows that declare a section's keys.
#pragma once

#include "config/sections/section.h"

#define KEY(Section, key) .name = #key, .offset = offsetof(Section, key)
#define FRACTION .max = 1, .excludes_max = true
#define ENABLED(Section)                                                                                     \
    KEY(Section, enabled), OPTION_BOOL, NULL, "Set to false to switch off a stage that was included",        \
        .if_unset = "true if the section is there"
