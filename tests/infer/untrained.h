// Real correctors, tiny and with random weights.
#pragma once

#include <stdlib.h>

#include "backend/device.h"
#include "bert/bert.h"
#include "data/vocab.h"
#include "data/wordpiece.h"
#include "seq2seq/corrector.h"
#include "seq2seq/transformer.h"
#include "support/support.h"

static const char *const SENTENCES[] = {"She go home .", "I bought two pear .", "The ferry left at noon .",
                                        "We is very far from home , and he know it ."};

typedef struct {
    uint64_t seed;
    int vocab_size;
    int bert_vocab_size; // 0 without fusion
} Recipe;

static inline GecCorrector *untrained_corrector(GecDevice *device, Recipe recipe)
{
    GecError err;
    GecCorrector *corrector = calloc(1, sizeof *corrector);
    *corrector =
        (GecCorrector){device, .decode = {5, 3, 1, 2, .max_length_b = 10}, .training = json_object()};
    assert_ok(corrector->vocab = gec_vocab_learn(SENTENCES, GEC_COUNT(SENTENCES), recipe.vocab_size, &err));
    GecTransformerShape shape = {
        1, 2, 32, 2, 64, gec_vocab_size(corrector->vocab), .sharing = GEC_SHARE_NONE};
    if (recipe.bert_vocab_size) {
        assert_ok(corrector->wordpiece =
                      gec_wordpiece_learn(SENTENCES, GEC_COUNT(SENTENCES), recipe.bert_vocab_size, &err));
        GecBertShape bert = {1, 16, 2, 32, 64, gec_wordpiece_size(corrector->wordpiece), 2, .epsilon = 1e-12};
        assert_ok(corrector->bert = gec_bert_new(device, &bert, GEC_BERT_NO_HEAD, &err));
        GecWeights *weights = gec_bert_weights(corrector->bert);
        assert_ok(gec_weights_randomise(weights, gec_weights_first(weights), recipe.seed, &err));
        shape.bert_width = bert.width;
    }
    assert_ok(corrector->transformer = gec_transformer_new(device, &shape, &err));
    assert_ok(gec_transformer_initialise(corrector->transformer, recipe.seed, &err));
    return corrector;
}
