#include "infer/search/predictor.h"

#include <stdlib.h>
#include <string.h>

#include "data/vocab/vocab.h"
#include "seq2seq/transformer.h"

enum { CPU_MAX_ROWS = 256, GPU_MAX_ROWS = 4096 };
enum { MIN_SLOT_BYTES = 4096 };    // bounds the host's share too, which does not shrink with the model
enum { CACHED_WEIGHTS = 1 << 24 }; // about as many as a processor's caches hold
static const size_t CPU_SLOT_BUDGET_BYTES = (size_t)1 << 30, GPU_SLOT_BUDGET_BYTES = (size_t)8 << 30;

typedef struct {
    void *memory;
    size_t size_bytes;
} Buffer;

typedef struct {
    GecDecoder *decoder; // NULL if it has the other direction
} Member;

typedef struct {
    GecPredictor base;
    GecDevice *device;
    GecArena *batch_memory;
    Buffer logits, answers;
    int n_decoders;
    Member members[];
} Ensemble;

static bool set_batch(GecPredictor *predictor, const GecDecoderBatch *batch, GecError *err)
{
    Ensemble *ensemble = (Ensemble *)predictor;
    gec_arena_reset(ensemble->batch_memory);
    GecExample *sources = GEC_NEW(ensemble->batch_memory, GecExample, batch->n_sources, err);
    if (!sources)
        return false;
    GecDecoderBatch own = *batch;
    own.sources = sources;
    for (int m = 0; m < predictor->n_members; m++) {
        for (int s = 0; s < batch->n_sources; s++)
            sources[s] = batch->sources[s * predictor->n_members + m];
        if (ensemble->members[m].decoder && !gec_decoder_set_batch(ensemble->members[m].decoder, &own, err))
            return false;
    }
    return true;
}

static bool reserve(GecDevice *device, Buffer *buffer, size_t size_bytes, GecError *err)
{
    if (size_bytes <= buffer->size_bytes)
        return true;
    device->ops.release(device, buffer->memory);
    buffer->memory = device->ops.allocate(device, size_bytes);
    buffer->size_bytes = buffer->memory ? size_bytes : 0;
    return buffer->memory || gec_fail(err, "out of memory on %s: could not get %.0f MB for decoding",
                                      device->description, 1e-6 * (double)size_bytes);
}

static bool predict(GecPredictor *predictor, const GecPrediction *prediction, GecError *err)
{
    Ensemble *ensemble = (Ensemble *)predictor;
    GecDevice *device = ensemble->device;
    int n_rows = prediction->step.n_rows, n_members = ensemble->n_decoders;
    size_t top_bytes = sizeof(float) * n_rows * prediction->n_top; // of ids too
    size_t asked_bytes = sizeof(float) * n_rows * prediction->n_asked;
    GecMatrix logits =
        gec_matrix_for(device, n_members * n_rows,
                       prediction->n_listed ? prediction->n_listed : predictor->vocab_size, GEC_F32);
    if (!reserve(device, &ensemble->logits, gec_matrix_bytes(logits), err) ||
        !reserve(device, &ensemble->answers, 2 * (top_bytes + asked_bytes), err))
        return false;

    logits.data = ensemble->logits.memory;
    char *answers = ensemble->answers.memory;
    int32_t *asked_ids = (int32_t *)(answers + 2 * top_bytes + asked_bytes);
    GecTopPieces top = {
        .logits = logits,
        .n_members = n_members,
        .n_top = prediction->n_top,
        .top_ids = (int32_t *)answers,
        .top_log_probs = (float *)(answers + top_bytes),
        .n_asked = prediction->n_asked,
        .asked_ids = asked_ids,
        .asked_log_probs = (float *)(answers + 2 * top_bytes),
    };
    device->ops.upload(device, asked_ids, prediction->asked_ids, asked_bytes);
    for (int m = 0, n_run = 0; m < predictor->n_members; m++) {
        GecDecoder *decoder = ensemble->members[m].decoder;
        if (!decoder)
            continue;
        GecMatrix own = gec_matrix_rows(top.logits, n_run++ * n_rows, n_rows);
        if (!(prediction->again ? gec_decoder_repeat(decoder, prediction->again, own, err)
                                : gec_decoder_step(decoder, &prediction->step, own, err)))
            return false;
    }
    device->ops.top_pieces(device, &top);
    device->ops.download(device, prediction->top_ids, top.top_ids, top_bytes);
    device->ops.download(device, prediction->top_log_probs, top.top_log_probs, top_bytes);
    device->ops.download(device, prediction->asked_log_probs, top.asked_log_probs, asked_bytes);
    return device->ops.wait(device, err);
}

