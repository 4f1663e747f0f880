#include "seq2seq/decoder.h"

#include <stdlib.h>
#include <string.h>

#include "seq2seq/batch.h"
#include "seq2seq/transformer_parts.h"
#include "tensor/pool.h"

typedef struct {
    GecMatrix slots;         // self-attention's keys and values
    GecMemory encoded, bert; // projected once, and shared by all of a sentence's hypotheses
} LayerState;

struct GecDecoder {
    GecDevice *device;
    const GecTransformer *model;
    const GecBert *bert;
    GecTape *batch_tape, *spare_tape; // they trade places, since a batch is made from the last
    GecTape *step_tape;
    const GecSpan *encoded_spans, *bert_spans; // on the host
    int n_sources;
    GecTensor *last_states; // of the last step, on its tape
    LayerState layers[];
};

GecDecoder *gec_decoder_new(const GecSeq2Seq *seq2seq, GecError *err)
{
    const GecTransformer *model = seq2seq->transformer;
    GecDecoder *decoder = calloc(1, sizeof *decoder + model->shape.n_decoder_layers * sizeof(LayerState));
    if (!decoder) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    *decoder = (GecDecoder){.device = seq2seq->device, .model = model, .bert = seq2seq->bert};
    if ((decoder->batch_tape = gec_tape_new(decoder->device, err)) &&
        (decoder->spare_tape = gec_tape_new(decoder->device, err)) &&
        (decoder->step_tape = gec_tape_new(decoder->device, err)))
        return decoder;
    gec_decoder_free(decoder);
    return NULL;
}

void gec_decoder_free(GecDecoder *decoder)
{
    if (!decoder)
        return;
    for (int n = 0; n < decoder->model->shape.n_decoder_layers; n++)
        decoder->device->ops.release(decoder->device, decoder->layers[n].slots.data);
    gec_tape_free(decoder->batch_tape);
    gec_tape_free(decoder->spare_tape);
    gec_tape_free(decoder->step_tape);
    free(decoder);
}

// To as many of the layer's outputs as `out` has room for.
static void project(GecTape *tape, GecLinear linear, const GecTensor *x, GecMatrix out)
{
    GecMatrix weight = linear.weight->value;
    if (x)
        GEC_RUN(tape, matmul,
                &(GecMatmul){.a = x->value,
                             .b = gec_is_prepacked(weight) ? weight : gec_matrix_rows(weight, 0, out.n_cols),
                             .transpose_b = true,
                             .bias = linear.bias ? gec_matrix_cols(linear.bias->value, 0, out.n_cols)
                                                 : (GecMatrix){0},
                             .out = out});
}

// Where a batch's sentences lie in the encoder's or BERT's keys and values.
typedef struct {
    GecLayout layout;
    const int32_t *kept_rows; // on the device: where the last batch had the first `n_kept_rows`
    int n_kept_rows, n_rows;
} Arrangement;

// Replaces the last batch's `spans` with this one's.
static Arrangement arrange(GecTape *tape, const GecDecoderBatch *batch, GecSide side, const GecSpan **spans)
{
    Arrangement made = {.layout.n_sentences = batch->n_kept + batch->n_sources};
    for (int s = 0; s < batch->n_kept; s++)
        made.n_kept_rows += (*spans)[batch->kept[s]].length;
    GecSpan *next = gec_tape_scratch(tape, made.layout.n_sentences, sizeof *next);
    int32_t *kept_rows = gec_tape_scratch(tape, made.n_kept_rows, sizeof *kept_rows);
    if (!next || !kept_rows)
        return made;
    for (int s = 0; s < made.layout.n_sentences; s++) {
        int length;
        if (s < batch->n_kept) {
            GecSpan last = (*spans)[batch->kept[s]];
            for (length = 0; length < last.length; length++)
                kept_rows[made.n_rows + length] = last.start + length;
        } else {
            const GecExample *source = &batch->sources[s - batch->n_kept];
            length = side == GEC_SIDE_BERT ? source->bert.count : source->source.count;
        }
        next[s] = (GecSpan){made.n_rows, length};
        made.n_rows += length;
        made.layout.max_length = GEC_MAX(made.layout.max_length, length);
    }
    made.layout.spans = gec_tape_upload(tape, next, made.layout.n_sentences, sizeof *next);
    if (made.n_kept_rows)
        made.kept_rows = gec_tape_upload(tape, kept_rows, made.n_kept_rows, sizeof *kept_rows);
    *spans = next;
    return made;
}

