// The prose of a document, as a model should read it, with a map back to the document's bytes.
//
// A scanner of a format builds it. A failure is remembered, so scanners need not check each call.
#pragma once

#include <stdint.h>

#include "base/arena.h"

typedef enum {
    GEC_SPAN_TEXT,   // the document's own bytes, and the only ones that an edit may replace
    GEC_SPAN_SPACE,  // a line break or a fixed space, which is read as one space
    GEC_SPAN_FIXED,  // text in another form, as "&amp;" or "\%"
    GEC_SPAN_OPAQUE, // code, mathematics or a placeholder, which is read as a neutral word
} GecSpanKind;

// The bytes between a passage's spans are markup that the model does not see.
typedef struct {
    GecSpanKind kind;
    size_t at, length; // in the passage's text
    size_t start, end; // in the document; of an opaque span, perhaps only some of its bytes
} GecProseSpan;

// Only a paragraph is sure to be whole sentences.
typedef enum { GEC_PARAGRAPH, GEC_HEADING, GEC_ITEM } GecPassageRole;

// A paragraph, heading, list item or table cell, on one line.
typedef struct {
    GEC_LIST(char) text; // ends in a NUL, which is not counted
    GEC_LIST(GecProseSpan) spans;
    GecPassageRole role;
    bool is_string; // in double quotes, as in a message catalogue
    bool is_cut;    // its last sentence may go on in what follows
    size_t n_opaque;
} GecPassage;

typedef struct {
    const char *source; // ends in a NUL
    size_t length;
    bool masks; // code, placeholders and the like within sentences; otherwise they are text
    GecArena *arena;
    GecError *err;
    bool has_failed;
    GEC_LIST(GecPassage) passages;
    GecPassage current;
    bool *is_prose;  // [length]
    uint64_t events; // a hash of the tree that a parser reported
} GecProse;

bool gec_prose_begin(GecProse *prose, const char *source, bool masks, GecArena *arena, GecError *err);

// Each takes the bytes [start, end) of the source.
void gec_prose_add_text(GecProse *prose, const char *start, const char *end);
void gec_prose_add_space(GecProse *prose, const char *start, const char *end);
void gec_prose_add_fixed(GecProse *prose, const char *start, const char *end, const char *shown);
void gec_prose_add_opaque(GecProse *prose, const char *start, const char *end);
void gec_prose_add_opaque_as(GecProse *prose, const char *start, const char *end, const char *shown);

// For the line break that lies somewhere among the markup in [start, end).
void gec_prose_add_break(GecProse *prose, const char *start, const char *end);

// Ends the passage at hand, and starts one with that role.
void gec_prose_next(GecProse *prose, GecPassageRole role);
void gec_prose_cut(GecProse *prose); // likewise in mid-sentence, as at a displayed formula

// Fails the scan, and names the line of `place`.
GEC_PRINTF(3) void gec_prose_refuse(GecProse *prose, const char *place, const char *format, ...);

// Ends the last passage, and obeys the comments that switch checking off and on. *is_off is the state before
// the source, and becomes that after it. Passages without a letter that may be edited are dropped.
bool gec_prose_end(GecProse *prose, bool *is_off);

// Two documents with the same digest differ only in their prose.
uint64_t gec_prose_markup_digest(const GecProse *prose);

const GecProseSpan *gec_passage_span_at(const GecPassage *passage, size_t at); // NULL at its end
