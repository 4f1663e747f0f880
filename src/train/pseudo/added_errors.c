#include "train/pseudo/added_errors.h"

#include "base/random.h"

const char *gec_noisy_source(const void *context, int epoch, uint32_t index, const char *source,
                             GecArena *arena, GecError *err)
{
    const GecAddedErrors *job = context;
    return gec_noiser_apply(job->noiser, gec_random_key(gec_random_key(job->seed, epoch), index), source,
                            arena, err);
}

bool gec_add_errors(const void *context, int epoch, GecExampleBatch batch, GecArena *arena, GecError *err)
{
    const GecAddedErrors *job = context;
    for (size_t i = 0; i < batch.count; i++) {

        const GecPair *pair = gec_training_set_read(job->pairs, batch.pair_numbers[i], 1, arena, err);
        const char *noisy =
            pair ? gec_noisy_source(job, epoch, batch.indices[i], pair->source, arena, err) : NULL;
        GecExample renewed;
        if (!noisy || !gec_seq2seq_encode(job->seq2seq, noisy, arena, &renewed, err))
            return false;
        renewed.target = batch.examples[i].target;
        if (renewed.source.count <= job->max_pieces)
            batch.examples[i] = renewed;
    }
    return true;
}
