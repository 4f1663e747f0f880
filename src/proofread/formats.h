// The ways to write a corrected line.
#pragma once

#include <stdio.h>

#include "base/lines.h"
#include "proofread/proofread.h"

typedef enum {
    GEC_RESULT_TEXT,
    GEC_RESULT_JSONL,
    GEC_RESULT_DIFF,
    GEC_RESULT_M2,
    GEC_RESULT_NBEST
} GecResultFormat;

#define GEC_RESULT_CHOICES "text|jsonl|diff|m2|nbest" // in that order

typedef struct {
    FILE *stream; // the caller checks it for errors
    GecResultFormat format;
    bool has_colour; // in a diff
} GecOutput;

// JSON lines need the edits' confidence.
bool gec_output_write(const GecOutput *output, const GecLine *line, const GecLineResult *result,
                      GecArena *scratch, GecError *err);

// Takes the reference, which may be the NULL of a failure.
bool gec_write_json_line(FILE *stream, json_t *json, GecError *err);
