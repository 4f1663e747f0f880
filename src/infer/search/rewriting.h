// What a model makes of whole sentences. One that is too long for it is rewritten in segments.
#pragma once

#include "infer/search/split_long.h"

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

typedef struct GecRewriting GecRewriting;
struct GecRewriting {
    GecSplitter splitter;
    int n_lambdas;
    bool wants_log_probs;
    GecArena *results;
    // Fills [segments.count, n_lambdas]. `work` lasts as the segments do.
    bool (*rewrite)(const GecRewriting *, GecSegments segments, GecArena *work, GecDecodedTexts *texts,
                    GecError *err);
};

// Returns [n_sentences, n_lambdas].
GecDecodedTexts *gec_rewrite_sentences(const GecRewriting *job, const GecTokens *sentences,
                                       size_t n_sentences, GecError *err);

bool gec_keep_segment(const GecRewriting *job, const GecSegment *segment, GecDecodedText *decoded,
                      GecError *err);
