#include "data/batches.h"

#include <stdlib.h>

#include "base/random.h"

typedef struct {
    const GecExample *examples;
    uint64_t key;
} Sorting;

// Ties fall in a random order, which is what a shuffle before a stable sort gives.
static int by_length(const void *a, const void *b, void *context)
{
    const Sorting *sorting = context;
    size_t i = *(const size_t *)a, j = *(const size_t *)b;
    const GecExample *first = &sorting->examples[i], *second = &sorting->examples[j];
    if (first->source.count != second->source.count)
        return first->source.count - second->source.count;
    if (first->target.count != second->target.count)
        return first->target.count - second->target.count;
    uint64_t lot_i = gec_random_key(sorting->key, i), lot_j = gec_random_key(sorting->key, j);
    return (lot_i > lot_j) - (lot_i < lot_j);
}

static size_t size_in_tokens(const GecExample *example)
{
    return GEC_MAX(GEC_MAX(example->source.count, example->target.count), example->bert.count);
}

bool gec_batches_plan(const GecExample *examples, size_t n_examples, int max_tokens, uint64_t seed,
                      GecArena *arena, GecBatches *batches, GecError *err)
{
    *batches = (GecBatches){0};
    size_t *indices = GEC_NEW(arena, size_t, n_examples, err);
    if (!indices)
        return false;
    for (size_t i = 0; i < n_examples; i++)
        indices[i] = i;
    qsort_r(indices, n_examples, sizeof *indices, by_length, &(Sorting){examples, gec_random_key(seed, 0)});

    GecBatch *batch = NULL;
    size_t longest = 0;
    for (size_t i = 0; i < n_examples; i++) {
        size_t size = size_in_tokens(&examples[indices[i]]);
        longest = GEC_MAX(longest, size);
        if (!batch || (batch->count + 1) * longest > (size_t)max_tokens) {
            if (!(batch = GEC_PUSH(arena, batches, err)))
                return false;
            batch->indices = &indices[i];
            longest = size;
        }
        batch->count++;
    }
    return true;
}

void gec_epoch_order(uint64_t seed, int epoch, size_t *order, size_t count)
{
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    gec_shuffle(&(GecRandom){.key = gec_random_key(gec_random_key(seed, 1), epoch)}, order, count);
}