static void rearrange(GecTape *tape, const Arrangement *next, GecLinear key_value, const GecTensor *states,
                      GecMemory *memory)
{
    GecTensor *all = gec_tensor_new(tape, next->n_rows, key_value.weight->value.n_rows, false);
    if (!all)
        return;
    if (next->n_kept_rows)
        GEC_RUN(tape, copy_rows,
                &(GecCopyRows){.in = memory->keys_values->value,
                               .in_rows = next->kept_rows,
                               .out = all->value,
                               .n_rows = next->n_kept_rows});
    project(tape, key_value, states,
            gec_matrix_rows(all->value, next->n_kept_rows, next->n_rows - next->n_kept_rows));
    *memory = (GecMemory){.keys_values = all, .layout = next->layout};
}

bool gec_decoder_set_batch(GecDecoder *decoder, const GecDecoderBatch *batch, GecError *err)
{
    const GecTransformer *model = decoder->model;
    GecTape *work = decoder->step_tape, *tape = decoder->spare_tape;
    gec_tape_begin(work, (GecPass){0});
    GecMemory bert = gec_bert_states(work, decoder->bert, batch->sources, batch->n_sources, 0);
    GecPacked source = gec_pack_side(work, batch->sources, batch->n_sources, GEC_SIDE_SOURCE);
    GecMemory encoded = gec_transformer_encode(work, model, &source, bert, (GecDropouts){0});

    decoder->spare_tape = decoder->batch_tape;
    decoder->batch_tape = tape;
    decoder->n_sources = batch->n_kept + batch->n_sources;
    gec_tape_begin(tape, (GecPass){0});
    Arrangement next = arrange(tape, batch, GEC_SIDE_SOURCE, &decoder->encoded_spans);
    for (int n = 0; n < model->shape.n_decoder_layers; n++)
        rearrange(tape, &next, model->decoder[n].cross.key_value, encoded.states,
                  &decoder->layers[n].encoded);
    if (decoder->bert) {
        next = arrange(tape, batch, GEC_SIDE_BERT, &decoder->bert_spans);
        for (int n = 0; n < model->shape.n_decoder_layers; n++)
            rearrange(tape, &next, model->decoder[n].bert.key_value, bert.states, &decoder->layers[n].bert);
    }
    return gec_tape_check(work, err) && gec_tape_check(tape, err);
}

static bool reserve_slots(GecDecoder *decoder, GecMatrix *slots, int n_slots, GecError *err)
{
    if (n_slots <= slots->n_rows)
        return true;
    GecDevice *device = decoder->device;
    GecMatrix grown = gec_matrix(NULL, n_slots + n_slots / 2, 2 * gec_attention_width(&decoder->model->shape),
                                 device->compute_type);
    grown.data =
        gec_device_zeros(device, (size_t)grown.n_rows * grown.n_cols * gec_dtype_bytes(grown.dtype), err);
    if (!grown.data)
        return false;
    if (slots->data)
        device->ops.copy_rows(device, &(GecCopyRows){.in = *slots, .out = grown, .n_rows = slots->n_rows});
    device->ops.release(device, slots->data);
    *slots = grown;
    return true;
}

// A step's arrays, moved to the device.
typedef struct {
    GecPacked input;
    GecKvCacheView prefixes;
    int n_slots_needed;
} StepInput;

