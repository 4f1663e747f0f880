#include "cli/bench/workload.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/lines.h"
#include "base/mt19937.h"

enum { PEER_SEED = 1, N_MADE_UP = 40000, MAX_LENGTH = 511, MAX_LABELLED_PIECES = 128 };

static bool make_up_lengths(GecArena *arena, GecLengths *lengths, GecError *err)
{
    *lengths = (GecLengths){.items = GEC_NEW(arena, GecPairLengths, N_MADE_UP, err), .count = N_MADE_UP};
    GecRandom random = {0};
    for (size_t i = 0; lengths->items && i < N_MADE_UP; i++) {
        int length = (int)fmin(250, 1.5 + 20 * exp(0.55 * gec_draw_normal(&random)));
        lengths->items[i] = (GecPairLengths){length, length + (int)gec_draw_below(&random, 2)};
    }
    return lengths->items;
}

bool gec_lengths_read(const char *path, GecArena *arena, GecLengths *lengths, GecError *err)
{
    if (!path)
        return make_up_lengths(arena, lengths, err);
    GecLines lines;
    *lengths = (GecLengths){0};
    if (!gec_lines_read(path, arena, &lines, err))
        return false;
    for (size_t i = 0; i < lines.count; i++) {
        char *rest = lines.items[i];
        if (!rest[strspn(rest, " \t")])
            continue;
        long source = strtol(rest, &rest, 10), target = strtol(rest, &rest, 10);
        if (rest[strspn(rest, " \t")] || GEC_MIN(source, target) < 1 || GEC_MAX(source, target) > MAX_LENGTH)
            return gec_fail(err, "%s:%zu: expected two lengths from 1 to %d", path, i + 1, MAX_LENGTH);
        GecPairLengths *pair = GEC_PUSH(arena, lengths, err);
        if (!pair)
            return false;
        *pair = (GecPairLengths){(int)source, (int)target};
    }
    return lengths->count || gec_fail(err, "%s has no lengths", path);
}

static bool random_ids(GecRandom *random, int count, int vocab_size, GecArena *arena, GecIds *ids,
                       GecError *err)
{
    *ids = (GecIds){GEC_NEW(arena, int32_t, count, err), count};
    for (int i = 0; ids->items && i < count; i++)
        ids->items[i] = GEC_N_SPECIAL_IDS + (int32_t)gec_draw_below(random, vocab_size - GEC_N_SPECIAL_IDS);
    return ids->items;
}

static bool random_example(GecRandom *random, GecPairLengths lengths, int vocab_size, GecArena *arena,
                           GecExample *example, GecError *err)
{
    if (!random_ids(random, lengths.source, vocab_size, arena, &example->source, err) ||
        !random_ids(random, lengths.target, vocab_size, arena, &example->target, err))
        return false;
    example->source.items[lengths.source - 1] = example->target.items[lengths.target - 1] = GEC_ID_END;
    return random_ids(random, lengths.source + 1, gec_bert_base_cased.vocab_size, arena, &example->bert, err);
}

static int by_longer_side(const void *a, const void *b)
{
    const GecPairLengths *x = a, *y = b;
    int difference = GEC_MAX(x->source, x->target) - GEC_MAX(y->source, y->target);
    return difference ? difference : x->source != y->source ? x->source - y->source : x->target - y->target;
}

