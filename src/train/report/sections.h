// The parts of the page. Each writes nothing if it has nothing to show.
#pragma once

#include "base/arena.h"
#include "train/report/markup.h"

enum { GEC_REPORT_N_PICKS = 3 };

extern const char *const gec_report_pick_names[GEC_REPORT_N_PICKS];

void gec_report_headlines(FILE *out, const json_t *results);
void gec_report_picks(FILE *out, const json_t *sweep);
bool gec_report_lambda_plot(FILE *out, const json_t *sweep, bool is_standalone, GecArena *arena,
                            GecError *err);
bool gec_report_loss_curves(FILE *out, const json_t *log, GecArena *arena, GecError *err);
bool gec_report_examples(FILE *out, const json_t *examples, GecArena *arena, GecError *err);
