// Real models, tiny and with random weights.
#pragma once

#include "backend/device.h"
#include "bert/bert.h"
#include "data/vocab/vocab.h"
#include "data/vocab/wordpiece.h"
#include "infer/model_file.h"
#include "seq2seq/transformer.h"
#include "support/support.h"

static const char *const SENTENCES[] = {"She go home .", "I bought two pear .", "The ferry left at noon .",
                                        "We is very far from home , and he know it ."};

typedef struct {
    uint64_t seed;
    int vocab_size;
    int bert_vocab_size; // 0 without fusion
} Recipe;

static inline GecModel *untrained_model(GecDevice *device, Recipe recipe)
{
    GecError err;
    GecModel *model = gec_model_new(device, &err);
    assert_ok(model);
    model->training = json_object();
    GecSeq2Seq *seq2seq = &model->seq2seq;
    model->decode = (GecDecodeSettings){5, 3, 1, 2, .max_length_b = 10};
    assert_ok(seq2seq->vocab = gec_vocab_learn(SENTENCES, GEC_COUNT(SENTENCES), recipe.vocab_size, &err));
    GecTransformerShape shape = {1, 2, 32, 2, 64, gec_vocab_size(seq2seq->vocab), .tying = GEC_TIE_NONE};
    if (recipe.bert_vocab_size) {
        assert_ok(seq2seq->bert_vocab =
                      gec_wordpiece_learn(SENTENCES, GEC_COUNT(SENTENCES), recipe.bert_vocab_size, &err));
        GecBertShape bert = {1, 16, 2, 32, 64, gec_vocab_size(seq2seq->bert_vocab), 2, .epsilon = 1e-12};
        assert_ok(seq2seq->bert = gec_bert_new(device, &bert, GEC_BERT_NO_HEAD, &err));
        GecWeights *weights = gec_bert_weights(seq2seq->bert);
        assert_ok(gec_weights_randomise(weights, gec_weights_first(weights), recipe.seed, &err));
        shape.bert_width = bert.width;
    }
    assert_ok(seq2seq->transformer = gec_transformer_new(device, &shape, &err));
    assert_ok(gec_transformer_initialise(seq2seq->transformer, recipe.seed, &err));
    return model;
}
