#include "data/training_set.h"

#include <string.h>

#include "base/parallel.h"
#include "base/progress.h"

enum { CHUNK_PAIRS = 2048, BUCKET_PAIRS = 256 };

// The index's entries. The sources' fingerprints are sorted, and cut by value into buckets.
enum { TOTALS, DROPPED, FIRST_BUCKET };

bool gec_training_set_add(GecTrainingSet *set, GecPairFile corpus, GecArena *arena, GecError *err)
{
    if (set->count + corpus.count > UINT32_MAX)
        return gec_fail(err, "the corpora have more than the limit of %u pairs", UINT32_MAX);
    GecPairFile *slot = GEC_PUSH(arena, &set->corpora, err);
    if (!slot)
        return false;
    *slot = corpus;
    set->count += corpus.count;
    set->is_large |= corpus.is_large;
    return true;
}

static size_t count_dropped_before(const GecTrainingSet *set, size_t number)
{
    size_t low = 0, high = set->n_dropped;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (set->dropped[middle] <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool read_into(const GecTrainingSet *set, size_t first, size_t count, GecArena *arena, GecPair *pairs,
                      GecError *err)
{
    for (size_t number = first, end = first + count; number < end;) {
        size_t n_before = count_dropped_before(set, number), place = number + n_before;
        const GecPairFile *corpus = set->corpora.items;
        for (; place >= corpus->count; corpus++)
            place -= corpus->count;
        size_t stop = n_before < set->n_dropped ? GEC_MIN(end, set->dropped[n_before]) : end;
        size_t n_read = GEC_MIN(stop - number, corpus->count - place);
        if (!gec_pair_file_read(corpus, place, n_read, arena, pairs + (number - first), err))
            return false;
        number += n_read;
    }
    return true;
}

const GecPair *gec_training_set_read(const GecTrainingSet *set, size_t first, size_t count, GecArena *arena,
                                     GecError *err)
{
    GecPair *pairs = GEC_NEW(arena, GecPair, count, err);
    return pairs && read_into(set, first, count, arena, pairs, err) ? pairs : NULL;
}

bool gec_training_set_sample(const GecTrainingSet *set, size_t limit, GecArena *arena, GecPairs *sample,
                             GecError *err)
{
    size_t count = GEC_MIN(limit, set->count);
    *sample = (GecPairs){GEC_NEW(arena, GecPair, count, err), count, count};
    if (!sample->items || count == set->count)
        return sample->items && read_into(set, 0, count, arena, sample->items, err);
    for (size_t i = 0; i < count; i++)
        if (!read_into(set, i * set->count / count, 1, arena, &sample->items[i], err))
            return false;
    return true;
}

typedef struct {
    const GecTrainingSet *set;
    const GecSentenceSet *held_out;
    GecPairTotals totals;
    GecSentenceSet sources;
    GEC_LIST(uint32_t) dropped;
} Survey;

static bool survey_pair(Survey *survey, GecPair pair, GecHasher *hasher, GecArena *arena, GecError *err)
{
    uint64_t fingerprint = gec_fingerprint((GecWords){&pair.source, 1});
    if (gec_sentence_set_holds(survey->held_out, fingerprint)) {
        uint32_t *slot = GEC_PUSH(arena, &survey->dropped, err);
        if (slot)
            *slot = (uint32_t)survey->sources.count;
        return slot;
    }
    survey->sources.items[survey->sources.count++] = fingerprint;
    gec_hasher_add_text(hasher, pair.source);
    gec_hasher_add_text(hasher, pair.target ? pair.target : "");
    gec_hasher_add(hasher, pair.is_wrong, pair.n_words * sizeof *pair.is_wrong);
    GecPairTotals *totals = &survey->totals;
    bool is_changed = !pair.target || strcmp(pair.source, pair.target) != 0;
    totals->n_words += pair.n_words;
    totals->n_unspaced_bytes += strlen(pair.source) - (pair.n_words - 1);
    totals->most_words = GEC_MAX(totals->most_words, (size_t)pair.n_words);
    totals->n_changed += is_changed;
    totals->n_changed_words += is_changed ? pair.n_words : 0;
    return true;
}

static bool survey_pairs(Survey *survey, GecArena *arena, GecError *err)
{
    const GecTrainingSet *set = survey->set;
    GecArena *scratch =
        (survey->sources.items = GEC_NEW(arena, uint64_t, set->count, err)) ? gec_arena_new(err) : NULL;
    GecHasher *hasher = scratch ? gec_hasher_new(err) : NULL;
    GecProgress *progress = gec_progress_start("indexing", "pairs", (double)set->count);
    bool ok = hasher;
    for (size_t first = 0; ok && first < set->count; first += CHUNK_PAIRS, gec_arena_reset(scratch)) {
        size_t count = GEC_MIN(set->count - first, (size_t)CHUNK_PAIRS);
        const GecPair *pairs = gec_training_set_read(set, first, count, scratch, err);
        ok = pairs;
        for (size_t i = 0; ok && i < count; i++)
            ok = survey_pair(survey, pairs[i], hasher, arena, err);
        gec_progress_update(progress, (double)(first + count), NULL);
    }
    if (hasher)
        survey->totals.digest = gec_hasher_finish(hasher);
    gec_progress_end(progress);
    gec_arena_free(scratch);
    return ok;
}

static size_t bucket_of(uint64_t fingerprint, size_t n_buckets)
{
    return (fingerprint >> 32) * n_buckets >> 32;
}

static bool add_buckets(GecIndexedWriter *writer, GecSentenceSet sources, GecError *err)
{
    gec_sentence_set_sort(&sources);
    size_t n_buckets = sources.count / BUCKET_PAIRS + 1;
    for (size_t bucket = 0, first = 0, end = 0; bucket < n_buckets; bucket++, first = end) {
        while (end < sources.count && bucket_of(sources.items[end], n_buckets) == bucket)
            end++;
        if (!gec_indexed_add(writer, &GEC_SLICE_OF(sources.items + first, end - first), err))
            return false;
    }
    return true;
}

static bool make_index(GecIndexedWriter *writer, void *context, GecError *err)
{
    Survey *survey = context;
    GecArena *arena = gec_arena_new(err);
    bool ok = arena && survey_pairs(survey, arena, err) &&
              gec_indexed_add(writer, &GEC_SLICE_OF(&survey->totals, 1), err) &&
              gec_indexed_add(writer, &GEC_SLICE_OF(survey->dropped.items, survey->dropped.count), err) &&
              add_buckets(writer, survey->sources, err);
    gec_arena_free(arena);
    return ok;
}

static GecFileCache cache_of(const GecTrainingSet *set)
{
    return set->is_large ? set->storage.cache : (GecFileCache){0};
}

bool gec_training_set_close(GecTrainingSet *set, const GecSentenceSet *held_out, GecArena *arena,
                            GecError *err)
{
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    for (size_t i = 0; i < set->corpora.count; i++) {
        gec_hasher_add_text(hasher, set->corpora.items[i].digest.hex);
        gec_hasher_add_text(hasher, set->corpora.items[i].reading.hex);
    }
    gec_hasher_add(hasher, held_out->items, held_out->count * sizeof *held_out->items);
    GecIndexedSpec spec = {cache_of(set),
                           "index",
                           gec_hasher_finish(hasher),
                           .n_fields = 1,
                           .make = make_index,
                           .context = &(Survey){.set = set, .held_out = held_out}};
    const GecSlice *entries = (set->index = gec_indexed_open(&spec, arena, err))
                                  ? gec_indexed_read(set->index, 0, FIRST_BUCKET, arena, err)
                                  : NULL;
    if (!entries)
        return false;
    set->totals = *(const GecPairTotals *)entries[TOTALS].data;
    set->dropped = entries[DROPPED].data;
    set->n_dropped = entries[DROPPED].size_bytes / sizeof *set->dropped;
    set->count -= set->n_dropped;
    return true;
}

const GecTrainingSet *gec_training_set_of(GecPairs pairs, int n_threads, GecArena *arena, GecError *err)
{
    GecTrainingSet *set = GEC_NEW(arena, GecTrainingSet, 1, err);
    GecPairFile file;
    if (!set || !gec_pair_file_of(pairs, arena, &file, err))
        return NULL;
    set->storage.n_threads = n_threads;
    return gec_training_set_add(set, file, arena, err) &&
                   gec_training_set_close(set, &(GecSentenceSet){0}, arena, err)
               ? set
               : NULL;
}

bool gec_training_set_find(const GecTrainingSet *set, GecWords sentence, GecArena *scratch, bool *is_there,
                           GecError *err)
{
    uint64_t fingerprint = gec_fingerprint(sentence);
    size_t entry = FIRST_BUCKET + bucket_of(fingerprint, gec_indexed_count(set->index) - FIRST_BUCKET);
    const GecSlice *bucket = gec_indexed_read(set->index, entry, 1, scratch, err);
    if (!bucket)
        return false;
    GecSentenceSet sources = {.items = (uint64_t *)bucket->data,
                              .count = bucket->size_bytes / sizeof fingerprint};
    *is_there |= gec_sentence_set_holds(&sources, fingerprint);
    return true;
}

bool gec_training_set_file(const GecTrainingSet *set, GecDigest settings, GecIndexedSpec *spec, GecError *err)
{
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    gec_hasher_add_text(hasher, set->totals.digest.hex);
    gec_hasher_add_text(hasher, settings.hex);
    spec->name = gec_hasher_finish(hasher);
    spec->cache = cache_of(set);
    return true;
}

typedef struct {
    const GecTrainingSet *set;
    const GecPairEncoder *encoder;
    GecIndexedWriter *writer;
    size_t n_begun;
    GecProgress *progress;
} Encoding;

typedef struct {
    size_t first, count;
    GecSlice *fields;
} Chunk;

static bool begin_chunk(void *job, GecArena *arena, void **item, GecError *err)
{
    Encoding *encoding = job;
    size_t count = GEC_MIN(encoding->set->count - encoding->n_begun, (size_t)CHUNK_PAIRS);
    Chunk *chunk = *item = count ? GEC_NEW(arena, Chunk, 1, err) : NULL;
    if (!chunk)
        return !count;
    *chunk =
        (Chunk){encoding->n_begun, count, GEC_NEW(arena, GecSlice, count * encoding->encoder->n_fields, err)};
    encoding->n_begun += count;
    return chunk->fields;
}

static bool encode_chunk(void *job, GecArena *arena, void *item, GecError *err)
{
    const Encoding *encoding = job;
    const GecPairEncoder *encoder = encoding->encoder;
    const Chunk *chunk = item;
    const GecPair *pairs = gec_training_set_read(encoding->set, chunk->first, chunk->count, arena, err);
    bool ok = pairs;
    for (size_t i = 0; ok && i < chunk->count; i++)
        ok = encoder->encode(encoder->context, pairs[i], (uint32_t)(chunk->first + i), arena,
                             chunk->fields + i * encoder->n_fields, err);
    return ok;
}

static bool write_chunk(void *job, void *item, GecError *err)
{
    const Encoding *encoding = job;
    const Chunk *chunk = item;
    for (size_t i = 0; i < chunk->count; i++) {
        const GecSlice *fields = chunk->fields + i * encoding->encoder->n_fields;
        if (fields->data && !gec_indexed_add(encoding->writer, fields, err))
            return false;
    }
    gec_progress_update(encoding->progress, (double)(chunk->first + chunk->count), NULL);
    return true;
}

static bool make_encoded(GecIndexedWriter *writer, void *context, GecError *err)
{
    Encoding *encoding = context;
    encoding->writer = writer;
    encoding->progress = gec_progress_start("encoding", "pairs", (double)encoding->set->count);
    bool ok = gec_parallel_stream(encoding->set->storage.n_threads,
                                  &(GecParallelSteps){begin_chunk, encode_chunk, write_chunk}, encoding, err);
    gec_progress_end(encoding->progress);
    return ok;
}

const GecIndexedFile *gec_training_set_encode(const GecTrainingSet *set, const GecPairEncoder *encoder,
                                              GecArena *arena, GecError *err)
{
    GecIndexedSpec spec = {.kind = encoder->kind,
                           .n_fields = encoder->n_fields,
                           .make = make_encoded,
                           .context = &(Encoding){.set = set, .encoder = encoder}};
    return gec_training_set_file(set, encoder->settings, &spec, err) ? gec_indexed_open(&spec, arena, err)
                                                                     : NULL;
}
