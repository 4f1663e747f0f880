#include "seq2seq/batch.h"

#include <string.h>

#include "base/arena.h"
#include "nn/loss.h"

static GecIds shifted_right(GecTape *tape, GecIds target, int32_t start_id)
{
    int32_t *ids = gec_tape_scratch(tape, target.count, sizeof *ids);
    if (ids) {
        ids[0] = start_id;
        memcpy(ids + 1, target.items, (target.count - 1) * sizeof *ids);
    }
    return (GecIds){ids, target.count};
}

GecPacked gec_pack_decoder_input(GecTape *tape, const GecTransformer *model, const GecExample *examples,
                                 int n_examples)
{
    GecIds *sentences = gec_tape_scratch(tape, n_examples, sizeof *sentences);
    for (int i = 0; sentences && i < n_examples; i++)
        sentences[i] =
            shifted_right(tape, examples[i].target, gec_decoder_start(gec_transformer_shape(model)));
    return gec_pack(tape, sentences, n_examples);
}

static GecIds side_of(const GecExample *example, GecSide side)
{
    return side == GEC_SIDE_SOURCE ? example->source
           : side == GEC_SIDE_BERT ? example->bert
                                   : example->target;
}

static GecLayout lay_out_words(GecTape *tape, const GecExample *examples, int n_examples, GecSide side)
{
    GecLayout words = {0};
    for (int i = 0; i < n_examples; i++)
        words.n_sentences += examples[i].n_word_starts + 1;
    GecSpan *spans = gec_tape_scratch(tape, words.n_sentences, sizeof *spans), *span = spans;
    if (!spans)
        return words;
    int n_rows = 0;
    for (const GecExample *example = examples; example < examples + n_examples; example++)
        for (int w = 0, start = 0; w <= example->n_word_starts; w++, span++) {
            GecWordStart next = w < example->n_word_starts
                                    ? example->word_starts[w]
                                    : (GecWordStart){example->source.count, example->bert.count};
            *span = (GecSpan){n_rows, (side == GEC_SIDE_BERT ? next.bert : next.source) - start};
            start += span->length;
            n_rows += span->length;
            words.max_length = GEC_MAX(words.max_length, span->length);
        }
    words.spans = gec_tape_upload(tape, spans, words.n_sentences, sizeof *spans);
    return words;
}

GecPacked gec_pack_side(GecTape *tape, const GecExample *examples, int n_examples, GecSide side)
{
    GecIds *sentences = gec_tape_scratch(tape, n_examples, sizeof *sentences);
    for (int i = 0; sentences && i < n_examples; i++)
        sentences[i] = side_of(&examples[i], side);
    GecPacked packed = gec_pack(tape, sentences, n_examples);
    bool has_words = false;
    for (int i = 0; (side == GEC_SIDE_SOURCE || side == GEC_SIDE_BERT) && i < n_examples; i++)
        has_words |= examples[i].n_word_starts > 0;
    packed.words = has_words ? lay_out_words(tape, examples, n_examples, side) : packed.layout;
    return packed;
}

GecMemory gec_bert_states(GecTape *tape, const GecBert *bert, const GecExample *examples, int n_examples,
                          float dropout)
{
    if (!bert)
        return (GecMemory){0};
    GecPacked pieces = gec_pack_side(tape, examples, n_examples, GEC_SIDE_BERT);
    return (GecMemory){.states = gec_bert_encode(tape, bert, &pieces, dropout),
                       .layout = pieces.layout,
                       .words = pieces.words};
}

int gec_transformer_loss(GecTape *tape, const GecTransformer *model, const GecPairBatch *batch,
                         GecLossSums *sums)
{
    GecPacked source = gec_pack_side(tape, batch->examples, batch->n_examples, GEC_SIDE_SOURCE);
    GecPacked input = gec_pack_decoder_input(tape, model, batch->examples, batch->n_examples);
    GecPacked target = gec_pack_side(tape, batch->examples, batch->n_examples, GEC_SIDE_TARGET);
    GecMemory encoded = gec_transformer_encode(tape, model, &source, batch->bert, batch->dropouts);
    GecTensor *logits = gec_transformer_logits(tape, model, &input, encoded, batch->bert, batch->dropouts);
    gec_cross_entropy(tape, logits, target.ids, batch->smoothing, sums);
    return target.n_rows;
}
