// M2 files: blocks of one tokenised sentence and its annotators' edits.
#pragma once

#include <stdio.h>

#include "base/lines.h"
#include "base/utf8.h"

typedef struct {
    int start, end;         // source words, end exclusive; as read, they may lie outside the sentence
    const char *type;       // "R:VERB:SVA"; "noop" only says that the annotator changed nothing
    const char *correction; // the field as scorers see it: words between spaces, "" to delete
    int annotator;
    // The reader alone sets these.
    const char *replacement; // the words meant: the first of "a||b", and "" for "-NONE-"
    size_t line;
} GecM2Edit;

typedef struct {
    GecWords source;
    GEC_LIST(GecM2Edit) edits; // of all annotators, in file order, noops included
    size_t line;               // of its "S" line
    bool is_unannotated;       // nobody corrected the sentence, or called it correct
} GecM2Block;

typedef struct {
    const char *name; // for messages
    GEC_LIST(GecM2Block) blocks;
    GecWords essay_ids; // of the blocks, if they are MultiGEC's essays
} GecM2;

bool gec_m2_read(const char *path, GecArena *arena, GecM2 *m2, GecError *err);
bool gec_m2_parse(GecLines lines, const char *name, GecArena *arena, GecM2 *m2, GecError *err);

// Block by block. After the last one, `block->line` is 0.
typedef struct {
    GecLines lines;
    const char *name;
    size_t n_used;      // lines
    size_t line_offset; // of a part of a file
} GecM2Reader;

bool gec_m2_reader_next(GecM2Reader *reader, GecArena *arena, GecM2Block *block, GecError *err);

bool gec_m2_is_source_line(const char *line);
bool gec_m2_is_target_line(const char *line); // ChERRANT writes each correction before its edits: "T0-A0 ..."

// For blocks that do not come from an M2 file. The first appends one without edits, for tokenised `text`.
GecM2Block *gec_m2_add_source(GecM2 *m2, const char *text, size_t line, GecArena *arena, GecError *err);
bool gec_m2_add_edit(GecM2Block *block, GecM2Edit edit, GecArena *arena, GecError *err);

bool gec_m2_is_noop(const GecM2Edit *edit);
bool gec_m2_is_uncorrected(const GecM2Edit *edit); // UNK or Um: an error that was only marked
bool gec_m2_span_fits(const GecM2Block *block, const GecM2Edit *edit);
bool gec_m2_edits_overlap(const GecM2Edit *a, const GecM2Edit *b); // one annotator's, over a common word

// Those with a line in the block, in order of appearance. A block without edit lines has one, number 0.
typedef GEC_LIST(int) GecM2Annotators;
bool gec_m2_annotators(const GecM2Block *block, GecArena *arena, GecM2Annotators *annotators, GecError *err);
bool gec_m2_has_annotator(const GecM2Block *block, int annotator);
int gec_m2_first_annotator(const GecM2Block *block); // the lowest number

// The sentence as one annotator corrected it: the source, if they have no line in the block. Uncorrected
// errors stay. A span outside the sentence, or across another, fails with `name` and the line.
bool gec_m2_apply(const GecM2Block *block, int annotator, const char *name, GecArena *arena,
                  GecWords *corrected, GecError *err);

// With the empty line that ends it; a block without edits gets a noop. A correction whose own words look
// like markup ("||", "-NONE-") is flagged in the comment field, so that it reads back as it was.
void gec_m2_write_block(FILE *stream, const GecM2Block *block);
