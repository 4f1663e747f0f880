// What the stages that score have in common: their keys, their log lines and their output files.
#pragma once

#include "pipeline/run.h"

#define GEC_DECODE_KEYS                                                                                      \
    "decode.beam", "decode.apd_max_gram", "decode.length_penalty", "decode.max_length_a",                    \
        "decode.max_length_b", "decode.margin", "decode.shortlist", "decode.int8"

// Fills the gold, its digest and the number of sentences, for the run's dev set.
bool gec_run_dev_method(const GecRun *run, size_t n_sentences, GecMethod *method, GecError *err);

void gec_print_score(const char *stage, const char *what, const GecMetric *metric,
                     const GecScore *score); // on stderr

// outputs/NAME.ENDING in the folder of the run. It makes outputs/.
const char *gec_run_output_path(const GecRun *run, const char *name, const char *ending, GecError *err);

// Writes outputs/NAME.SUFFIX.txt, and gives its path.
const char *gec_run_write_output(const GecRun *run, const char *name, const char *suffix, GecWords lines,
                                 GecError *err);
