// A seq2seq model, or an ensemble of them, as a corrector: beam search, and then the edits between the source
// and each hypothesis.
#pragma once

#include "infer/corrector.h"
#include "infer/search/decode_text.h"
#include "score/errant/annotator.h"

typedef struct {
    GecCorrector base;
    GecTextDecoder decoder;
    const GecDecodeSettings *decode;
    const GecAnnotator *annotator; // finds the edits, and their types
} GecSeq2SeqCorrector;

// It borrows all that it is given.
GecSeq2SeqCorrector gec_seq2seq_corrector(GecTextDecoder decoder, const GecDecodeSettings *decode,
                                          const GecAnnotator *annotator);
