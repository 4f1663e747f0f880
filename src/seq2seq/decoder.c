#include "seq2seq/decoder.h"

#include <stdlib.h>
#include <string.h>

#include "seq2seq/batch.h"
#include "seq2seq/transformer_parts.h"
#include "tensor/pool.h"

enum { FIRST_GPU_SLOTS = 1024 }; // growing costs a GPU its graphs

typedef struct {
    GecMatrix slots;         // self-attention's keys and values
    GecMemory encoded, bert; // projected once, and shared by all of a sentence's hypotheses
} LayerState;

// Where a batch's sentences lie in the encoder's or BERT's keys and values.
typedef struct {
    const GecSpan *spans; // on the host
    int row_capacity;
} Side;

struct GecDecoder {
    GecDevice *device;
    const GecTransformer *model;
    const GecBert *bert;
    GecTape *batch_tape, *spare_tape; // they trade places, since a batch is made from the last
    GecTape *step_tape;
    Side encoded_side, bert_side;
    int sentence_capacity;
    int n_slots_used;

    GecBuffer step_arrays;
    GecPacked input; // of the prepared step
    GecKvCacheView prefixes;
    GecTensor *last_states; // of the last step, on its tape
    LayerState layers[];
};

int gec_padded_count(const GecDevice *device, int count)
{
    int unit = 8;
    while (4 * unit < count)
        unit *= 2;
    return device->optional.replay ? (count + unit - 1) / unit * unit : count;
}

// With padding it never shrinks, so that what it sizes keeps its address.
static int next_capacity(const GecDevice *device, int capacity, int count)
{
    return device->optional.replay ? GEC_MAX(capacity, gec_padded_count(device, count)) : count;
}

static int padded_length(const GecDevice *device, int length)
{
    return device->optional.replay ? GEC_MAX_SEQUENCE : length;
}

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
    decoder->device->ops.release(decoder->device, decoder->step_arrays.memory);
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

// How a side of the last batch becomes that of the next.
typedef struct {
    GecLayout layout;
    const int32_t *kept_rows; // on the device: where the last batch had the first `n_kept_rows`
    int n_kept_rows, n_rows, row_capacity;
} Arrangement;

static Arrangement arrange(GecDecoder *decoder, const GecDecoderBatch *batch, GecSide which)
{
    GecTape *tape = decoder->batch_tape;
    Side *side = which == GEC_SIDE_BERT ? &decoder->bert_side : &decoder->encoded_side;
    Arrangement made = {.layout.n_sentences = decoder->sentence_capacity};
    for (int s = 0; s < batch->n_kept; s++)
        made.n_kept_rows += side->spans[batch->kept[s]].length;
    GecSpan *next = gec_tape_scratch(tape, made.layout.n_sentences, sizeof *next);
    int32_t *kept_rows = gec_tape_scratch(tape, made.n_kept_rows, sizeof *kept_rows);
    if (!next || !kept_rows)
        return made;
    for (int s = 0; s < batch->n_kept + batch->n_sources; s++) {
        int length;
        if (s < batch->n_kept) {
            GecSpan last = side->spans[batch->kept[s]];
            for (length = 0; length < last.length; length++)
                kept_rows[made.n_rows + length] = last.start + length;
        } else {
            const GecExample *source = &batch->sources[s - batch->n_kept];
            length = which == GEC_SIDE_BERT ? source->bert.count : source->source.count;
        }
        next[s] = (GecSpan){made.n_rows, length};
        made.n_rows += length;
        made.layout.max_length = GEC_MAX(made.layout.max_length, padded_length(decoder->device, length));
    }
    made.layout.spans = gec_tape_upload(tape, next, made.layout.n_sentences, sizeof *next);
    if (made.n_kept_rows)
        made.kept_rows = gec_tape_upload(decoder->step_tape, kept_rows, made.n_kept_rows, sizeof *kept_rows);
    made.row_capacity = next_capacity(decoder->device, side->row_capacity, made.n_rows);
    *side = (Side){next, made.row_capacity};
    return made;
}

