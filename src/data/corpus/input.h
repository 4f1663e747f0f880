// A file of sentences, held whole. It is read once, so it may be a pipe; its content tells its format.
#pragma once

#include "base/lines.h"
#include "base/utf8.h"

// What MuCGEC writes in place of a correction.
#define GEC_NO_ERROR "没有错误"
#define GEC_CANNOT_ANNOTATE "无法标注"

bool gec_is_mark(const char *text); // one of those

typedef enum {
    GEC_FORMAT_UNKNOWN = -1,
    GEC_FORMAT_M2,
    GEC_FORMAT_TSV,
    GEC_FORMAT_LABELS,
    GEC_FORMAT_CSV,
    GEC_FORMAT_NLPCC,
    GEC_FORMAT_MUCGEC, // any TSV whose first column holds ids
    GEC_FORMAT_ESSAYS,
    GEC_FORMAT_JSON_PAIRS, // a pair a line, or an array of them
    GEC_FORMAT_TEXT,       // a sentence a line; several such files are parallel text
} GecFormat;

#define GEC_FORMAT_CHOICES "m2|tsv|ged|csv|nlpcc|mucgec|json|jsonl" // in that order

const char *gec_format_name(GecFormat format);

typedef struct {
    const char *name;
    GecLines lines;
    // A part of a large file starts with a copy of the file's first lines, which show its layout.
    size_t n_repeated;
    size_t line_offset; // added to a line's place here, it gives its number in the file
} GecInput;

bool gec_input_read(const char *path, const char *encoding, GecArena *arena, GecInput *input, GecError *err);

const char *gec_input_first_text(const GecInput *input); // its first line that is not blank, or ""

// For a file that may be plain text.
bool gec_input_is_m2(const GecInput *input);
bool gec_input_is_json(const GecInput *input);
bool gec_input_is_json_array(const GecInput *input); // of JSON: one array, rather than a record a line
bool gec_input_has_edits(const GecInput *input);     // of M2
bool gec_input_has_columns(const GecInput *input);   // in its first line of text
bool gec_line_has_columns(const char *line);         // a tab between words

// For one that must hold a corpus by itself: M2, JSON, CSV by its name, or else unknown, which is a table.
GecFormat gec_input_format(const GecInput *input);