static void free_ensemble(GecPredictor *predictor)
{
    Ensemble *ensemble = (Ensemble *)predictor;
    gec_predictor_free(predictor->reranker);
    for (int m = 0; m < predictor->n_members; m++)
        gec_decoder_free(ensemble->members[m].decoder);
    ensemble->device->ops.release(ensemble->device, ensemble->logits.memory);
    ensemble->device->ops.release(ensemble->device, ensemble->answers.memory);
    gec_arena_free(ensemble->batch_memory);
    free(ensemble);
}

static bool share_vocabulary(const GecSeq2Seq *a, const GecSeq2Seq *b)
{
    if (!a->vocab || !b->vocab)
        return a->vocab == b->vocab && gec_seq2seq_vocab_size(a) == gec_seq2seq_vocab_size(b);
    size_t a_size, b_size;
    const void *a_bytes = gec_vocab_bytes(a->vocab, &a_size), *b_bytes = gec_vocab_bytes(b->vocab, &b_size);
    return a_size == b_size && memcmp(a_bytes, b_bytes, a_size) == 0;
}

// A key and a value for each layer.
static size_t slot_bytes(const GecSeq2Seq *seq2seq)
{
    const GecTransformerShape *shape = gec_transformer_shape(seq2seq->transformer);
    return gec_dtype_bytes(seq2seq->device->compute_type) * 2 * gec_attention_width(shape) *
           shape->n_decoder_layers;
}

static bool add_members(Ensemble *ensemble, const GecSeq2Seq *const *members, GecError *err)
{
    GecDevice *device = ensemble->device;
    size_t bytes_per_slot = 0, n_weights = 0;
    for (int m = 0; m < ensemble->base.n_members; m++) {
        if (!share_vocabulary(members[0], members[m]))
            return gec_fail(err,
                            "models 1 and %d have different vocabularies; an ensemble must share one, "
                            "as models do that were trained with the same [data] and [vocab]",
                            m + 1);
        if (members[m]->is_right_to_left != ensemble->base.is_right_to_left)
            continue;
        if (!(ensemble->members[m].decoder = gec_decoder_new(members[m], err)))
            return false;
        ensemble->n_decoders++;
        bytes_per_slot += slot_bytes(members[m]);
        GecWeightCounts counts = gec_transformer_count(members[m]->transformer);
        n_weights += counts.decoder + counts.output;
    }
    ensemble->base.is_memory_bound = device->is_gpu || n_weights > CACHED_WEIGHTS;
    // A quarter of what is free, since the slots grow ahead of need, and by copying.
    size_t budget_bytes = device->ops.free_bytes(device) / 4;
    budget_bytes = GEC_MIN(budget_bytes, device->is_gpu ? GPU_SLOT_BUDGET_BYTES : CPU_SLOT_BUDGET_BYTES);
    ensemble->base.max_slots = (int)(budget_bytes / GEC_MAX(bytes_per_slot, MIN_SLOT_BYTES));
    return true;
}

static GecPredictor *new_ensemble(const GecSeq2Seq *const *members, int n_members, bool is_right_to_left,
                                  GecError *err)
{
    Ensemble *ensemble = calloc(1, sizeof *ensemble + n_members * sizeof(Member));
    if (!ensemble) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    ensemble->device = members[0]->device;
    ensemble->base = (GecPredictor){
        .n_members = n_members,
        .vocab_size = gec_seq2seq_vocab_size(members[0]),
        .max_rows = ensemble->device->is_gpu ? GPU_MAX_ROWS : CPU_MAX_ROWS,
        .gains_by_shortlist = !ensemble->device->is_gpu,
        .set_batch = set_batch,
        .predict = predict,
        .free = free_ensemble,
        .is_right_to_left = is_right_to_left,
    };
    if ((ensemble->batch_memory = gec_arena_new(err)) && add_members(ensemble, members, err))
        return &ensemble->base;
    free_ensemble(&ensemble->base);
    return NULL;
}

GecPredictor *gec_predictor_new(const GecSeq2Seq *const *members, int n_members, GecError *err)
{
    int n_reversed = 0;
    for (int m = 0; m < n_members; m++)
        n_reversed += members[m]->is_right_to_left;
    GecPredictor *predictor = new_ensemble(members, n_members, n_reversed == n_members, err);
    if (predictor && n_reversed && n_reversed < n_members &&
        !(predictor->reranker = new_ensemble(members, n_members, true, err))) {
        gec_predictor_free(predictor);
        return NULL;
    }
    return predictor;
}

void gec_predictor_free(GecPredictor *predictor)
{
    if (predictor)
        predictor->free(predictor);
}
