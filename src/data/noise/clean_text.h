// Clean text of any size: files of a sentence a line, read as one evenly interleaved stream.
#pragma once

#include "base/digest.h"
#include "base/lines.h"
#include "base/progress.h"
#include "base/utf8.h"
#include "data/corpus/overlap.h"

enum { GEC_MAX_CLEAN_FILES = 500 }; // all are open at once

typedef struct {
    const char *path, *encoding;
    size_t n_sentences; // lines that are not blank
    size_t n_bytes;     // but for spaces
    size_t n_held_out;  // of the sentences
    GecDigest digest;   // of the sentences
    uint64_t stamp;     // of the file that gave it
} GecCleanFile;

typedef struct GecCleanFiles {
    GEC_LIST(GecCleanFile) files;
    size_t n_sentences; // to use: at most their sum
} GecCleanFiles;

// Reads the whole file, which checks it, and fills in the rest. `held_out` may be NULL.
bool gec_clean_file_survey(GecCleanFile *file, const GecSentenceSet *held_out, GecError *err);

typedef struct GecCleanReader GecCleanReader;

GecCleanReader *gec_clean_reader_open(const GecCleanFiles *text, GecError *err);
void gec_clean_reader_close(GecCleanReader *reader);

// The caller keeps within text->n_sentences.
bool gec_clean_reader_read(GecCleanReader *reader, size_t count, GecArena *arena, GecWords *lines,
                           GecError *err);
bool gec_clean_reader_skip(GecCleanReader *reader, size_t count, GecError *err);

// As gec_line_reader_next, passing over blank lines.
bool gec_next_sentence(GecLineReader *reader, GecLine *line, GecError *err);

// Fails for a table, whose columns would be joined into one sentence.
bool gec_check_clean_text(const char *name, size_t n_sentences, size_t n_with_columns, GecError *err);
