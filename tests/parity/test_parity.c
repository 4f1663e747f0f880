// Our pieces, logits and gradients against those of Transformers, which make_fixtures.py stored.
#include <math.h>
#include <stdlib.h>

#include "backend/device.h"
#include "bert/files.h"
#include "infer/model_file.h"
#include "io/tensor_files.h"
#include "nn/loss.h"
#include "seq2seq/batch.h"
#include "seq2seq/families/family.h"
#include "support/runs.h"
#include "tensor/pool.h"

enum { N_SENTENCES = 2 };
static const char *const DEVICES[] = {"reference", "cpu"};

typedef struct {
    const char *folder, *gradients;
    json_t *sentences;
    GecDevice *device;
    GecTape *tape;
    GecLossSums *sums;
} Case;

static Case open_case(const char *name, const char *device)
{
    GecError err;
    Case c = {format("tests/parity/%s", name), .gradients = format("tests/parity/%s/gradients", name)};
    c.sentences = parse_json(read_file(format("%s/case.json", c.folder)));
    assert_ok(c.device = gec_device_open(device, 1, &err));
    assert_ok(c.tape = gec_tape_new(c.device, &err));
    assert_ok(c.sums = gec_device_zeros(c.device, sizeof *c.sums, &err));
    gec_tape_begin(c.tape, (GecPass){.records = true});
    return c;
}

static void close_case(Case c)
{
    c.device->ops.release(c.device, c.sums);
    gec_tape_free(c.tape);
    gec_device_close(c.device);
}

static const char *text_of(Case c, const char *side, int i)
{
    return json_string_value(json_array_get(json_at(c.sentences, format("%ss", side)), i));
}

static void assert_ids(Case c, const char *side, int i, GecIds ids)
{
    const json_t *expected = json_array_get(json_at(c.sentences, format("%s_ids", side)), i);
    assert_int_equal(ids.count, json_array_size(expected));
    for (int at = 0; at < ids.count; at++)
        assert_int_equal(ids.items[at], json_integer_value(json_array_get(expected, at)));
}

static void assert_close(const char *name, const float *ours, const float *theirs, size_t count)
{
    double largest = 0, worst = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fmax(largest, fabsf(theirs[i]));
        worst = fmax(worst, fabsf(ours[i] - theirs[i]));
    }
    if (!(largest > 1e-4 && worst < 1e-4 * largest))
        fail_msg("%s is off by %g, where the largest value is %g", name, worst, largest);
}

static void assert_logits(Case c, const GecTensor *logits)
{
    GecError err;
    size_t n_rows = logits->value.n_rows, n_cols = logits->value.n_cols;
    float *expected = GEC_NEW(test_arena(), float, n_rows *n_cols, &err);
    GecTensorFiles *file = gec_tensor_files_open(format("%s/logits.safetensors", c.folder), &err);
    assert_ok(file && gec_tensor_files_read(file, "logits", expected, n_rows, n_cols, &err));
    assert_close("logits", gec_tensor_download(c.tape, logits), expected, n_rows * n_cols);
    gec_tensor_files_close(file);
}

// Our first two rows are both their padding.
static void sum_padding_rows(const GecParam *table)
{
    float *rows = table->gradient.data;
    for (int j = 0, width = table->gradient.n_cols; j < width; j++)
        rows[j] = rows[width + j] += rows[j];
}

static void assert_gradients(Case c, const GecWeights *weights, const GecWeights *expected)
{
    GecError err;
    assert_ok(gec_tape_backward(c.tape, &err));
    for (const GecParam *param = gec_weights_first(weights); param; param = param->next)
        if (strstr(c.folder, "t5") && strstr(param->name, "embedding."))
            sum_padding_rows(param);
    const GecParam *theirs = gec_weights_first(expected);
    for (const GecParam *ours = gec_weights_first(weights); ours; ours = ours->next, theirs = theirs->next)
        assert_close(ours->name, ours->gradient.data, theirs->master.data, gec_param_count(ours));
}

