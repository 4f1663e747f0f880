#include "support/support.h"

#include <math.h>

#include "backend/device.h"
#include "nn/loss.h"
#include "seq2seq/batch.h"
#include "seq2seq/decoder.h"
#include "seq2seq/transformer_parts.h"

enum { N_PIECES = 20 };

typedef struct {
    GecSeq2Seq seq2seq;
    GecTape *tape;
} Fixture;

static const GecExample EXAMPLES[] = {
    {{(int32_t[]){5, 6, 7, 2}, 4}, {(int32_t[]){5, 9, 7, 8, 2}, 5}, .bert = {(int32_t[]){1, 4, 2}, 3}},
    {{(int32_t[]){11, 2}, 2},
     {(int32_t[]){12, 13, 14, 15, 2}, 5},
     .bert = {(int32_t[]){1, 7, 8, 9, 5, 2}, 6}},
};

static int set_up(void **state)
{
    GecError err;
    Fixture *fixture = *state = GEC_NEW(test_arena(), Fixture, 1, &err);
    GecSeq2Seq *seq2seq = &fixture->seq2seq;
    assert_ok(seq2seq->device = gec_device_open("cpu", 1, &err));
    assert_ok(fixture->tape = gec_tape_new(seq2seq->device, &err));
    assert_ok(seq2seq->bert =
                  gec_bert_new(seq2seq->device, &(GecBertShape){1, 24, 2, 32, 16, 10, 2, .epsilon = 1e-12},
                               GEC_BERT_NO_HEAD, &err));
    GecWeights *bert_weights = gec_bert_weights(seq2seq->bert);
    assert_ok(gec_weights_randomise(bert_weights, gec_weights_first(bert_weights), 1, &err));
    GecTransformerShape shape = {2, 2, 64, 4, 128, N_PIECES, 24, .tying = GEC_TIE_NONE};
    assert_ok(seq2seq->transformer = gec_transformer_new(seq2seq->device, &shape, &err));
    assert_ok(gec_transformer_initialise(seq2seq->transformer, 2, &err));
    return 0;
}

static int tear_down(void **state)
{
    Fixture *fixture = *state;
    gec_tape_free(fixture->tape);
    gec_transformer_free(fixture->seq2seq.transformer);
    gec_bert_free(fixture->seq2seq.bert);
    gec_device_close(fixture->seq2seq.device);
    return 0;
}

static const float *logits_of(Fixture *fixture, const GecExample *examples, int n_examples)
{
    GecTape *tape = fixture->tape;
    const GecTransformer *model = fixture->seq2seq.transformer;
    GecDropouts noise = {0.3f, 0.3f, 0}; // which evaluation must ignore
    GecMemory bert = gec_bert_states(tape, fixture->seq2seq.bert, examples, n_examples, 0.1f);
    GecPacked source = gec_pack_side(tape, examples, n_examples, GEC_SIDE_SOURCE);
    GecPacked input = gec_pack_decoder_input(tape, model, examples, n_examples);
    GecMemory encoded = gec_transformer_encode(tape, model, &source, bert, noise);
    return gec_tensor_download(tape, gec_transformer_logits(tape, model, &input, encoded, bert, noise));
}

static void test_sinusoids_are_halves_from_position_two(void **state)
{
    Fixture *fixture = *state;
    GecError err;
    GecTransformerShape shape = {1, 1, 4, 1, 4, N_PIECES, 0, .tying = GEC_TIE_ALL};
    GecTransformer *model = gec_transformer_new(fixture->seq2seq.device, &shape, &err);
    assert_ok(model);
    const float *row = model->source_embedding.position_table->master.data;
    const double expected[] = {0.909297, 0.000200, -0.416147, 1.000000};
    for (int i = 0; i < 4; i++)
        assert_near(row[i], expected[i], 1e-6);
    gec_transformer_free(model);
}

static void test_smoothed_loss_and_its_gradient(void **state)
{
    GecTape *tape = ((Fixture *)*state)->tape;
    const float p[] = {0.7f, 0.2f, 0.1f};
    gec_tape_begin(tape, (GecPass){.records = true});
    GecTensor *logits = gec_tensor_new(tape, 1, 3, true);
    float *values = logits->value.data;
    for (int i = 0; i < 3; i++)
        values[i] = logf(p[i]);
    GecLossSums sums = {0};
    gec_cross_entropy(tape, logits, (int32_t[]){0}, 0.1f, &sums);
    assert_near(sums.loss, 0.463297, 1e-6);
    for (int i = 0; i < 3; i++)
        assert_near(((float *)logits->gradient.data)[i], p[i] - 0.9 * (i == 0) - 0.1 / 3, 1e-6);
}

