// What `convert` writes, from M2 blocks.
#pragma once

#include "data/corpus/m2.h"
#include "score/errant/annotator.h"

// Corpora, then models.
typedef enum {
    TO_M2,
    TO_TSV,
    TO_CSV,
    TO_SOURCE,
    TO_TARGET,
    TO_LABELS,
    TO_HF,
    TO_HF_BERT,
    TO_H5
} GecConvertTarget;

#define GEC_CONVERT_TARGET_CHOICES "m2|tsv|csv|source|target|ged|hf|hf-bert|h5" // in that order

enum { GEC_ALL_ANNOTATORS = -1 };

typedef struct {
    GecConvertTarget to;
    GecM2 corpus;
    int annotator;
    bool by_character, drop_final_insert;
    GecAnnotator *extractor; // NULL if the blocks' own edits serve as they are
    bool keeps_spans;        // the extractor only gives the blocks' edits their types
    GecArena *scratch;       // for one sentence
} GecConversion;

// A GecFileWriter of a GecConversion.
bool gec_convert_write(FILE *stream, const void *context, GecError *err);
