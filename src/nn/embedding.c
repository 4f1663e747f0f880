#include "nn/embedding.h"

static void embed_backward(GecTape *tape, GecTensor *out, const void *context)
{
    GecEmbed op = *(const GecEmbed *)context;
    op.out = out->gradient;
    GEC_RUN(tape, embed_backward, &op);
}

static GecTensor *look_up(GecTape *tape, const GecEmbedding *embedding, const GecPacked *input, float dropout)
{
    const GecParam *pieces = embedding->pieces, *positions = embedding->position_table,
                   *types = embedding->types;
    gec_tape_will_add_to(tape, pieces->gradient);
    if (positions)
        gec_tape_will_add_to(tape, positions->gradient);
    if (types)
        gec_tape_will_add_to(tape, types->gradient);
    GecTensor *out = gec_tensor_new(tape, input->n_rows, pieces->master.n_cols, pieces->gradient.data);
    if (!out)
        return NULL;
    GecEmbed op = {.pieces = pieces->master,
                   .position_table = positions ? positions->master : (GecMatrix){0},
                   .shift = types ? gec_matrix_rows(types->master, 0, 1) : (GecMatrix){0},
                   .ids = input->ids,
                   .positions = input->positions,
                   .scale = embedding->scale,
                   .dropout = gec_tape_dropout(tape, dropout),
                   .out = out->value};
    GEC_RUN(tape, embed, &op);

    op.pieces = pieces->gradient;
    op.position_table.data = positions ? positions->gradient.data : NULL;
    op.shift.data = types ? types->gradient.data : NULL;
    gec_tape_record(tape, out, embed_backward, &op, sizeof op);
    return out;
}

GecTensor *gec_embed(GecTape *tape, const GecEmbedding *embedding, const GecPacked *input, float dropout)
{
    if (!embedding->norm.gain)
        return look_up(tape, embedding, input, dropout);
    GecTensor *x = look_up(tape, embedding, input, 0);
    return gec_dropout(tape, gec_add_norm(tape, embedding->norm, x, (GecBranches){0}), dropout);
}

typedef struct {
    GecTensor *x;
    GecCopyRows forward;
} CopyStep;

static void copy_backward(GecTape *tape, GecTensor *out, const void *context)
{
    const CopyStep *step = context;
    GecCopyRows op = {.in = out->gradient,
                      .out_rows = step->forward.in_rows,
                      .n_rows = step->forward.n_rows,
                      .dropout = step->forward.dropout,
                      .weight = step->forward.weight};
    op.out = gec_tensor_gradient(tape, step->x, &op.accumulate);
    if (!op.out.data)
        return;
    if (op.out_rows && !op.accumulate)
        GEC_RUN(tape, clear, op.out.data, gec_matrix_bytes(op.out));
    GEC_RUN(tape, copy_rows, &op);
}

static GecTensor *copy(GecTape *tape, GecTensor *x, GecCopyRows op)
{
    GecTensor *out = gec_tensor_new(tape, op.n_rows, x->value.n_cols, x->needs_gradient);
    if (!out)
        return NULL;
    op.in = x->value;
    op.out = out->value;
    GEC_RUN(tape, copy_rows, &op);
    gec_tape_record(tape, out, copy_backward, &(CopyStep){x, op}, sizeof(CopyStep));
    return out;
}

GecTensor *gec_pick_rows(GecTape *tape, GecTensor *x, const int32_t *rows, int n_rows)
{
    if (!x)
        return NULL;
    const int32_t *in_rows = gec_tape_upload(tape, rows, n_rows, sizeof *rows);
    return copy(tape, x, (GecCopyRows){.in_rows = in_rows, .n_rows = n_rows});
}

GecTensor *gec_scaled_dropout(GecTape *tape, GecTensor *x, float scale, float rate)
{
    GecDropout dropout = gec_tape_dropout(tape, rate);
    if (!x || (dropout.rate == 0 && scale == 1))
        return x;
    return copy(tape, x, (GecCopyRows){.n_rows = x->value.n_rows, .dropout = dropout, .weight = scale});
}

GecTensor *gec_dropout(GecTape *tape, GecTensor *x, float rate)
{
    return gec_scaled_dropout(tape, x, 1, rate);
}
