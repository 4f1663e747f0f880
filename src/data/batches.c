#include "data/batches.h"

#include <stdlib.h>

#include "base/random.h"

// Ties fall in a random order, which is what a shuffle before a stable sort gives.
static int by_length(const void *a, const void *b, void *context)
{
    const GecExampleLengths *first = a, *second = b;
    if (first->source != second->source)
        return first->source - second->source;
    if (first->target != second->target)
        return first->target - second->target;
    uint64_t key = *(const uint64_t *)context;
    uint64_t first_lot = gec_random_key(key, first->index), second_lot = gec_random_key(key, second->index);
    return (first_lot > second_lot) - (first_lot < second_lot);
}

GecExampleLengths gec_lengths_of_example(const GecExample *example, size_t index)
{
    return (GecExampleLengths){
        (uint32_t)index, example->source.count, example->target.count,
        GEC_MAX(GEC_MAX(example->source.count, example->target.count), example->bert.count)};
}

bool gec_batches_of_lengths(GecExampleLengths *lengths, size_t n_examples, int max_tokens, uint64_t seed,
                            GecArena *arena, GecBatches *batches, GecError *err)
{
    *batches = (GecBatches){0};
    qsort_r(lengths, n_examples, sizeof *lengths, by_length, &(uint64_t){gec_random_key(seed, 0)});
    uint32_t *indices = GEC_NEW(arena, uint32_t, n_examples, err);
    if (!indices)
        return false;
    GecBatch *batch = NULL;
    size_t longest = 0;
    for (size_t i = 0; i < n_examples; i++) {
        indices[i] = lengths[i].index;
        longest = GEC_MAX(longest, lengths[i].longest);
        if (!batch || (batch->count + 1) * longest > (size_t)max_tokens) {
            if (!(batch = GEC_PUSH(arena, batches, err)))
                return false;
            batch->indices = &indices[i];
            longest = lengths[i].longest;
        }
        batch->count++;
    }
    return true;
}

bool gec_batches_plan(const GecExample *examples, size_t n_examples, int max_tokens, uint64_t seed,
                      GecArena *arena, GecBatches *batches, GecError *err)
{
    GecExampleLengths *lengths = GEC_NEW(arena, GecExampleLengths, n_examples, err);
    for (size_t i = 0; lengths && i < n_examples; i++)
        lengths[i] = gec_lengths_of_example(&examples[i], i);
    return lengths && gec_batches_of_lengths(lengths, n_examples, max_tokens, seed, arena, batches, err);
}

void gec_epoch_order(uint64_t seed, int epoch, size_t *order, size_t count)
{
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    gec_shuffle(&(GecRandom){.key = gec_random_key(gec_random_key(seed, 1), epoch)}, order, count);
}
