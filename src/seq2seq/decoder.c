#include "seq2seq/decoder.h"

#include <stdlib.h>

#include "seq2seq/batch.h"
#include "seq2seq/layers.h"
#include "tensor/pool.h"

typedef struct {
    GecMatrix slots;         // self-attention's keys and values
    GecMemory encoded, bert; // projected once a group, and shared by all of a sentence's hypotheses
} LayerState;

struct GecDecoder {
    GecDevice *device;
    const GecTransformer *model;
    const GecBert *bert;
    GecTape *group_tape, *step_tape;
    int n_sources;
    LayerState layers[];
};

GecDecoder *gec_decoder_new(const GecCorrector *corrector, GecError *err)
{
    const GecTransformer *model = corrector->transformer;
    GecDecoder *decoder = calloc(1, sizeof *decoder + model->shape.n_decoder_layers * sizeof(LayerState));
    if (!decoder) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    *decoder = (GecDecoder){.device = corrector->device, .model = model, .bert = corrector->bert};
    if ((decoder->group_tape = gec_tape_new(decoder->device, err)) &&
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
    gec_tape_free(decoder->group_tape);
    gec_tape_free(decoder->step_tape);
    free(decoder);
}

static GecMemory project(GecTape *tape, const GecCrossAttention *attention, GecMemory memory)
{
    return (GecMemory){.keys_values = gec_linear(tape, attention->key_value, memory.states),
                       .layout = memory.layout};
}

bool gec_decoder_start(GecDecoder *decoder, const GecExample *sources, int n_sources, GecError *err)
{
    GecTape *tape = decoder->group_tape;
    const GecTransformer *model = decoder->model;
    gec_tape_begin(tape, (GecPass){0});
    GecMemory bert = gec_read_with_bert(tape, decoder->bert, sources, n_sources, 0);
    GecPacked source = gec_pack_side(tape, sources, n_sources, GEC_SIDE_SOURCE);
    GecMemory encoded = gec_transformer_encode(tape, model, &source, bert, (GecNoise){0});
    for (int n = 0; n < model->shape.n_decoder_layers; n++) {
        decoder->layers[n].encoded = project(tape, &model->decoder[n].cross, encoded);
        decoder->layers[n].bert = project(tape, &model->decoder[n].bert, bert);
    }
    decoder->n_sources = n_sources;
    return gec_tape_check(tape, err);
}

static bool reserve_slots(GecDecoder *decoder, GecMatrix *slots, int n_slots, GecError *err)
{
    if (n_slots <= slots->n_rows)
        return true;
    GecDevice *device = decoder->device;
    GecMatrix grown =
        gec_matrix(NULL, n_slots + n_slots / 2, 2 * decoder->model->shape.width, device->compute_type);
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
    GecPrefixView prefixes;
    int n_slots_needed;
} StepInput;

static StepInput upload_step(GecTape *tape, const GecDecoderStep *step, int n_sources)
{
    int n_rows = step->n_rows;
    StepInput in = {.input = {.n_rows = n_rows, .layout.n_sentences = n_sources}};
    int32_t *positions = gec_tape_scratch(tape, n_rows, sizeof *positions);
    int32_t *new_slots = gec_tape_scratch(tape, n_rows, sizeof *new_slots);
    GecSpan *rows_of = gec_tape_scratch(tape, n_sources, sizeof *rows_of);
    if (!positions || !new_slots || !rows_of)
        return in;
    for (int row = 0; row < n_rows; row++) {
        GecSpan path = step->paths[row], *rows = &rows_of[step->sentences[row]];
        positions[row] = path.length - 1;
        new_slots[row] = step->slots[path.start + path.length - 1];
        *rows = (GecSpan){row - rows->length, rows->length + 1};
        in.input.layout.max_length = GEC_MAX(in.input.layout.max_length, rows->length);
        in.prefixes.max_length = GEC_MAX(in.prefixes.max_length, path.length);
        in.n_slots_needed = GEC_MAX(in.n_slots_needed, new_slots[row] + 1);
    }
    in.input.ids = gec_tape_upload(tape, step->pieces, n_rows, sizeof(int32_t));
    in.input.positions = gec_tape_upload(tape, positions, n_rows, sizeof(int32_t));
    in.input.layout.spans = gec_tape_upload(tape, rows_of, n_sources, sizeof(GecSpan));
    in.prefixes.new_slots = gec_tape_upload(tape, new_slots, n_rows, sizeof(int32_t));
    in.prefixes.paths = gec_tape_upload(tape, step->paths, n_rows, sizeof(GecSpan));
    in.prefixes.slots = gec_tape_upload(tape, step->slots, step->n_slots, sizeof(int32_t));
    return in;
}

bool gec_decoder_step(GecDecoder *decoder, const GecDecoderStep *step, GecMatrix logits, GecError *err)
{
    GecTape *tape = decoder->step_tape;
    const GecTransformer *model = decoder->model;
    gec_tape_begin(tape, (GecPass){0});
    StepInput in = upload_step(tape, step, decoder->n_sources);
    GecTensor *x = gec_embed(tape, &model->target_embedding, &in.input, 0);
    for (int n = 0; n < model->shape.n_decoder_layers; n++) {
        LayerState *state = &decoder->layers[n];
        if (!reserve_slots(decoder, &state->slots, in.n_slots_needed, err))
            return false;
        in.prefixes.keys_values = state->slots;
        GecDecoderContext context = {
            .layout = in.input.layout, .encoded = state->encoded, .bert = state->bert};
        GecTensor *attended = gec_prefix_attend(tape, &model->decoder[n].self, x, in.prefixes);
        x = gec_tape_tidy(tape, 0, gec_decoder_layer_finish(tape, &model->decoder[n], x, attended, &context));
    }
    if (x)
        GEC_RUN(tape, matmul,
                &(GecMatmul){
                    .a = x->value, .b = model->output.weight->value, .transpose_b = true, .out = logits});
    return gec_tape_check(tape, err);
}
