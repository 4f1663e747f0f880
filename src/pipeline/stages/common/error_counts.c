#include "pipeline/stages/common/error_counts.h"

#include <math.h>
#include <string.h>

#include "score/pair_edits.h"

static GecTypeCount *find_type(const GecErrorCounts *counts, const char *type)
{
    for (size_t i = 0; i < counts->types.count; i++)
        if (strcmp(counts->types.items[i].type, type) == 0)
            return &counts->types.items[i];
    return NULL;
}

static bool count_edits(GecErrorCounts *counts, GecPairEdits found, GecArena *arena, GecError *err)
{
    counts->sentences++;
    counts->changed += found.edits.count > 0;
    counts->words += (int64_t)found.target.count;
    counts->edits += (int64_t)found.edits.count;
    for (size_t i = 0; i < found.edits.count; i++) {
        const char *full = found.edits.items[i].type, *colon = strchr(full, ':'),
                   *type = colon ? colon + 1 : full;
        GecTypeCount *count = find_type(counts, type);
        if (!count && !((count = GEC_PUSH(arena, &counts->types, err)) &&
                        (count->type = gec_arena_printf(arena, err, "%s", type))))
            return false;
        count->edits++;
    }
    return true;
}

static bool count_errors(const GecAnnotator *annotator, GecPairs pairs, GecArena *arena,
                         GecErrorCounts *counts, GecError *err)
{
    *counts = (GecErrorCounts){0};
    GecArena *scratch = gec_arena_new(err);
    bool ok = scratch;
    for (size_t i = 0; ok && i < pairs.count; i++, gec_arena_reset(scratch)) {
        GecPairEdits found;
        ok = gec_pair_edits(annotator, pairs.items[i], scratch, &found, err) &&
             (!found.is_aligned || count_edits(counts, found, arena, err));
    }
    gec_arena_free(scratch);
    return ok;
}

static double overlap(const GecErrorCounts *a, const GecErrorCounts *b)
{
    double sum = 0;
    for (size_t i = 0; i < a->types.count; i++) {
        const GecTypeCount *ours = &a->types.items[i], *theirs = find_type(b, ours->type);
        sum += theirs ? fmin((double)ours->edits / (double)a->edits, (double)theirs->edits / (double)b->edits)
                      : 0;
    }
    return sum;
}

bool gec_compare_error_types(GecPairs noisy, GecPairs real, GecArena *arena, GecPseudoResult *result,
                             GecError *err)
{
    GecAnnotator *annotator = gec_annotator_for_pairs(real, err);
    bool ok = annotator && count_errors(annotator, noisy, arena, &result->noise, err) &&
              count_errors(annotator, real, arena, &result->real, err);
    result->overlap = ok ? overlap(&result->noise, &result->real) : NAN;
    gec_annotator_close(annotator);
    return ok;
}
