// What the stages that score have in common.
#pragma once

#include "train/pipeline/run.h"

#define GEC_DECODE_KEYS                                                                                      \
    "decode.beam", "decode.apd_max_gram", "decode.length_penalty", "decode.max_length_a",                    \
        "decode.max_length_b", "decode.int8"

bool gec_is_used_as(const json_t *listing, const char *role);

// {gold, gold_digest, sentences} for the run's dev set; NULL when out of memory.
json_t *gec_run_dev_method(const GecRun *run, size_t n_sentences, GecError *err);

// A line on stderr. `score` is as results.json has it.
void gec_print_score(const char *stage, const char *what, const json_t *score);

// outputs/NAME.ENDING in the folder of the run. It makes outputs/.
const char *gec_run_output_path(const GecRun *run, const char *name, const char *ending, GecError *err);

// Writes outputs/NAME.SUFFIX.txt, and gives its path.
const char *gec_run_write_output(const GecRun *run, const char *name, const char *suffix, GecWords lines,
                                 GecError *err);
