#include "seq2seq/seq2seq.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

void gec_seq2seq_release(GecSeq2Seq *seq2seq)
{
    gec_transformer_free(seq2seq->transformer);
    gec_vocab_free(seq2seq->vocab);
    gec_bert_free(seq2seq->bert);
    gec_vocab_free(seq2seq->bert_vocab);
    free(seq2seq->prefix);
}

bool gec_seq2seq_set_prefix(GecSeq2Seq *seq2seq, const char *prefix, GecError *err)
{
    enum { MAX_BYTES = 200 };
    size_t length = strlen(prefix);
    if (length > MAX_BYTES || !gec_utf8_is_text(prefix, length))
        return gec_fail(err, "a prefix must be UTF-8, and at most %d bytes", MAX_BYTES);
    free(seq2seq->prefix);
    seq2seq->prefix = length ? strdup(prefix) : NULL;
    return !length || seq2seq->prefix || gec_fail(err, "out of memory");
}

int gec_seq2seq_vocab_size(const GecSeq2Seq *seq2seq)
{
    return gec_transformer_shape(seq2seq->transformer)->vocab_size;
}

// The start and end marks are words too, where both sides have them. Words that BERT had no room for go with
// its last one.
static bool align_words(const GecVocab *vocab, int n_prefix_words, GecWordPieces bert, GecArena *arena,
                        GecExample *example, GecError *err)
{
    GecIds source = example->source;
    GecWordStart *starts = GEC_NEW(arena, GecWordStart, bert.n_words + 1, err);
    if (!starts)
        return false;
    int first = source.items[0] == GEC_ID_START, count = 0;
    for (int at = first, word = -n_prefix_words; at < source.count - 1 && word < bert.n_words; at++) {
        if (at > first && !gec_vocab_starts_with_space(vocab, source.items[at]))
            continue;
        if (at && word >= 0 && bert.first_piece[word] > 0)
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

// One space follows the prefix, whether or not it was typed.
static bool add_prefix(const GecSeq2Seq *seq2seq, const char *text, GecArena *arena, GecWords *words,
                       GecExample *example, GecError *err)
{
    const char *prefix = seq2seq->prefix;
    const char *whole =
        gec_arena_printf(arena, err, "%s%s%s", prefix, prefix[strlen(prefix) - 1] == ' ' ? "" : " ", text);
    example->unprefixed = example->source;
    return whole && gec_words_split(prefix, arena, words, err) &&
           gec_vocab_encode(seq2seq->vocab, whole, arena, &example->source, err);
}

bool gec_seq2seq_encode(const GecSeq2Seq *seq2seq, const char *text, GecArena *arena, GecExample *example,
                        GecError *err)
{
    *example = (GecExample){0};
    GecWords prefix = {0};
    if (!gec_vocab_encode(seq2seq->vocab, text, arena, &example->source, err) ||
        (seq2seq->prefix && !add_prefix(seq2seq, text, arena, &prefix, example, err)))
        return false;
    if (!seq2seq->bert)
        return true;
    int max_pieces = gec_bert_max_pieces(gec_bert_shape(seq2seq->bert));
    if (!gec_transformer_shape(seq2seq->transformer)->adds_bert)
        return gec_vocab_encode_cut(seq2seq->bert_vocab, text, max_pieces, arena, &example->bert, err);
    GecWordPieces pieces;
    return gec_vocab_encode_words(seq2seq->bert_vocab, text, max_pieces, arena, &pieces, err) &&
           align_words(seq2seq->vocab, (int)prefix.count, pieces, arena, example, err);
}
