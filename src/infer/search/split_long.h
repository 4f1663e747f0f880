// Splits a sentence that is too long for the model into segments that it can take.
#pragma once

#include "infer/decode_settings.h"
#include "infer/search/codec.h"
#include "text/tokens.h"

typedef struct {
    GecWords words;
    const GecExample *source; // [n_members]; NULL for a single word that is too long
    size_t sentence;          // whose part it is, among those that are rewritten together
} GecSegment;

typedef GEC_LIST(GecSegment) GecSegments;

typedef struct {
    const GecTextCodec *codec;
    const GecDecodeSettings *decode; // NULL for a model whose output has no limit
    bool is_untokenized;             // as GecTextStyle has it
} GecSplitter;

// Appends the line whole if it fits. If not, it appends its sentences, and halves those that are still too
// long, at punctuation where there is some. A blank line has no segments.
bool gec_split_long(GecSegments *segments, GecTokens line, GecSplitter splitter, int max_pieces,
                    GecArena *arena, GecError *err);
