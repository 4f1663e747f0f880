#include "infer/search/predictor.h"

#include <stdlib.h>
#include <string.h>

#include "data/vocab/vocab.h"
#include "seq2seq/transformer.h"
#include "tensor/pool.h"

enum { CPU_MAX_ROWS = 256, GPU_MAX_ROWS = 4096 };
enum { MIN_SLOT_BYTES = 4096 };    // bounds the host's share too, which does not shrink with the model
enum { CACHED_WEIGHTS = 1 << 24 }; // about as many as a processor's caches hold
static const size_t CPU_SLOT_BUDGET_BYTES = (size_t)1 << 30, GPU_SLOT_BUDGET_BYTES = (size_t)8 << 30;

typedef struct {
    GecDecoder *decoder; // NULL if it has the other direction
} Member;

typedef struct {
    GecPredictor base;
    GecDevice *device;
    GecArena *scratch; // of one call
    GecBuffer logits, answers;
    int n_decoders;
    Member members[];
} Ensemble;

static bool set_batch(GecPredictor *predictor, const GecDecoderBatch *batch, GecError *err)
{
    Ensemble *ensemble = (Ensemble *)predictor;
    gec_arena_reset(ensemble->scratch);
    GecExample *sources = GEC_NEW(ensemble->scratch, GecExample, batch->n_sources, err);
    if (!sources)
        return false;
    GecDecoderBatch own = *batch;
    own.sources = sources;
    own.memo = predictor->memo;
    for (int m = 0; m < predictor->n_members; m++) {
        for (int s = 0; s < batch->n_sources; s++)
            sources[s] = batch->sources[s * predictor->n_members + m];
        if (ensemble->members[m].decoder && !gec_decoder_set_batch(ensemble->members[m].decoder, &own, err))
            return false;
    }
    return true;
}

typedef struct {
    const Ensemble *ensemble;
    const int32_t *again;
    GecTopPieces top;
} Pass;

static bool issue_ops(void *context, GecError *err)
{
    const Pass *pass = context;
    const Ensemble *ensemble = pass->ensemble;
    int n_rows = pass->top.logits.n_rows / ensemble->n_decoders;
    for (int m = 0, n_run = 0; m < ensemble->base.n_members; m++) {
        GecDecoder *decoder = ensemble->members[m].decoder;
        if (!decoder)
            continue;
        GecMatrix logits = gec_matrix_rows(pass->top.logits, n_run++ * n_rows, n_rows);
        if (!(pass->again ? gec_decoder_repeat(decoder, pass->again, logits, err)
                          : gec_decoder_run(decoder, logits, err)))
            return false;
    }
    ensemble->device->ops.top_pieces(ensemble->device, &pass->top);
    return true;
}

// The pieces that are asked for ride with the step, since a GPU pays for each transfer.
static bool run_step(Pass *pass, const GecPrediction *prediction, int n_rows, GecError *err)
{
    const Ensemble *ensemble = pass->ensemble;
    GecDevice *device = ensemble->device;
    GecIds asked = {.count = n_rows * prediction->n_asked};
    if (!(asked.items = GEC_NEW(ensemble->scratch, int32_t, asked.count, err)))
        return false;
    memcpy(asked.items, prediction->asked_ids,
           sizeof(int32_t) * prediction->step.n_rows * prediction->n_asked);
    uint64_t key =
        gec_random_key(gec_random_key(prediction->n_top, prediction->n_asked), prediction->n_listed);
    for (int m = 0; m < ensemble->base.n_members; m++) {
        GecDecoder *decoder = ensemble->members[m].decoder;
        if (decoder &&
            !(pass->top.asked_ids = gec_decoder_prepare(decoder, &prediction->step, asked, &key, err)))
            return false;
    }
    return device->optional.replay ? device->optional.replay(device, key, issue_ops, pass, err)
                                   : issue_ops(pass, err);
}

// Only a device that shares the host's memory is asked again.
static bool predict(GecPredictor *predictor, const GecPrediction *prediction, GecError *err)
{
    Ensemble *ensemble = (Ensemble *)predictor;
    GecDevice *device = ensemble->device;
    int n_wanted = prediction->step.n_rows, n_rows = gec_padded_count(device, n_wanted);
    size_t n_top = (size_t)n_rows * prediction->n_top,
           n_answers = 2 * n_top + (size_t)n_rows * prediction->n_asked;
    GecMatrix logits =
        gec_matrix_for(device, ensemble->n_decoders * n_rows,
                       prediction->n_listed ? prediction->n_listed : predictor->vocab_size, GEC_F32);
    gec_arena_reset(ensemble->scratch);
    float *host = GEC_NEW(ensemble->scratch, float, n_answers, err);
    if (!host || !gec_buffer_reserve(device, &ensemble->logits, gec_matrix_bytes(logits), err) ||
        !gec_buffer_reserve(device, &ensemble->answers, n_answers * sizeof *host, err))
        return false;

    logits.data = ensemble->logits.memory;
    float *answers = ensemble->answers.memory;
    Pass pass = {ensemble,
                 prediction->again,
                 {logits, ensemble->n_decoders, prediction->n_top, (int32_t *)answers, answers + n_top,
                  prediction->n_asked, prediction->asked_ids, answers + 2 * n_top}};
    if (!(pass.again ? issue_ops(&pass, err) : run_step(&pass, prediction, n_rows, err)))
        return false;
    device->ops.download(device, host, answers, n_answers * sizeof *host);
    memcpy(prediction->top_ids, host, sizeof *host * n_wanted * prediction->n_top);
    memcpy(prediction->top_log_probs, host + n_top, sizeof *host * n_wanted * prediction->n_top);
    memcpy(prediction->asked_log_probs, host + 2 * n_top, sizeof *host * n_wanted * prediction->n_asked);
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
    gec_arena_free(ensemble->scratch);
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
    if ((ensemble->scratch = gec_arena_new(err)) && add_members(ensemble, members, err))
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
