// The stage that learns a tagger's tags, and what later stages need of it.
#pragma once

#include "pipeline/run.h"
#include "tagger/tags.h"

GecTagSet *gec_run_open_tags(const GecRun *run, GecError *err);

// Aligns the pairs that a tagger learns from.
GecAnnotator *gec_run_tag_annotator(const GecRun *run, GecError *err);
