// Shares out what was found in a document's passages among its lines.
#pragma once

#include "base/line_batch.h"
#include "proofread/proofread.h"

typedef struct {
    GecLineBatch lines;
    const char *source; // the lines with their ends
    size_t *starts;     // [lines + 1], in that
    GecLineResult *results;
    struct GecLineNotes *notes;
    int n_best;
    GecArena *arena;
} GecLineResults;

bool gec_line_results_begin(GecLineResults *all, GecLineBatch lines, int n_best, GecArena *arena,
                            GecError *err);

size_t gec_line_results_find(const GecLineResults *all,
                             size_t offset); // its line; past the end, their number

// Takes a passage's score, and what went wrong in it.
void gec_line_results_note(GecLineResults *all, const GecPassage *passage, const GecLineResult *result);

// Takes the edits of another of its hypotheses, whose score is lower by `loss`.
bool gec_line_results_offer(GecLineResults *all, const GecPassage *passage, GecEdits edits, double loss,
                            GecError *err);

// For the first `count` lines. `edits` are of the source, and sorted. With a style, the lines get tokens.
GecLineResult *gec_line_results_finish(GecLineResults *all, size_t count, GecEdits edits,
                                       const GecTextStyle *style, GecError *err);
