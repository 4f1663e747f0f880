#include "train/tasks/example_set.h"

#include <string.h>

enum { SOURCE, TARGET, BERT, WORD_STARTS, PAIR_NUMBER, N_FIELDS };
enum { CHUNK_EXAMPLES = 4096 };

static void put_example(const GecExample *example, const uint32_t *pair_number, GecSlice *fields)
{
    fields[SOURCE] = GEC_SLICE_OF(example->source.items, example->source.count);
    fields[TARGET] = GEC_SLICE_OF(example->target.items, example->target.count);
    fields[BERT] = GEC_SLICE_OF(example->bert.items, example->bert.count);
    fields[WORD_STARTS] = GEC_SLICE_OF(example->word_starts, example->n_word_starts);
    fields[PAIR_NUMBER] = GEC_SLICE_OF(pair_number, 1);
}

static GecIds ids_of(GecSlice field)
{
    return (GecIds){(int32_t *)field.data, (int)(field.size_bytes / sizeof(int32_t))};
}

static GecExample example_of(const GecSlice *fields)
{
    return (GecExample){ids_of(fields[SOURCE]), ids_of(fields[TARGET]), ids_of(fields[BERT]),
                        fields[WORD_STARTS].data,
                        .n_word_starts = (int)(fields[WORD_STARTS].size_bytes / sizeof(GecWordStart))};
}

static bool encode_pair(const void *context, GecPair pair, uint32_t number, GecArena *arena, GecSlice *fields,
                        GecError *err)
{
    const GecExampleSpec *spec = context;
    if (spec->drops_unchanged && strcmp(pair.source, pair.target) == 0)
        return true;
    GecExample example;
    uint32_t *pair_number = GEC_NEW(arena, uint32_t, 1, err);
    if (!pair_number ||
        !gec_seq2seq_encode(spec->seq2seq, spec->swaps_sides ? pair.target : pair.source, arena, &example,
                            err) ||
        !gec_vocab_encode(spec->seq2seq->vocab, spec->swaps_sides ? pair.source : pair.target, arena,
                          &example.target, err))
        return false;
    *pair_number = number;
    if (GEC_MAX(example.source.count, example.target.count) <= spec->max_pieces)
        put_example(&example, pair_number, fields);
    return true;
}

static bool digest_settings(const GecExampleSpec *spec, bool of_batches, GecDigest *digest, GecError *err)
{
    const GecSeq2Seq *seq2seq = spec->seq2seq;
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    const uint64_t numbers[] = {spec->drops_unchanged,
                                spec->swaps_sides,
                                spec->max_pieces,
                                seq2seq->bert ? gec_bert_max_pieces(gec_bert_shape(seq2seq->bert)) : 0,
                                seq2seq->bert && gec_transformer_shape(seq2seq->transformer)->adds_bert,
                                of_batches ? spec->max_tokens : 0,
                                of_batches ? spec->seed : 0};
    gec_hasher_add(hasher, numbers, sizeof numbers);
    gec_vocab_hash(seq2seq->vocab, hasher);
    if (seq2seq->prefix)
        gec_hasher_add_text(hasher, seq2seq->prefix);
    if (seq2seq->bert)
        gec_vocab_hash(seq2seq->bert_vocab, hasher);
    *digest = gec_hasher_finish(hasher);
    return true;
}

static bool add_batches(GecIndexedWriter *writer, void *context, GecError *err)
{
    const GecBatches *batches = context;
    for (const GecBatch *batch = batches->items; batch < batches->items + batches->count; batch++)
        if (!gec_indexed_add(writer, &GEC_SLICE_OF(batch->indices, batch->count), err))
            return false;
    return true;
}

static GecExampleLengths *read_lengths(const GecExampleSet *set, GecArena *arena, GecError *err)
{
    GecExampleLengths *lengths = GEC_NEW(arena, GecExampleLengths, set->n_examples, err);
    GecArena *scratch = lengths ? gec_arena_new(err) : NULL;
    bool ok = scratch;
    for (size_t first = 0; ok && first < set->n_examples; first += CHUNK_EXAMPLES, gec_arena_reset(scratch)) {
        size_t count = GEC_MIN(set->n_examples - first, (size_t)CHUNK_EXAMPLES);
        const GecSlice *fields = gec_indexed_read(set->examples, first, count, scratch, err);
        ok = fields;
        for (size_t i = 0; ok && i < count; i++) {
            GecExample example = example_of(fields + i * N_FIELDS);
            lengths[first + i] = gec_lengths_of_example(&example, first + i);
        }
    }
    gec_arena_free(scratch);
    return ok ? lengths : NULL;
}

