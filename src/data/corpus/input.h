// A file of sentences, held whole. It is read once, so it may be a pipe; its content tells its format.
#pragma once

#include "base/lines.h"
#include "base/utf8.h"

typedef enum {
    GEC_FORMAT_UNKNOWN = -1,
    GEC_FORMAT_M2,
    GEC_FORMAT_TSV,
    GEC_FORMAT_LABELS,
    GEC_FORMAT_CSV,
    GEC_FORMAT_NLPCC,
    GEC_FORMAT_MUCGEC, // any TSV whose first column holds ids
    GEC_FORMAT_ESSAYS,
    GEC_FORMAT_TEXT, // a sentence a line; several such files are parallel text
} GecFormat;

#define GEC_FORMAT_CHOICES "m2|tsv|ged|csv|nlpcc|mucgec|json" // in that order

const char *gec_format_name(GecFormat format);

typedef struct {
    const char *name;
    GecLines lines;
} GecInput;

bool gec_input_read(const char *path, const char *encoding, GecArena *arena, GecInput *input, GecError *err);

const char *gec_input_first_text(const GecInput *input); // its first line that is not blank, or ""

// For a file that may be plain text.
bool gec_input_is_m2(const GecInput *input);
bool gec_input_has_columns(const GecInput *input); // its first line of text has a tab between words

// For one that must hold a corpus by itself: M2, essays, CSV by its name, or else unknown, which is a table.
GecFormat gec_input_format(const GecInput *input);

// A sentence with its corrected versions, not yet cut into tokens.
typedef struct {
    const char *source;
    GecWords corrections; // whole sentences, one for each annotator; NULL where one gave none
    size_t line;
} GecReference;

typedef GEC_LIST(GecReference) GecReferences;

// Parallel text: the sources, then each file of corrections.
bool gec_parallel_read(GecWords paths, const char *encoding, GecArena *arena, GecReferences *references,
                       GecError *err);
