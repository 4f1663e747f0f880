// Beam search from text to text: encodes tokenised sentences, searches, and decodes the hypotheses into
// words.
#pragma once

#include "infer/search/codec.h"
#include "infer/search/search.h"
#include "text/tokens.h"

typedef struct {
    GecPredictor *predictor;
    GecTextCodec codec;
    GecTextStyle style;
} GecTextDecoder;

// The model's log-probabilities of a word up to its first character, and of all its pieces.
typedef struct {
    float first, whole;
} GecWordLogProbs;

// The words of a segment before and after correction.
typedef struct {
    size_t n_source, n_corrected;
} GecSegmentSize;

typedef struct {
    const char *text; // words with single spaces between them
    size_t n_words;
    double
        score; // as a hypothesis has it, averaged over the sentence's segments; NaN unless all were decoded
    const GecWordLogProbs *log_probs; // if they were asked for: [n_words + 1], the last for the end
    const GecSegmentSize *segments;   // of a sentence that was too long for the model; else NULL
    size_t n_segments;
} GecDecodedText;

typedef struct {
    GecDecodedText *items; // best first; a sentence corrected in segments has only one
    int count;             // at least 1
    bool was_abandoned;    // the sentence, or a segment, stayed as it was, since decoding failed
} GecDecodedTexts;

// Returns [n_sentences, search->n_lambdas]. A sentence whose best hypothesis is not faithful stays as it is.
GecDecodedTexts *gec_decode_text(const GecTextDecoder *decoder, const GecSearch *search, bool wants_log_probs,
                                 const GecTokens *sentences, size_t n_sentences, GecArena *arena,
                                 GecError *err);