// They travel as one, since a GPU pays for each transfer.
static StepInput upload_step(GecTape *tape, const GecDecoderStep *step, int n_sources, int32_t start_id)
{
    size_t n_rows = step->n_rows;
    size_t at_paths = 2 * (size_t)n_sources, at_pieces = at_paths + 2 * n_rows;
    size_t at_positions = at_pieces + n_rows, at_new_slots = at_positions + n_rows;
    size_t at_slots = at_new_slots + n_rows, count = at_slots + step->n_slots;
    StepInput in = {.input = {.n_rows = step->n_rows, .layout.n_sentences = n_sources}};
    int32_t *all = gec_tape_scratch(tape, count, sizeof *all);
    if (!all)
        return in;
    memcpy(all + at_paths, step->paths, n_rows * sizeof *step->paths);
    memcpy(all + at_pieces, step->pieces, n_rows * sizeof *all);
    memcpy(all + at_slots, step->slots, step->n_slots * sizeof *all);
    for (int row = 0; row < step->n_rows; row++) {
        GecSpan path = step->paths[row], *rows = (GecSpan *)all + step->sentences[row];
        all[at_positions + row] = path.length - 1;
        if (path.length == 1 && step->pieces[row] == GEC_ID_END)
            all[at_pieces + row] = start_id;
        all[at_new_slots + row] = step->slots[path.start + path.length - 1];
        *rows = (GecSpan){row - rows->length, rows->length + 1};
        in.input.layout.max_length = GEC_MAX(in.input.layout.max_length, rows->length);
        in.prefixes.max_length = GEC_MAX(in.prefixes.max_length, path.length);
        in.n_slots_needed = GEC_MAX(in.n_slots_needed, all[at_new_slots + row] + 1);
    }
    const int32_t *moved = gec_tape_upload(tape, all, count, sizeof *all);
    if (!moved)
        return in;
    in.input.layout.spans = (const GecSpan *)moved;
    in.input.ids = moved + at_pieces;
    in.input.positions = moved + at_positions;
    in.prefixes.paths = (const GecSpan *)(moved + at_paths);
    in.prefixes.new_slots = moved + at_new_slots;
    in.prefixes.slots = moved + at_slots;
    return in;
}

bool gec_decoder_step(GecDecoder *decoder, const GecDecoderStep *step, GecMatrix logits, GecError *err)
{
    GecTape *tape = decoder->step_tape;
    const GecTransformer *model = decoder->model;
    gec_tape_begin(tape, (GecPass){0});
    StepInput in = upload_step(tape, step, decoder->n_sources, gec_decoder_start(&model->shape));
    in.prefixes.positions =
        gec_relative_positions(tape, model->decoder_positions, model->shape.t5.reach, true);
    GecTensor *x = gec_embed(tape, &model->target_embedding, &in.input, 0);
    for (int n = 0; n < model->shape.n_decoder_layers; n++) {
        LayerState *state = &decoder->layers[n];
        if (!reserve_slots(decoder, &state->slots, in.n_slots_needed, err))
            return false;
        in.prefixes.keys_values = state->slots;
        GecBlockPass pass = {in.input.layout, state->encoded, state->bert, .bert_queries = in.input.layout,
                             .prefixes = &in.prefixes};
        x = gec_decoder_block(tape, &model->decoder[n], x, &pass);
    }
    decoder->last_states = gec_transformer_last_state(tape, model, x, 0);
    project(tape, model->output, decoder->last_states, logits);
    return gec_tape_check(tape, err);
}

bool gec_decoder_repeat(GecDecoder *decoder, const int32_t *rows, GecMatrix logits, GecError *err)
{
    GecTape *tape = decoder->step_tape;
    GecMatrix all = decoder->last_states->value;
    const int32_t *moved = gec_tape_upload(tape, rows, logits.n_rows, sizeof *rows);
    GecTensor *some = moved ? gec_tensor_new(tape, logits.n_rows, all.n_cols, false) : NULL;
    if (some)
        GEC_RUN(tape, copy_rows,
                &(GecCopyRows){.in = all, .in_rows = moved, .out = some->value, .n_rows = logits.n_rows});
    project(tape, decoder->model->output, some, logits);
    return gec_tape_check(tape, err);
}
