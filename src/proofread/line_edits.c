#include "proofread/line_edits.h"

#include <string.h>

#include "proofread/proofread.h"

enum { BLOCK_LINES = 512 }; // whose hypotheses are held at once

static bool keep_edits(const GecLineResult *result, GecArena *arena, GecLineEdits *found, GecError *err)
{
    GecEdits edits = result->items->edits;
    *found = (GecLineEdits){{GEC_NEW(arena, GecEdit, edits.count, err), edits.count, edits.count},
                            result->was_abandoned};
    bool ok = found->edits.items;
    for (size_t i = 0; ok && i < edits.count; i++) {
        const GecEdit *edit = &edits.items[i];
        const char *replacement = gec_arena_strndup(arena, edit->replacement, strlen(edit->replacement), err);
        found->edits.items[i] = (GecEdit){.confidence = edit->confidence,
                                          .start = edit->start,
                                          .end = edit->end,
                                          .replacement = replacement};
        ok = replacement;
    }
    return ok;
}

GecLineEdits *gec_find_line_edits(void *context, GecLambdas lambdas, GecWords lines, GecArena *arena,
                                  GecError *err)
{
    const GecLineEditJob *job = context;
    GecProofreader own = {{lambdas, .beam = job->beam, .batch = job->batch, .wants_confidence = true},
                          .parser = {.corrector = job->corrector}};
    size_t n_lambdas = lambdas.count, n_lines = lines.count;
    gec_progress_set_total(job->progress, (double)n_lines);
    GecLineEdits *all = GEC_NEW(arena, GecLineEdits, n_lines * n_lambdas, err), *next = all;
    GecArena *scratch = all ? gec_arena_new(err) : NULL;
    bool ok = scratch;
    for (size_t first = 0; ok && first < n_lines; first += BLOCK_LINES, gec_arena_reset(scratch)) {
        size_t count = GEC_MIN(BLOCK_LINES, n_lines - first);
        const GecLineResult *results = gec_proofread(&own, lines.items + first, count, scratch, err);
        ok = results;
        for (size_t i = 0; ok && i < count * n_lambdas; i++, next++)
            if (i && results[i].items == results[i - 1].items)
                *next = next[-1];
            else
                ok = keep_edits(&results[i], arena, next, err);
        gec_progress_update(job->progress, (double)(first + count), NULL);
    }
    gec_arena_free(scratch);
    return ok ? all : NULL;
}
