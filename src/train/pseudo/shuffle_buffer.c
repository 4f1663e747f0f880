#include "train/pseudo/shuffle_buffer.h"

#include <string.h>

#include "base/parallel.h"
#include "base/random.h"

typedef struct {
    const GecPseudoSpec *spec;
    GecReverse *reverse;
    const atomic_bool *must_stop;
    GecArena **arenas; // one for each thread
    GecCleanLines clean;
    GecIds mask; // the pieces that spell GEC_MASK_WORD
    GecExample *examples;
} Job;

size_t gec_shuffle_buffer_count(const GecPseudoSpec *spec)
{
    return (spec->text->n_sentences + spec->window_sentences - 1) / spec->window_sentences;
}

size_t gec_shuffle_buffer_start(const GecPseudoSpec *spec, size_t number)
{
    size_t n_sentences = spec->text->n_sentences, n_windows = gec_shuffle_buffer_count(spec);
    return number * (n_sentences / n_windows) + GEC_MIN(number, n_sentences % n_windows);
}

static bool spell_mask(const GecVocab *vocab, GecArena *arena, GecIds *mask, GecError *err)
{
    GecIds before;
    if (!gec_vocab_encode(vocab, "a", arena, &before, err) ||
        !gec_vocab_encode(vocab, "a " GEC_MASK_WORD, arena, mask, err))
        return false;
    *mask = (GecIds){mask->items + before.count - 1, mask->count - before.count};
    return true;
}

static void fold_masks(GecIds *ids, GecIds mask)
{
    int count = 0;
    for (int i = 0; i < ids->count;) {
        bool is_mask = i + mask.count <= ids->count &&
                       memcmp(ids->items + i, mask.items, mask.count * sizeof *mask.items) == 0;
        ids->items[count++] = is_mask ? GEC_ID_MASK : ids->items[i];
        i += is_mask ? mask.count : 1;
    }
    ids->count = count;
}

static bool encode_chunk(const Job *job, size_t first, GecArena *arena, GecError *err)
{
    const GecPseudoSpec *spec = job->spec;
    GecWords lines = job->clean.lines;
    GecCleanLines chunk = {{lines.items + first, GEC_MIN(lines.count - first, GEC_NOISE_CHUNK)},
                           job->clean.first + first,
                           job->clean.epoch};
    GecArena *scratch = gec_arena_new(err);
    const GecPair *pairs =
        scratch ? gec_generate_pairs(&spec->generator, job->reverse, chunk, scratch, err) : NULL;
    bool ok = pairs;
    for (size_t i = 0; ok && i < chunk.lines.count; i++) {
        GecExample *example = &job->examples[first + i];
        ok = gec_vocab_encode(spec->vocab, pairs[i].source, arena, &example->source, err) &&
             gec_vocab_encode(spec->vocab, pairs[i].target, arena, &example->target, err);
        if (ok && strstr(pairs[i].source, GEC_MASK_WORD))
            fold_masks(&example->source, job->mask);
    }
    gec_arena_free(scratch);
    return ok;
}

static bool encode_item(void *context, size_t chunk, int thread, GecError *err)
{
    const Job *job = context;
    return *job->must_stop ? gec_fail(err, "stopped")
                           : encode_chunk(job, chunk * GEC_NOISE_CHUNK, job->arenas[thread], err);
}

static bool encode_all(Job *job, GecError *err)
{
    int n_threads = job->reverse ? 1 : job->spec->n_threads; // a device serves one thread
    return gec_parallel_for(n_threads, (job->clean.lines.count + GEC_NOISE_CHUNK - 1) / GEC_NOISE_CHUNK,
                            encode_item, job, err);
}

static bool cut_into_batches(GecShuffleBuffer *window, const Job *job, GecError *err)
{
    const GecPseudoSpec *spec = job->spec;
    GecArena *arena = window->arenas[0];
    size_t count = 0, n_lines = job->clean.lines.count;
    for (size_t i = 0; i < n_lines; i++)
        if (GEC_MAX(job->examples[i].source.count, job->examples[i].target.count) <= spec->max_pieces)
            job->examples[count++] = job->examples[i];
    if (!count)
        return gec_fail(err,
                        "clean sentences %zu to %zu all have over %d pieces (data.max_pieces); give one "
                        "sentence a line",
                        job->clean.first + 1, job->clean.first + n_lines, spec->max_pieces);

    uint64_t key = gec_random_key(gec_random_key(~spec->generator.seed, window->id.epoch), window->id.number);
    GecBatches batches;
    GecExample *ordered = GEC_NEW(arena, GecExample, count, err);
    size_t *order, *starts;
    if (!ordered || !gec_batches_plan(job->examples, count, spec->max_tokens, key, arena, &batches, err) ||
        !(order = GEC_NEW(arena, size_t, batches.count, err)) ||
        !(starts = GEC_NEW(arena, size_t, batches.count + 1, err)))
        return false;
    gec_epoch_order(key, 0, order, batches.count);
    for (size_t b = 0; b < batches.count; b++) {
        GecBatch batch = batches.items[order[b]];
        for (size_t i = 0; i < batch.count; i++)
            ordered[starts[b] + i] = job->examples[batch.indices[i]];
        starts[b + 1] = starts[b] + batch.count;
    }
    window->examples = ordered;
    window->batch_starts = starts;
    window->n_batches = batches.count;
    window->n_too_long = n_lines - count;
    return true;
}

bool gec_shuffle_buffer_fill(GecShuffleBuffer *window, const GecPseudoSpec *spec, GecCleanReader *reader,
                             GecReverse *reverse, const atomic_bool *must_stop, GecError *err)
{
    for (int i = 0; i < spec->n_threads; i++) {
        if (!window->arenas[i] && !(window->arenas[i] = gec_arena_new(err)))
            return false;
        gec_arena_reset(window->arenas[i]);
    }
    GecArena *arena = window->arenas[0];
    size_t first = gec_shuffle_buffer_start(spec, window->id.number);
    size_t count = gec_shuffle_buffer_start(spec, window->id.number + 1) - first;
    Job job = {spec, reverse, must_stop, window->arenas,
               .clean = {.first = first, .epoch = window->id.epoch}};
    return (job.examples = GEC_NEW(arena, GecExample, count, err)) &&
           spell_mask(spec->vocab, arena, &job.mask, err) &&
           gec_clean_reader_read(reader, count, arena, &job.clean.lines, err) && encode_all(&job, err) &&
           cut_into_batches(window, &job, err);
}

void gec_shuffle_buffer_free(GecShuffleBuffer *window)
{
    for (int i = 0; i < GEC_MAX_NOISE_THREADS; i++)
        gec_arena_free(window->arenas[i]);
}
