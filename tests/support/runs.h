// Whole runs of the program, small enough to take a fraction of a second.
#pragma once

#include <jansson.h>

#include "support/support.h"

// The command that runs every stage on a little of the sample, into the scratch folder `name`.
const char *toy_command(const char *name, const char *overrides);

// Overrides for it.
#define TOY_WITHOUT_BERT "bert.enabled=false mlm.enabled=false ged.enabled=false"
const char *toy_pretraining(void); // on pseudo-data

Outcome toy_run(const char *name, const char *overrides);
json_t *toy_results(const char *name, const char *overrides); // of a run that must succeed

// Of a model in the scratch folder.
json_t *model_info(const char *model);
const char *model_digest(const char *model);

// The value at a path such as "sweep.chosen.balance", which must be there.
json_t *json_at(json_t *value, const char *path);
json_t *parse_json(const char *text); // lasts until the test program ends
