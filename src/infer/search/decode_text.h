// Beam search from text to text: encodes tokenised sentences, searches, and decodes the hypotheses into
// words.
#pragma once

#include "infer/search/codec.h"
#include "infer/search/rewriting.h"
#include "infer/search/search.h"

typedef struct {
    GecPredictor *predictor;
    GecTextCodec codec;
    GecTextStyle style;
} GecTextDecoder;

// Returns [n_sentences, search->n_lambdas]. A sentence whose best hypothesis is not faithful stays as it is.
GecDecodedTexts *gec_decode_text(const GecTextDecoder *decoder, const GecSearch *search, bool wants_log_probs,
                                 const GecTokens *sentences, size_t n_sentences, GecArena *arena,
                                 GecError *err);
