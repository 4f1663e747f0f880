// The vocabulary that a run's sources and targets share: that of model.init, or else one that it learns.
#pragma once

#include "pipeline/stage.h"

GecVocab *gec_run_open_vocab(const GecRun *run, GecError *err);
