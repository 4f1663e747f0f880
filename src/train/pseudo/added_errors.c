#include "train/pseudo/added_errors.h"

#include "base/random.h"

static bool renew_example(const GecAddedErrors *job, size_t index, uint64_t key, GecArena *scratch,
                          GecError *err)
{
    GecExample renewed;
    const char *source = job->sources[index],
               *noisy = gec_noiser_apply(job->noiser, key, source, scratch, err);
    if (!noisy || !gec_seq2seq_encode(job->seq2seq, noisy, job->epoch_arena, &renewed, err))
        return false;
    if (renewed.source.count > job->max_pieces &&
        !gec_seq2seq_encode(job->seq2seq, source, job->epoch_arena, &renewed, err))
        return false;
    renewed.target = job->examples[index].target;
    job->examples[index] = renewed;
    return true;
}

bool gec_add_errors(void *context, int epoch, GecError *err)
{
    const GecAddedErrors *job = context;
    uint64_t epoch_key = gec_random_key(job->seed, epoch);
    GecArena *scratch = gec_arena_new(err);
    bool ok = scratch;
    gec_arena_reset(job->epoch_arena);
    for (size_t i = 0; ok && i < job->n_examples; i++, gec_arena_reset(scratch))
        ok = renew_example(job, i, gec_random_key(epoch_key, i), scratch, err);
    gec_arena_free(scratch);
    return ok;
}