static void train_all(GecWeights *weights)
{
    GecError err;
    assert_ok(gec_weights_train_from(weights, gec_weights_first(weights), &(GecTrainable){0}, &err));
}

static GecBert *load_bert(Case c, const GecBertShape *shape, const char *folder)
{
    GecError err;
    GecBert *bert = gec_bert_new(c.device, shape, GEC_BERT_MLM_HEAD, &err);
    assert_ok(bert && gec_bert_folder_load(folder, bert, &err));
    return bert;
}

static void check_encoder(Case c)
{
    GecError err;
    GecBertShape shape;
    GecVocab *vocab = gec_bert_folder_describe(c.folder, &shape, &err);
    assert_ok(vocab);
    GecBert *bert = load_bert(c, &shape, c.folder), *gradients = load_bert(c, &shape, c.gradients);
    train_all(gec_bert_weights(bert));
    GecIds ids[N_SENTENCES];
    for (int i = 0; i < N_SENTENCES; i++) {
        assert_ok(gec_vocab_encode_cut(vocab, text_of(c, "source", i), 99, test_arena(), &ids[i], &err));
        assert_ids(c, "source", i, ids[i]);
    }
    GecPacked input = gec_pack(c.tape, ids, N_SENTENCES);
    int32_t *rows = GEC_NEW(test_arena(), int32_t, input.n_rows, &err);
    for (int row = 0; row < input.n_rows; row++)
        rows[row] = row;
    GecTensor *states = gec_bert_encode(c.tape, bert, &input, 0);
    GecTensor *logits = gec_bert_predict(c.tape, bert, states, rows, input.n_rows, 0);
    assert_logits(c, logits);
    gec_cross_entropy(c.tape, logits, input.ids, 0, c.sums);
    assert_gradients(c, gec_bert_weights(bert), gec_bert_weights(gradients));
    gec_bert_free(bert);
    gec_bert_free(gradients);
    gec_vocab_free(vocab);
    close_case(c);
}

static void check_seq2seq(Case c)
{
    GecError err;
    GecModel *loaded = gec_model_file_open(c.folder, c.device, &err);
    GecPretrained found;
    assert_ok(loaded && gec_pretrained_identify(c.folder, false, &found, &err));
    const GecTransformer *model = loaded->seq2seq.transformer;
    GecTransformer *gradients = gec_transformer_new(c.device, gec_transformer_shape(model), &err);
    assert_ok(gradients &&
              gec_family_of(&found)->load(c.gradients, &(GecSeq2Seq){c.device, .transformer = gradients},
                                          &(GecKeptLayers){0}, &(int){0}, &err));
    train_all(gec_transformer_weights(model));
    GecExample pairs[N_SENTENCES] = {0};
    for (int i = 0; i < N_SENTENCES; i++) {
        const GecVocab *vocab = loaded->seq2seq.vocab;
        assert_ok(gec_vocab_encode(vocab, text_of(c, "source", i), test_arena(), &pairs[i].source, &err));
        assert_ok(gec_vocab_encode(vocab, text_of(c, "target", i), test_arena(), &pairs[i].target, &err));
        assert_ids(c, "source", i, pairs[i].source);
        assert_ids(c, "target", i, pairs[i].target);
    }
    GecPacked source = gec_pack_side(c.tape, pairs, N_SENTENCES, GEC_SIDE_SOURCE);
    GecPacked input = gec_pack_decoder_input(c.tape, model, pairs, N_SENTENCES);
    GecMemory encoded = gec_transformer_encode(c.tape, model, &source, (GecMemory){0}, (GecDropouts){0});
    GecTensor *logits =
        gec_transformer_logits(c.tape, model, &input, encoded, (GecMemory){0}, (GecDropouts){0});
    assert_logits(c, logits);
    gec_cross_entropy(c.tape, logits, gec_pack_side(c.tape, pairs, N_SENTENCES, GEC_SIDE_TARGET).ids, 0,
                      c.sums);
    assert_gradients(c, gec_transformer_weights(model), gec_transformer_weights(gradients));
    gec_transformer_free(gradients);
    gec_model_free(loaded);
    close_case(c);
}

