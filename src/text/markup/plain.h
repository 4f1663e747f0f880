// Plain text, which may be Org, reStructuredText, subtitles or a message catalogue. It may be a stream.
#pragma once

#include "text/markup/prose.h"

// A literal block's last line is looked for within so many, and a paragraph has no more.
enum { GEC_MAX_BLOCK_LINES = 5000 };

// What earlier lines leave to later ones. It starts zeroed.
typedef struct {
    size_t n_lines;
    size_t open_fence_line; // the first that was never closed, from 1; or 0
    char closer[40];        // of a block that goes on past the limit
    bool is_in_code;        // until a line looks like prose
    bool is_in_message;     // of a catalogue, whose further lines are strings
    bool is_in_patch, is_indented_code;
    size_t literal_indent; // lines with at least this much are literal; 0 for none
    size_t last_width;     // of the line before; 0 if that is blank
    bool follows_words;    // that line has a letter
} GecPlainState;

// Scans the lines in [start, end). Unless they are the last for now, it stops before those that later lines
// may bear on, and returns where.
const char *gec_scan_plain(GecProse *prose, GecPlainState *state, const char *start, const char *end,
                           bool are_last);
