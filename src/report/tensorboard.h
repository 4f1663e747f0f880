// A stage's curves as an event file, which TensorBoard reads as it grows.
#pragma once

#include <jansson.h>

#include "base/files.h"

// Starts the stage's file in `folder` with these records of its log, and removes its earlier ones.
bool gec_events_begin(const char *folder, const char *stage, const json_t *records, GecPath *path,
                      GecError *err);
bool gec_events_add(const char *path, const json_t *record, GecError *err);
