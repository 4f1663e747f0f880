#include "proofread/markup_check.h"

#include <string.h>

// Each trial parses the document again. With this many at most, time stays linear.
enum { MAX_TRIALS = 1000 };

typedef struct {
    GecMarkup markup;
    const GecProse *prose;
    uint64_t digest;
    GecEdits edits;
    bool *is_kept; // for each group
    int n_trials;
    GecArena *scratch;
} Trial;

static GecEdits kept_edits(const Trial *trial, GecEdit *room)
{
    GecEdits kept = {.items = room};
    for (size_t i = 0; i < trial->edits.count; i++)
        if (trial->is_kept[trial->edits.items[i].first_token])
            room[kept.count++] = trial->edits.items[i];
    return kept;
}

// Keeps what it can of the groups [first, end), by bisection.
static bool try_groups(Trial *trial, size_t first, size_t end, GecError *err)
{
    if (trial->n_trials++ >= MAX_TRIALS)
        return true;
    memset(trial->is_kept + first, true, end - first);
    gec_arena_reset(trial->scratch);
    GecEdit *room = GEC_NEW(trial->scratch, GecEdit, trial->edits.count, err);
    const char *edited =
        room ? gec_edits_apply(kept_edits(trial, room), trial->prose->source, trial->scratch, err) : NULL;
    GecProse prose;
    bool is_read =
        edited && gec_markup_scan(trial->markup, edited, trial->prose->masks, trial->scratch, &prose, err);
    if (is_read ? gec_prose_markup_digest(&prose) == trial->digest : gec_is_out_of_memory(err))
        return is_read;
    memset(trial->is_kept + first, false, end - first);
    size_t middle = (first + end) / 2;
    return middle == first || (try_groups(trial, first, middle, err) && try_groups(trial, middle, end, err));
}

bool gec_edits_keep_markup(GecMarkup markup, const GecProse *prose, size_t n_groups, GecEdits *edits,
                           GecError *err)
{
    if (!edits->count)
        return true;
    Trial trial = {markup,
                   prose,
                   gec_prose_markup_digest(prose),
                   *edits,
                   GEC_NEW(prose->arena, bool, n_groups, err),
                   0,
                   gec_arena_new(err)};
    bool ok = trial.is_kept && trial.scratch && try_groups(&trial, 0, n_groups, err);
    if (ok)
        edits->count = kept_edits(&trial, edits->items).count;
    gec_arena_free(trial.scratch);
    return ok;
}
