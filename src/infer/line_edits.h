// The edits that a corrector would make to a tokenised line, before any floor of confidence. What a floor
// leaves of them is what `correct --tokenized` gives with that floor, so one search serves every floor.
#pragma once

#include "infer/corrector.h"

typedef struct {
    GecEdits edits; // with only their bytes and their confidence
    bool was_abandoned;
} GecLineEdits;

// Returns [lines, lambdas]. A result that is the same as at the λ before shares its edits.
typedef GecLineEdits *GecLineEditFinder(void *context, GecLambdas lambdas, GecWords lines, GecArena *arena,
                                        GecError *err);

size_t gec_line_edits_count(const GecLineEdits *found, double min_confidence);
const char *gec_line_edits_apply(const GecLineEdits *found, double min_confidence, const char *line,
                                 GecArena *arena, GecError *err);

// That for each line. The edits of line i are found[i * stride].
const char **gec_lines_with_edits(GecWords lines, const GecLineEdits *found, size_t stride,
                                  double min_confidence, GecArena *arena, GecError *err);
