#include "backend/reference/internal.h"

// One head of one query, and the rows of k and v that it sees.
typedef struct {
    int row, head, first_col, width;
    int n_keys, position;
    double scale;
    int32_t keys[GEC_MAX_SEQUENCE];
    double weights[GEC_MAX_SEQUENCE]; // before dropout
} Query;

static void start_query(Query *query, int row, int head, int width, int n_keys)
{
    query->row = row;
    query->head = head;
    query->first_col = head * width;
    query->width = width;
    query->n_keys = n_keys;
}

static double dot(const Query *query, GecMatrix by_query, GecMatrix by_key, int key)
{
    double sum = 0;
    for (int c = query->first_col; c < query->first_col + query->width; c++)
        sum += gec_get(by_query, query->row, c) * gec_get(by_key, query->keys[key], c);
    return sum;
}

static void weigh_keys(Query *query, GecMatrix q, GecMatrix k, const GecPositionBias *bias, int position)
{
    query->position = position;
    query->scale = bias->is_unscaled ? 1 : 1 / sqrt(query->width);
    double largest = -INFINITY, total = 0;
    for (int j = 0; j < query->n_keys; j++) {
        query->weights[j] =
            dot(query, q, k, j) * query->scale + gec_position_bias(bias, query->head, position, j);
        largest = fmax(largest, query->weights[j]);
    }
    for (int j = 0; j < query->n_keys; j++)
        total += query->weights[j] = exp(query->weights[j] - largest);
    for (int j = 0; j < query->n_keys; j++)
        query->weights[j] /= total;
}

// The query's part of `out` becomes the weighted sum of its keys' rows.
static void mix(const Query *query, const double *weights, GecMatrix by_key, GecMatrix out)
{
    for (int c = query->first_col; c < query->first_col + query->width; c++) {
        double sum = 0;
        for (int j = 0; j < query->n_keys; j++)
            sum += weights[j] * gec_get(by_key, query->keys[j], c);
        gec_put(out, query->row, c, sum);
    }
}

static void weigh_span(Query *query, const GecAttention *op, int sentence, int head, int position)
{
    GecSpan keys = op->keys[sentence];
    start_query(query, op->queries[sentence].start + position, head, op->q.n_cols / op->n_heads,
                op->causal && position < keys.length ? position + 1 : keys.length);
    for (int j = 0; j < query->n_keys; j++)
        query->keys[j] = keys.start + j;
    weigh_keys(query, op->q, op->k, &op->bias, position);
}

static float weight_dropout(const Query *query, const GecAttention *op, int key)
{
    return gec_dropout_factor(op->dropout, query->row * op->n_heads + query->head, GEC_MAX_SEQUENCE, key);
}

void gec_reference_attention(GecDevice *device, const GecAttention *op)
{
    (void)device;
    Query query;
    for (int sentence = 0; sentence < op->n_sentences; sentence++)
        for (int head = 0; head < op->n_heads; head++)
            for (int i = 0; i < op->queries[sentence].length; i++) {
                weigh_span(&query, op, sentence, head, i);
                for (int j = 0; j < query.n_keys; j++)
                    query.weights[j] *= weight_dropout(&query, op, j);
                mix(&query, query.weights, op->v, op->out);
            }
}

static void backward_query(const Query *query, const GecAttentionBackward *op)
{
    const GecAttention *forward = &op->forward;
    double d_scores[GEC_MAX_SEQUENCE], mean = 0;
    for (int j = 0; j < query->n_keys; j++) {
        d_scores[j] = dot(query, op->d_out, forward->v, j) * weight_dropout(query, forward, j);
        mean += d_scores[j] * query->weights[j];
    }
    for (int j = 0; j < query->n_keys; j++) {
        d_scores[j] = (d_scores[j] - mean) * query->weights[j];
        if (op->d_table.data)
            gec_add(op->d_table, gec_position_bucket(&forward->bias, query->position, j), query->head,
                    d_scores[j]);
        d_scores[j] *= query->scale;
        double kept = query->weights[j] * weight_dropout(query, forward, j);
        for (int c = query->first_col; c < query->first_col + query->width; c++) {
            gec_add(op->d_k, query->keys[j], c, d_scores[j] * gec_get(forward->q, query->row, c));
            gec_add(op->d_v, query->keys[j], c, kept * gec_get(op->d_out, query->row, c));
        }
    }
    mix(query, d_scores, forward->k, op->d_q);
}

void gec_reference_attention_backward(GecDevice *device, const GecAttentionBackward *op)
{
    (void)device;
    const GecAttention *forward = &op->forward;
    Query query;
    for (int sentence = 0; sentence < forward->n_sentences; sentence++) {
        GecSpan keys = forward->keys[sentence];
        for (int row = keys.start; row < keys.start + keys.length; row++)
            for (int c = 0; c < op->d_k.n_cols; c++) {
                gec_put(op->d_k, row, c, 0);
                gec_put(op->d_v, row, c, 0);
            }
        for (int head = 0; head < forward->n_heads; head++)
            for (int i = 0; i < forward->queries[sentence].length; i++) {
                weigh_span(&query, forward, sentence, head, i);
                backward_query(&query, op);
            }
    }
}

void gec_reference_path_attention(GecDevice *device, const GecPathAttention *op)
{
    (void)device;
    Query query;
    for (int row = 0; row < op->q.n_rows; row++)
        for (int head = 0; head < op->n_heads; head++) {
            start_query(&query, row, head, op->q.n_cols / op->n_heads, op->paths[row].length);
            for (int j = 0; j < query.n_keys; j++)
                query.keys[j] = op->slots[op->paths[row].start + j];
            weigh_keys(&query, op->q, op->k, &op->bias, query.n_keys - 1);
            mix(&query, query.weights, op->v, op->out);
        }
}