static void test_first_values(void **state)
{
    const GecWeights *weights = gec_transformer_weights(((Fixture *)*state)->seq2seq.transformer);
    const struct {
        const char *name;
        double bound;
    } uniform[] = {
        {"encoder.0.self.query_key_value.weight", sqrt(6.0 / (4 * 64))},
        {"decoder.1.cross.query.weight", sqrt(6.0 / (4 * 64))},
        {"decoder.1.cross.key_value.weight", sqrt(6.0 / (4 * 64))},
        {"decoder.0.bert.query.weight", sqrt(6.0 / (64 + 64))},
        {"decoder.0.bert.key_value.weight", sqrt(6.0 / (24 + 64))},
        {"encoder.1.up.weight", sqrt(6.0 / (64 + 128))},
        {"encoder.1.up.bias", 0},
        {"encoder.1.ffn_norm.gain", 1},
    };
    for (size_t i = 0; i < GEC_COUNT(uniform); i++) {
        const GecParam *param = gec_weights_find(weights, uniform[i].name);
        double largest = 0;
        for (size_t j = 0; j < gec_param_count(param); j++)
            largest = fmax(largest, fabsf(((float *)param->master.data)[j]));
        assert_near(largest, uniform[i].bound, 0.005 * uniform[i].bound);
    }
    const float *table = gec_weights_find(weights, "embedding.source")->master.data;
    double squares = 0;
    for (int i = 0; i < N_PIECES * 64; i++) {
        squares += table[i] * table[i];
        assert_true((table[i] == 0) == (i / 64 == GEC_ID_PAD));
    }
    assert_near(sqrt(squares / ((N_PIECES - 1) * 64)), 0.125, 0.01);
}

static void test_a_sentence_does_not_see_its_neighbours(void **state)
{
    Fixture *fixture = *state;
    gec_tape_begin(fixture->tape, (GecPass){0});
    const float *together = logits_of(fixture, EXAMPLES, 2), *alone = logits_of(fixture, EXAMPLES + 1, 1);
    for (int i = 0; i < 5 * N_PIECES; i++)
        assert_near(together[5 * N_PIECES + i], alone[i], 1e-5);
}

static void test_decoding_by_slots_equals_the_whole_pass(void **state)
{
    Fixture *fixture = *state;
    GecError err;
    gec_tape_begin(fixture->tape, (GecPass){0});
    const float *whole = logits_of(fixture, EXAMPLES, 2);
    GecDecoder *decoder = gec_decoder_new(&fixture->seq2seq, &err);
    assert_ok(decoder &&
              gec_decoder_set_batch(decoder, &(GecDecoderBatch){.sources = EXAMPLES, .n_sources = 2}, &err));
    const int32_t slots[] = {1, 0, 40, 7, 300, 3, 9, 2, 100, 8}; // scattered, so that the store must grow
    for (int t = 0; t < 5; t++) {
        int32_t pieces[2];
        for (int s = 0; s < 2; s++)
            pieces[s] = t ? EXAMPLES[s].target.items[t - 1] : GEC_ID_END;
        float logits[2][N_PIECES];
        GecDecoderStep step = {2, (int32_t[]){0, 1}, pieces, (GecSpan[]){{0, t + 1}, {5, t + 1}}, slots, 10};
        assert_ok(gec_decoder_prepare(decoder, &step, (GecIds){0}, &(uint64_t){0}, &err) &&
                  gec_decoder_run(decoder, gec_matrix(logits, 2, N_PIECES, GEC_F32), &err));
        for (int s = 0; s < 2; s++)
            for (int v = 0; v < N_PIECES; v++)
                assert_near(logits[s][v], whole[(5 * s + t) * N_PIECES + v], 1e-4);
    }
    gec_decoder_free(decoder);
}

static bool take_gradient(const GecWeights *weights, const char *name)
{
    float *gradient = gec_weights_find(weights, name)->gradient.data;
    bool has_some = gradient[0] != 0;
    gradient[0] = 0;
    return has_some;
}

static void test_drop_net_drops_each_attention_at_its_rate(void **state)
{
    Fixture *fixture = *state;
    GecError err;
    GecTrainable trainable;
    GecWeights *weights = gec_transformer_weights(fixture->seq2seq.transformer);
    assert_ok(gec_weights_train_from(weights, gec_weights_first(weights), &trainable, &err));
    enum { N_PASSES = 600 };
    int n_encoder[2][2] = {0}, n_decoder[2][2] = {0}; // [uses its own][uses BERT's]
    for (int pass = 0; pass < N_PASSES; pass++) {
        GecLossSums sums = {0};
        gec_tape_begin(fixture->tape,
                       (GecPass){.records = true, .is_training = true, .key = gec_random_key(3, pass)});
        GecPairBatch batch = {EXAMPLES,
                              2,
                              gec_bert_states(fixture->tape, fixture->seq2seq.bert, EXAMPLES, 2, 0),
                              {.drop_net = 0.3f},
                              0};
        gec_transformer_loss(fixture->tape, fixture->seq2seq.transformer, &batch, &sums);
        assert_ok(gec_tape_backward(fixture->tape, &err));
        n_encoder[take_gradient(weights, "encoder.0.self.out.bias")]
                 [take_gradient(weights, "encoder.0.bert.out.bias")]++;
        n_decoder[take_gradient(weights, "decoder.1.cross.out.bias")]
                 [take_gradient(weights, "decoder.1.bert.out.bias")]++;
    }
    assert_int_equal(n_decoder[0][0], 0);
    assert_near(n_decoder[1][0], 0.3 * N_PASSES, 35);
    assert_near(n_decoder[0][1], 0.3 * N_PASSES, 35);
    // The encoder has no gradient when both decoder layers read BERT alone.
    assert_near(n_encoder[0][0], 0.09 * N_PASSES, 25);
    assert_near(n_encoder[1][1], 0.91 * 0.4 * N_PASSES, 35);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sinusoids_are_halves_from_position_two),
        cmocka_unit_test(test_smoothed_loss_and_its_gradient),
        cmocka_unit_test(test_first_values),
        cmocka_unit_test(test_a_sentence_does_not_see_its_neighbours),
        cmocka_unit_test(test_decoding_by_slots_equals_the_whole_pass),
        cmocka_unit_test(test_drop_net_drops_each_attention_at_its_rate),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
