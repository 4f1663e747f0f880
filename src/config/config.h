// Reads a run's settings from an INI file and the command line.
#pragma once

#include <jansson.h>

#include "config/settings.h"

// Each override is "section.key=value"; a bad one is a usage error. The config lives in `arena`.
GecConfig *gec_config_read(const char *path, const char *const *overrides, size_t n_overrides,
                           GecArena *arena, GecError *err);

// For overrides that are common to several configs: only "section.enabled" switches a section on.
GecConfig *gec_config_read_as_one_of_many(const char *path, const char *const *overrides, size_t n_overrides,
                                          GecArena *arena, GecError *err);

// Every key as its section's table has it, with nothing settled.
const GecConfig *gec_config_defaults(GecArena *arena, GecError *err);

// The effective settings, {section: {key: value}}, for the caller to release. Every section is there, a
// stage's with its "enabled". Choices, "unlimited" and corpus lists are text as a config has them; unset
// text is null.
json_t *gec_config_to_json(const GecConfig *config, GecError *err);

// Another config that this one names: beside it, as an included file is, or else as the command line finds
// one.
const char *gec_config_beside(const GecConfig *config, const char *name, GecArena *arena, GecError *err);
