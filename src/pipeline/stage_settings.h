// The settings that a stage's result depends on, called its inputs: a JSON object of "section.key" → value.
#pragma once

#include "pipeline/run.h"

json_t *gec_settings_of_config(const GecConfig *config, GecError *err); // every key

// Once the models are found: makes run->settings hold the corrector's shape, however the config spelt it.
bool gec_settings_settle_model(GecRun *run, GecError *err);

// Adds the run's settings that are among `keys`, which are as a GecStage lists them.
bool gec_settings_select(json_t *inputs, const GecRun *run, const char *const *keys);

// Sets *change to the differences, as "train.lr was 0.001 and is now 0.002", if there are any. A key that
// `before` lacks did not exist yet, and is taken to have had its value in `defaults`.
bool gec_settings_compare(const GecRun *run, json_t *before, json_t *now, json_t *defaults,
                          const char **change, GecError *err);

// Names the work of a stage on these inputs, by this release and on this kind of device.
bool gec_settings_address(const GecRun *run, const char *stage, const json_t *inputs, GecDigest *address,
                          GecError *err);
