// A seq2seq model, or an ensemble of them, as a corrector.
#pragma once

#include "infer/rewriter.h"
#include "infer/search/decode_text.h"

typedef struct {
    GecRewriter rewriter;
    GecTextDecoder decoder;
    const GecDecodeSettings *decode;
} GecSeq2SeqCorrector;

// It borrows all that it is given.
GecSeq2SeqCorrector gec_seq2seq_corrector(GecTextDecoder decoder, const GecDecodeSettings *decode,
                                          const GecAnnotator *annotator);
