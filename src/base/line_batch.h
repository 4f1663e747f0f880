// Reads a text of any length some lines at a time, so that they are worked on together in constant memory.
#pragma once

#include "base/lines.h"

// So many that sentences of like length meet.
enum { GEC_BATCH_LINES = 1024, GEC_BATCH_BYTES = 1 << 17 };

typedef struct {
    void *state;
    // As gec_line_reader_next, but the text need not end in a NUL.
    bool (*next)(void *state, GecLine *line, GecError *err);
    bool (*would_wait)(const void *state, int milliseconds); // NULL if it never does
} GecLineSource;

typedef struct {
    const char *rest; // UTF-8
    size_t n_lines;   // before it
} GecUnreadText;

GecLineSource gec_lines_of_reader(GecLineReader *reader);
GecLineSource gec_lines_of_text(GecUnreadText *text);

typedef GEC_LIST(GecLine) GecLineBatch;

// Adds a copy of the line.
bool gec_line_batch_add(GecLineBatch *batch, GecLine line, GecArena *arena, GecError *err);

// Stops early rather than keep a pipe's lines waiting. At the end of the text the batch is empty.
bool gec_line_batch_read(GecLineSource source, size_t enough_bytes, GecArena *arena, GecLineBatch *batch,
                         GecError *err);
