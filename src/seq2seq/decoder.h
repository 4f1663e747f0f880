// Runs a model piece by piece. The decoder's states live in numbered slots, which the caller
// arranges into a prefix tree: hypotheses share a slot by listing it, and nothing is ever copied.
#pragma once

#include "bert/label_memo.h"
#include "seq2seq/seq2seq.h"

// The most pieces in a source or a hypothesis. fairseq's position offset of 2 does not reduce it.
enum { GEC_MAX_PIECES = GEC_MAX_SEQUENCE };

typedef struct GecDecoder GecDecoder;

// Uses its device, transformer and BERT only.
GecDecoder *gec_decoder_new(const GecSeq2Seq *seq2seq, GecError *err);
void gec_decoder_free(GecDecoder *decoder);

// The next batch of sentences: some of the last one, then new sources, each of at most GEC_MAX_PIECES.
typedef struct {
    const GecExample *sources;
    int n_sources;
    const int32_t *kept; // [n_kept], indices into the last batch
    int n_kept;
    GecLabelMemo *memo; // is given what BERT makes of the new sources; or NULL
} GecDecoderBatch;

// Encodes the new sources. The slots stay as they are.
bool gec_decoder_set_batch(GecDecoder *decoder, const GecDecoderBatch *batch, GecError *err);

// Host arrays. Row i feeds pieces[i] at position paths[i].length - 1. Its path lists the slots of its
// prefix, from the root; the last of them receives the new state, which other rows of the step may already
// list. Memory grows with the highest slot.
typedef struct {
    int n_rows;
    const int32_t *sentences; // [n_rows], indices into the batch, in rising order
    const int32_t *pieces;    // [n_rows]
    const GecSpan *paths;     // [n_rows], into `slots`
    const int32_t *slots;
    int n_slots;
} GecDecoderStep;

// A device that replays graphs rounds sizes up to a few, so that steps have equal arguments. Others do not.
int gec_padded_count(const GecDevice *device, int count);

// Moves the step to the device in one transfer, with the caller's `rider`, whose place there it returns. It
// mixes into *key all that the ops of gec_decoder_run depend on.
const int32_t *gec_decoder_prepare(GecDecoder *decoder, const GecDecoderStep *step, GecIds rider,
                                   uint64_t *key, GecError *err);

// It only issues ops. `logits` is device memory: f32 [padded rows, vocabulary], or only the first pieces, in
// units of GEC_PACKED_ROW_UNIT.
bool gec_decoder_run(GecDecoder *decoder, GecMatrix logits, GecError *err);
// Gives logits again for some of the last step's `rows`, a host array.
bool gec_decoder_repeat(GecDecoder *decoder, const int32_t *rows, GecMatrix logits, GecError *err);