static void rearrange(GecTape *tape, const Arrangement *next, GecLinear key_value, const GecTensor *states,
                      GecMemory *memory)
{
    GecTensor *all = gec_tensor_new(tape, next->row_capacity, key_value.weight->value.n_rows, false);
    if (!all)
        return;
    if (next->kept_rows)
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
    decoder->sentence_capacity =
        next_capacity(decoder->device, decoder->sentence_capacity, batch->n_kept + batch->n_sources);
    gec_tape_begin(tape, (GecPass){0});
    Arrangement next = arrange(decoder, batch, GEC_SIDE_SOURCE);
    for (int n = 0; n < model->shape.n_decoder_layers; n++)
        rearrange(tape, &next, model->decoder[n].cross.key_value, encoded.states,
                  &decoder->layers[n].encoded);
    if (decoder->bert) {
        next = arrange(decoder, batch, GEC_SIDE_BERT);
        for (int n = 0; n < model->shape.n_decoder_layers; n++)
            rearrange(tape, &next, model->decoder[n].bert.key_value, bert.states, &decoder->layers[n].bert);
    }
    decoder->prefixes.positions =
        gec_relative_positions(tape, model->decoder_positions, model->shape.t5.reach, true);
    return gec_tape_check(work, err) && gec_tape_check(tape, err) &&
           gec_label_memo_add(batch->memo, decoder->bert, work, bert.states, batch->sources, batch->n_sources,
                              err);
}