static void bert_is_that_of_transformers(void **state)
{
    (void)state;
    for (size_t i = 0; i < GEC_COUNT(DEVICES); i++)
        check_encoder(open_case("bert", DEVICES[i]));
}

static void roberta_is_that_of_transformers(void **state)
{
    (void)state;
    for (size_t i = 0; i < GEC_COUNT(DEVICES); i++)
        check_encoder(open_case("roberta", DEVICES[i]));
}

static void bart_is_that_of_transformers(void **state)
{
    (void)state;
    for (size_t i = 0; i < GEC_COUNT(DEVICES); i++)
        check_seq2seq(open_case("bart", DEVICES[i]));
}

static void xlm_roberta_is_that_of_transformers(void **state)
{
    (void)state;
    for (size_t i = 0; i < GEC_COUNT(DEVICES); i++)
        check_encoder(open_case("xlm-roberta", DEVICES[i]));
}

static void t5_is_that_of_transformers(void **state)
{
    (void)state;
    for (size_t i = 0; i < GEC_COUNT(DEVICES); i++) {
        check_seq2seq(open_case("t5", DEVICES[i]));
        check_seq2seq(open_case("flan-t5", DEVICES[i]));
    }
}

// The tiny RoBERTa stands in the hub's cache for the encoder that the checkpoint's name implies.
static void an_official_gector_checkpoint_gives_its_logits(void **state)
{
    (void)state;
    const char *cache = scratch_path("hub"), *commit = "0123456789012345678901234567890123456789";
    assert_int_equal(run("to=%1$s/models--FacebookAI--roberta-base; mkdir -p $to/refs $to/snapshots && "
                         "printf %2$s > $to/refs/main && cp -r tests/parity/roberta $to/snapshots/%2$s",
                         cache, commit)
                         .status,
                     0);
    setenv("HF_HUB_CACHE", cache, true);
    GecError err;
    Case c = open_case("gector", "cpu");
    GecModel *model = gec_model_file_open("tests/parity/gector/roberta_1_gectorv2.th", c.device, &err);
    assert_ok(model);
    GecWords sentences[N_SENTENCES];
    for (int i = 0; i < N_SENTENCES; i++)
        assert_ok(gec_words_split(text_of(c, "source", i), test_arena(), &sentences[i], &err));
    const GecTagger *tagger = &model->tagger;
    GecTaggerInput input = gec_tagger_input(c.tape, tagger, sentences, N_SENTENCES);
    assert_logits(c, gec_bert_predict_tags(c.tape, tagger->bert,
                                           gec_bert_encode(c.tape, tagger->bert, &input.pieces, 0),
                                           input.rows, input.n_rows));
    assert_near(tagger->biases.keep_bias, 0.2, 0);
    assert_string_equal(gec_tag_apply(tagger->tags, gec_tag_name(tagger->tags, 3), "go", test_arena(), &err),
                        "goes");
    gec_model_free(model);

    assert_null(gec_model_file_open(scratch_file("roberta_1_alone.th", ""), c.device, &err));
    assert_contains(err.message, "labels.txt");
    assert_null(gec_model_file_open(scratch_file("xlnet_0_gectorv2.th", ""), c.device, &err));
    assert_contains(err.message, "Other encoders are not supported");
    close_case(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bert_is_that_of_transformers),
        cmocka_unit_test(roberta_is_that_of_transformers),
        cmocka_unit_test(bart_is_that_of_transformers),
        cmocka_unit_test(xlm_roberta_is_that_of_transformers),
        cmocka_unit_test(t5_is_that_of_transformers),
        cmocka_unit_test(an_official_gector_checkpoint_gives_its_logits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
