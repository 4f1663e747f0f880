#include "seq2seq/seq2seq.h"

#include "tensor/weights_file.h"

void gec_seq2seq_release(GecSeq2Seq *seq2seq)
{
    gec_transformer_free(seq2seq->transformer);
    gec_vocab_free(seq2seq->vocab);
    gec_bert_free(seq2seq->bert);
    gec_vocab_free(seq2seq->bert_vocab);
}

int gec_seq2seq_vocab_size(const GecSeq2Seq *seq2seq)
{
    return gec_transformer_shape(seq2seq->transformer)->vocab_size;
}

// The start and end marks are words too, where both sides have them. Words that BERT had no room for go with
// its last one.
static bool align_words(const GecVocab *vocab, GecWordPieces bert, GecArena *arena, GecExample *example,
                        GecError *err)
{
    GecIds source = example->source;
    GecWordStart *starts = GEC_NEW(arena, GecWordStart, bert.n_words + 1, err);
    if (!starts)
        return false;
    int first = source.items[0] == GEC_ID_START, count = 0;
    for (int at = first, word = 0; at < source.count - 1 && word < bert.n_words; at++) {
        if (at > first && !gec_vocab_starts_with_space(vocab, source.items[at]))
            continue;
        if (at && bert.first_piece[word] > 0)
            starts[count++] = (GecWordStart){at, bert.first_piece[word]};
        word++;
    }
    if (source.count > 1)
        starts[count++] = (GecWordStart){source.count - 1, bert.ids.count - 1};
    example->bert = bert.ids;
    example->word_starts = starts;
    example->n_word_starts = count;
    return true;
}

bool gec_seq2seq_encode(const GecSeq2Seq *seq2seq, const char *text, GecArena *arena, GecExample *example,
                        GecError *err)
{
    *example = (GecExample){0};
    if (!gec_vocab_encode(seq2seq->vocab, text, arena, &example->source, err))
        return false;
    if (!seq2seq->bert)
        return true;
    int max_pieces = gec_bert_max_pieces(gec_bert_shape(seq2seq->bert));
    if (!gec_transformer_shape(seq2seq->transformer)->adds_bert)
        return gec_vocab_encode_cut(seq2seq->bert_vocab, text, max_pieces, arena, &example->bert, err);
    GecWordPieces pieces;
    return gec_vocab_encode_words(seq2seq->bert_vocab, text, max_pieces, arena, &pieces, err) &&
           align_words(seq2seq->vocab, pieces, arena, example, err);
}

bool gec_seq2seq_digest(const GecSeq2Seq *seq2seq, GecDigest *digest, GecError *err)
{
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    bool ok = gec_weights_hash(hasher, gec_transformer_weights(seq2seq->transformer), err) &&
              (!seq2seq->bert || gec_weights_hash(hasher, gec_bert_weights(seq2seq->bert), err));
    *digest = gec_hasher_finish(hasher);
    return ok;
}

bool gec_seq2seq_prepack(GecSeq2Seq *seq2seq, bool as_int8, GecError *err)
{
    return gec_weights_pack(gec_transformer_weights(seq2seq->transformer), as_int8, err) &&
           (!seq2seq->bert || gec_weights_pack(gec_bert_weights(seq2seq->bert), as_int8, err));
}

bool gec_seq2seq_unpack(GecSeq2Seq *seq2seq, GecError *err)
{
    return gec_weights_unpack(gec_transformer_weights(seq2seq->transformer), err) &&
           (!seq2seq->bert || gec_weights_unpack(gec_bert_weights(seq2seq->bert), err));
}
