// Finds the BERT that a run tunes or fuses in, and opens it as a stage needs it.
#pragma once

#include "pipeline/run.h"

bool gec_run_find_bert(GecRun *run, bool may_download, GecError *err); // after model.init
bool gec_run_choose_fusion(GecRun *run, GecError *err);                // after the clean text

// BERT as the stages before `stage` left it, under a new head.
GecBert *gec_run_open_bert(const GecRun *run, const char *stage, GecBertHead head, GecError *err);
GecBert *gec_run_open_tagger_bert(const GecRun *run, int n_tags, GecError *err); // with new heads
