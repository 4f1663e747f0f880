// The parts of the report's page. Each writes nothing if it has nothing to show.
#pragma once

#include "report/markup.h"
#include "report/scored_sets.h"

void gec_report_headlines(FILE *out, const GecResults *results, GecScoredSets sets);
void gec_report_settings_table(FILE *out, GecScoredSets sets);
void gec_report_timing(FILE *out, const GecTiming *timing);
bool gec_report_types(FILE *out, const GecResults *results, GecArena *arena, GecError *err);
bool gec_report_lambda_plot(FILE *out, const GecSweepResult *sweep, bool is_standalone, GecArena *arena,
                            GecError *err);
void gec_report_states_plot(FILE *out, const GecHiddenStates *states, bool is_standalone);
bool gec_report_loss_curves(FILE *out, const json_t *log, GecArena *arena, GecError *err);
bool gec_report_noise(FILE *out, const GecPseudoResult *pseudo, GecArena *arena, GecError *err);
bool gec_report_examples(FILE *out, const GecResults *results, GecArena *arena, GecError *err);