typedef struct {
    const GecExampleSet *set;
    const GecExampleSpec *spec;
} Batching;

static bool make_batches(GecIndexedWriter *writer, void *context, GecError *err)
{
    const Batching *batching = context;
    GecArena *arena = gec_arena_new(err);
    GecExampleLengths *lengths = arena ? read_lengths(batching->set, arena, err) : NULL;
    GecBatches batches;
    bool ok = lengths &&
              gec_batches_of_lengths(lengths, batching->set->n_examples, batching->spec->max_tokens,
                                     batching->spec->seed, arena, &batches, err) &&
              add_batches(writer, &batches, err);
    gec_arena_free(arena);
    return ok;
}

bool gec_example_set_encode(const GecTrainingSet *pairs, const GecExampleSpec *spec, GecArena *arena,
                            GecExampleSet *set, GecError *err)
{
    GecPairEncoder encoder = {
        .kind = "examples", .n_fields = N_FIELDS, .encode = encode_pair, .context = spec};
    if (!digest_settings(spec, false, &encoder.settings, err) ||
        !(set->examples = gec_training_set_encode(pairs, &encoder, arena, err)))
        return false;
    set->n_examples = gec_indexed_count(set->examples);
    GecIndexedSpec batches = {
        .kind = "batches", .n_fields = 1, .make = make_batches, .context = &(Batching){set, spec}};
    GecDigest settings;
    if (!digest_settings(spec, true, &settings, err) ||
        !gec_training_set_file(pairs, settings, &batches, err) ||
        !(set->batches = gec_indexed_open(&batches, arena, err)))
        return false;
    set->n_batches = gec_indexed_count(set->batches);
    return true;
}

typedef struct {
    const GecExample *items;
    size_t count;
} Examples;

static bool add_examples(GecIndexedWriter *writer, void *context, GecError *err)
{
    const Examples *examples = context;
    for (uint32_t i = 0; i < examples->count; i++) {
        GecSlice fields[N_FIELDS];
        put_example(&examples->items[i], &i, fields);
        if (!gec_indexed_add(writer, fields, err))
            return false;
    }
    return true;
}

bool gec_example_set_of(const GecExample *examples, size_t count, GecBatches batches, GecArena *arena,
                        GecExampleSet *set, GecError *err)
{
    *set = (GecExampleSet){.n_examples = count, .n_batches = batches.count};
    GecIndexedSpec of_examples = {
        .n_fields = N_FIELDS, .make = add_examples, .context = &(Examples){examples, count}};
    GecIndexedSpec of_batches = {.n_fields = 1, .make = add_batches, .context = &batches};
    return (set->examples = gec_indexed_open(&of_examples, arena, err)) &&
           (set->batches = gec_indexed_open(&of_batches, arena, err));
}

bool gec_example_set_batch(const GecExampleSet *set, size_t number, GecArena *arena, GecExampleBatch *batch,
                           GecError *err)
{
    const GecSlice *indices = gec_indexed_read(set->batches, number, 1, arena, err);
    if (!indices)
        return false;
    *batch = (GecExampleBatch){.indices = indices->data, .count = indices->size_bytes / sizeof(uint32_t)};
    if (!(batch->examples = GEC_NEW(arena, GecExample, batch->count, err)) ||
        !(batch->pair_numbers = GEC_NEW(arena, uint32_t, batch->count, err)))
        return false;
    for (size_t i = 0; i < batch->count; i++) {
        const GecSlice *fields = gec_indexed_read(set->examples, batch->indices[i], 1, arena, err);
        if (!fields)
            return false;
        batch->examples[i] = example_of(fields);
        batch->pair_numbers[i] = *(const uint32_t *)fields[PAIR_NUMBER].data;
    }
    return true;
}

const GecExample *gec_example_set_sample(const GecExampleSet *set, size_t *count, GecArena *arena,
                                         GecError *err)
{
    *count = GEC_MIN(*count, set->n_examples);
    GecExample *examples = GEC_NEW(arena, GecExample, *count, err);
    for (size_t i = 0; examples && i < *count; i++) {
        const GecSlice *fields = gec_indexed_read(set->examples, i * set->n_examples / *count, 1, arena, err);
        if (!fields)
            return NULL;
        examples[i] = example_of(fields);
    }
    return examples;
}