bool gec_workload_pairs(GecLengths lengths, int vocab_size, int max_tokens, int n_batches, GecArena *arena,
                        GecExampleSet *set, GecError *err)
{
    GecExample *examples = GEC_NEW(arena, GecExample, lengths.count, err);
    uint32_t *indices = GEC_NEW(arena, uint32_t, lengths.count, err);
    GecBatch *batches = GEC_NEW(arena, GecBatch, lengths.count, err);
    if (!examples || !indices || !batches)
        return false;
    qsort(lengths.items, lengths.count, sizeof *lengths.items, by_longer_side);
    GecRandom random = {0};
    size_t count = 0;
    for (size_t i = 0; i < lengths.count; i++) {
        size_t size = GEC_MAX(lengths.items[i].source, lengths.items[i].target);
        if (!count || size * (batches[count - 1].count + 1) > (size_t)max_tokens)
            batches[count++].indices = indices + i;
        batches[count - 1].count++;
        indices[i] = (uint32_t)i;
        if (!random_example(&random, lengths.items[i], vocab_size, arena, &examples[i], err))
            return false;
    }
    GecMt19937 generator;
    gec_mt19937_seed(&generator, PEER_SEED);
    for (size_t n = count; n > 1; n--) { // random.shuffle
        size_t pick = gec_mt19937_below(&generator, n);
        GecBatch batch = batches[pick];
        batches[pick] = batches[n - 1];
        batches[n - 1] = batch;
    }
    return gec_example_set_of(examples, lengths.count,
                              (GecBatches){.items = batches, .count = GEC_MIN(count, (size_t)n_batches)},
                              arena, set, err);
}

// random.sample, as it draws a few from many.
static int *sample_sources(GecMt19937 *generator, GecLengths lengths, int count, GecArena *arena,
                           GecError *err)
{
    if ((size_t)count > lengths.count) {
        gec_error_set(err, "%d sentences are asked for, but there are only %zu lengths", count,
                      lengths.count);
        return NULL;
    }
    bool *is_taken = GEC_NEW(arena, bool, lengths.count, err);
    int *sample = is_taken ? GEC_NEW(arena, int, count, err) : NULL;
    for (int n = 0; sample && n < count;) {
        size_t pick = gec_mt19937_below(generator, lengths.count);
        if (!is_taken[pick])
            sample[n++] = lengths.items[pick].source;
        is_taken[pick] = true;
    }
    return sample;
}

bool gec_workload_labelled(GecLengths lengths, int batch, int n_batches, GecArena *arena, GecLabelledSet *set,
                           GecError *err)
{
    GecLabelledSentence *sentences = GEC_NEW(arena, GecLabelledSentence, (size_t)batch * n_batches, err);
    int *every_piece = GEC_NEW(arena, int, MAX_LABELLED_PIECES, err);
    uint8_t *labels = GEC_NEW(arena, uint8_t, MAX_LABELLED_PIECES, err);
    if (!sentences || !every_piece || !labels)
        return false;
    for (int i = 0; i < MAX_LABELLED_PIECES; i++) {
        every_piece[i] = i;
        labels[i] = i % 2 ? GEC_LABEL_WRONG : GEC_LABEL_CORRECT;
    }

    GecRandom random = {0};
    GecMt19937 generator;
    gec_mt19937_seed(&generator, PEER_SEED);
    for (int b = 0; b < n_batches; b++) {
        const int *sample = sample_sources(&generator, lengths, batch, arena, err);
        for (int i = 0; i < batch; i++) {
            int length = sample ? GEC_MIN(sample[i] + 1, MAX_LABELLED_PIECES) : 0;
            GecLabelledSentence *sentence = &sentences[b * batch + i];
            *sentence =
                (GecLabelledSentence){{.first_piece = every_piece, .n_words = length}, .labels = labels};
            if (!sample || !random_ids(&random, length, gec_bert_base_cased.vocab_size, arena,
                                       &sentence->pieces.ids, err))
                return false;
        }
    }
    return gec_labelled_set_of(sentences, (size_t)batch * n_batches, arena, set, err);
}

GecExample *gec_workload_sources(GecLengths lengths, int vocab_size, int n_sentences, GecArena *arena,
                                 GecError *err)
{
    GecRandom random = {0};
    GecMt19937 generator;
    gec_mt19937_seed(&generator, PEER_SEED);
    const int *sample = sample_sources(&generator, lengths, n_sentences, arena, err);
    GecExample *sources = sample ? GEC_NEW(arena, GecExample, n_sentences, err) : NULL;
    for (int i = 0; sources && i < n_sentences; i++)
        if (!random_example(&random, (GecPairLengths){sample[i], 1}, vocab_size, arena, &sources[i], err))
            return NULL;
    return sources;
}
