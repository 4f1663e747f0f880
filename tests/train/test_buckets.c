// Buckets leave while backward runs, but never before they are final, and in one order.
#include "support/support.h"

#include "backend/device.h"
#include "nn/loss.h"
#include "seq2seq/batch.h"
#include "train/ranks/buckets.h"

static const GecExample EXAMPLE = {
    {(int32_t[]){5, 6, 7, 2}, 4}, {(int32_t[]){5, 9, 7, 8, 2}, 5}, .bert = {(int32_t[]){1, 4, 3}, 3}};

typedef struct {
    GecAllReduce all_reduce;
    GecBuckets buckets;
    float *sent; // a copy of each bucket as it was then
    size_t n_unsent;
    int n_moments, n_sent_before; // moments of backward at which some left
} Spy;

static void copy_bucket(GecAllReduce *all_reduce, float *values, size_t count, void *stream)
{
    (void)stream;
    Spy *spy = (Spy *)all_reduce;
    spy->n_unsent -= count;
    assert_ptr_equal(values, spy->buckets.gradients + spy->n_unsent);
    memcpy(spy->sent + spy->n_unsent, values, count * sizeof *values);
}

static void count_moments(GecAllReduce *all_reduce)
{
    Spy *spy = (Spy *)all_reduce;
    spy->n_moments += spy->buckets.n_sent > spy->n_sent_before;
    spy->n_sent_before = spy->buckets.n_sent;
}

// Without a model, BERT itself learns.
static void check_passes(GecBert *bert, const GecTransformer *model)
{
    GecError err;
    GecWeights *weights = model ? gec_transformer_weights(model) : gec_bert_weights(bert);
    GecDevice *device = gec_weights_device(weights);
    GecTrainable block;
    GecTape *tape = gec_tape_new(device, &err);
    assert_ok(tape && gec_weights_train_from(weights, gec_weights_first(weights), &block, &err));
    for (uint64_t key = 0; key < 8; key++) {
        Spy spy = {.all_reduce = {.start = copy_bucket, .advance = count_moments},
                   .buckets = {&spy.all_reduce, device, block.gradients, .count = block.count},
                   .sent = GEC_NEW(test_arena(), float, block.count, &err),
                   .n_unsent = block.count};
        gec_tape_begin(tape, (GecPass){.records = true,
                                       .is_training = true,
                                       .key = key,
                                       .on_final = gec_buckets_send,
                                       .listener = &spy.buckets});
        GecLossSums sums = {0};
        GecMemory reading = gec_bert_states(tape, bert, &EXAMPLE, 1, 0);
        if (model)
            gec_transformer_loss(
                tape, model, &(GecPairBatch){&EXAMPLE, 1, reading, .dropouts = {.drop_net = 0.4f}}, &sums);
        else
            gec_cross_entropy(tape, gec_bert_predict(tape, bert, reading.states, &(int32_t){1}, 1, 0),
                              &(int32_t){1}, 0, &sums);
        assert_ok(gec_tape_backward(tape, &err));
        assert_int_equal(spy.n_unsent, 0);
        assert_memory_equal(spy.sent, block.gradients, block.count * sizeof(float));
        assert_true(spy.n_moments >= GEC_MAX_SUMS / 2);
    }
    gec_tape_free(tape);
}

static void test_buckets_leave_early_and_final(void **state)
{
    (void)state;
    GecError err;
    GecDevice *device = gec_device_open("cpu", 1, &err);
    GecBertShape shape = gec_bert_base_cased;
    shape.n_layers = 4, shape.width = 16, shape.n_heads = 2, shape.ffn_width = 32, shape.vocab_size = 16,
    shape.n_positions = 8;
    for (GecBertHead head = GEC_BERT_NO_HEAD; head <= GEC_BERT_GED_HEAD; head++) {
        GecBert *bert;
        GecTransformer *model = NULL;
        assert_ok(device && (bert = gec_bert_new(device, &shape, head, &err)));
        GecWeights *weights = gec_bert_weights(bert);
        assert_ok(gec_weights_randomise(weights, gec_weights_first(weights), 1, &err));
        if (head == GEC_BERT_NO_HEAD)
            assert_ok(
                (model = gec_transformer_new(
                     device, &(GecTransformerShape){3, 3, 16, 2, 32, 16, 16, .tying = GEC_TIE_ALL}, &err)) &&
                gec_transformer_initialise(model, 1, &err));
        check_passes(bert, model);
        gec_transformer_free(model);
        gec_bert_free(bert);
    }
    gec_device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_buckets_leave_early_and_final)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