static bool reserve_slots(GecDecoder *decoder, GecMatrix *slots, int n_slots, GecError *err)
{
    if (n_slots <= slots->n_rows)
        return true;
    GecDevice *device = decoder->device;
    GecMatrix grown = gec_matrix(NULL, n_slots + n_slots / 2 + (device->is_gpu ? FIRST_GPU_SLOTS : 0),
                                 2 * gec_attention_width(&decoder->model->shape), device->compute_type);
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

// Where a step's arrays start, in words. The slots come last, since only their number differs between steps
// of one padded size.
typedef struct {
    size_t paths, pieces, positions, new_slots, rider, slots, end;
} Offsets;

static Offsets find_offsets(int n_sentences, size_t n_rows, int n_riders, int n_slots)
{
    Offsets at = {.paths = 2 * (size_t)n_sentences};
    at.pieces = at.paths + 2 * n_rows;
    at.positions = at.pieces + n_rows;
    at.new_slots = at.positions + n_rows;
    at.rider = at.new_slots + n_rows;
    at.slots = at.rider + n_riders;
    at.end = at.slots + n_slots;
    return at;
}

// A row of padding belongs to no sentence, and sees only a slot of its own that no prefix has yet.
static void fill_arrays(GecDecoder *decoder, const GecDecoderStep *step, Offsets at, int32_t *all)
{
    GecSpan *sentences = (GecSpan *)all, *paths = (GecSpan *)(all + at.paths);
    int max_queries = 0, max_keys = 0;
    memcpy(all + at.slots, step->slots, step->n_slots * sizeof *all);
    for (int row = 0; row < step->n_rows; row++) {
        GecSpan path = paths[row] = step->paths[row], *rows = &sentences[step->sentences[row]];
        bool is_start = path.length == 1 && step->pieces[row] == GEC_ID_END;
        all[at.pieces + row] = is_start ? gec_decoder_start(&decoder->model->shape) : step->pieces[row];
        all[at.positions + row] = path.length - 1;
        all[at.new_slots + row] = step->slots[path.start + path.length - 1];
        *rows = (GecSpan){row - rows->length, rows->length + 1};
        max_queries = GEC_MAX(max_queries, rows->length);
        max_keys = GEC_MAX(max_keys, path.length);
        decoder->n_slots_used = GEC_MAX(decoder->n_slots_used, all[at.new_slots + row] + 1);
    }
    for (int row = step->n_rows, i = 0; row < decoder->input.n_rows; row++, i++) {
        paths[row] = (GecSpan){step->n_slots + i, 1};
        all[at.new_slots + row] = all[at.slots + step->n_slots + i] = decoder->n_slots_used + i;
    }
    decoder->input.layout.max_length = gec_padded_count(decoder->device, max_queries);
    decoder->prefixes.max_length = padded_length(decoder->device, max_keys);
}

static uint64_t mix_memory(uint64_t key, GecMemory memory)
{
    GecMatrix all = memory.keys_values ? memory.keys_values->value : (GecMatrix){0};
    return gec_random_key(gec_random_key(gec_random_key(key, (uintptr_t)all.data), all.n_rows),
                          (uintptr_t)memory.layout.spans);
}

// What is left out moves only when the device allocates.
static uint64_t mix_arguments(uint64_t key, const GecDecoder *decoder, Offsets at)
{
    const uint64_t own[] = {(uintptr_t)decoder,
                            at.paths,
                            at.pieces,
                            at.slots,
                            decoder->input.layout.max_length,
                            (uintptr_t)decoder->prefixes.positions.buckets};
    for (size_t i = 0; i < GEC_COUNT(own); i++)
        key = gec_random_key(key, own[i]);
    for (int n = 0; n < decoder->model->shape.n_decoder_layers; n++)
        key = mix_memory(mix_memory(key, decoder->layers[n].encoded), decoder->layers[n].bert);
    return key;
}

const int32_t *gec_decoder_prepare(GecDecoder *decoder, const GecDecoderStep *step, GecIds rider,
                                   uint64_t *key, GecError *err)
{
    GecTape *tape = decoder->step_tape;
    int n_rows = gec_padded_count(decoder->device, step->n_rows), n_padding = n_rows - step->n_rows;
    Offsets at = find_offsets(decoder->sentence_capacity, n_rows, rider.count, step->n_slots + n_padding);
    gec_tape_begin(tape, (GecPass){0});
    int32_t *all = gec_tape_scratch(tape, at.end, sizeof *all);
    if (!gec_tape_check(tape, err) ||
        !gec_buffer_reserve(decoder->device, &decoder->step_arrays, at.end * sizeof *all, err))
        return NULL;
    const int32_t *moved = decoder->step_arrays.memory;
    decoder->input =
        (GecPacked){.ids = moved + at.pieces,
                    .positions = moved + at.positions,
                    .n_rows = n_rows,
                    .layout = {.spans = (const GecSpan *)moved, .n_sentences = decoder->sentence_capacity}};
    decoder->prefixes.paths = (const GecSpan *)(moved + at.paths);
    decoder->prefixes.new_slots = moved + at.new_slots;
    decoder->prefixes.slots = moved + at.slots;
    fill_arrays(decoder, step, at, all);
    if (rider.count)
        memcpy(all + at.rider, rider.items, rider.count * sizeof *all);
    for (int n = 0; n < decoder->model->shape.n_decoder_layers; n++)
        if (!reserve_slots(decoder, &decoder->layers[n].slots, decoder->n_slots_used + n_padding, err))
            return NULL;
    GEC_RUN(tape, upload, decoder->step_arrays.memory, all, at.end * sizeof *all);
    *key = mix_arguments(*key, decoder, at);
    return moved + at.rider;
}

bool gec_decoder_run(GecDecoder *decoder, GecMatrix logits, GecError *err)
{
    GecTape *tape = decoder->step_tape;
    const GecTransformer *model = decoder->model;
    GecLayout layout = decoder->input.layout;
    GecTensor *x = gec_embed(tape, &model->target_embedding, &decoder->input, 0);
    for (int n = 0; n < model->shape.n_decoder_layers; n++) {
        const LayerState *state = &decoder->layers[n];
        decoder->prefixes.keys_values = state->slots;
        GecBlockPass pass = {layout, state->encoded, state->bert, .bert_queries = layout,
                             .prefixes = &decoder->prefixes};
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
