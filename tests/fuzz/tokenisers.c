// An input is text, for every tokeniser; or, if it is no text, a stored vocabulary. Text is tried as one too.
#include "base/lines.h"
#include "data/vocab/vocab.h"
#include "data/vocab/wordpiece.h"
#include "fuzz.h"
#include "text/sentences.h"

static const char *const SENTENCES[] = {"She doesn't go home .", "Mia 's café is well - known , 我 喜 欢"};
enum { N_VOCABS = 4 };

static void make_vocabs(GecVocab **vocabs, GecVocab **wordpiece, GecArena *arena, GecError *err)
{
    GecLines lines;
    require((*wordpiece = gec_wordpiece_learn(SENTENCES, 2, 100, err)) &&
            gec_lines_read("inputs/byte_bpe", arena, &lines, err));
    require((vocabs[0] = gec_vocab_learn(SENTENCES, 2, 320, err)) &&
            (vocabs[1] = gec_vocab_from_bytes(lines.items[0], strlen(lines.items[0]), err)) &&
            (vocabs[2] = gec_vocab_learn_characters(SENTENCES, 2, 320, err)) &&
            (vocabs[3] = gec_vocab_from_wordpiece(*wordpiece, SENTENCES, 2, err)));
}

static const char *round_trip(const GecVocab *vocab, const char *text, GecArena *arena, GecError *err)
{
    GecIds ids;
    if (!gec_vocab_encode(vocab, text, arena, &ids, err))
        return "";
    for (int i = 0; i < ids.count; i++)
        require(ids.items[i] >= 0 && ids.items[i] < gec_vocab_size(vocab));
    return gec_vocab_decode(vocab, ids, arena, err);
}

static void cut_into_pieces(const GecVocab *wordpiece, const char *text, GecArena *arena, GecError *err)
{
    GecIds ids;
    GecWordPieces pieces;
    require(gec_vocab_encode_cut(wordpiece, text, 64, arena, &ids, err) && ids.count <= 64 &&
            gec_vocab_encode_words(wordpiece, text, 64, arena, &pieces, err));
}

static void cut_into_sentences(const char *text, unsigned bits, GecArena *arena, GecError *err)
{
    GecTextStyle style = {bits % 8 == 7, bits & 8, bits & 16, .keeps_typography = bits & 32};
    GecTokens tokens;
    GecSentences sentences;
    require(gec_tokenize(style, text, arena, &tokens, err) &&
            gec_sentences_split(text, tokens, bits & 1, arena, &sentences, err));
    size_t end = 0, n_tokens = 0;
    for (size_t s = 0; s < sentences.count; s++)
        for (size_t t = 0; t < sentences.items[s].count; t++, n_tokens++) {
            GecToken token = sentences.items[s].items[t];
            require(end <= token.start && token.start < token.end &&
                    gec_is_blank(gec_arena_strndup(arena, text + end, token.start - end, err)));
            end = token.end;
        }
    require(n_tokens == tokens.count && gec_is_blank(text + end));
}

void fuzz(const char *path, char *bytes, size_t size_bytes, GecArena *arena, GecError *err)
{
    (void)path;
    static GecVocab *vocabs[N_VOCABS];
    static GecVocab *wordpiece;
    if (!wordpiece)
        make_vocabs(vocabs, &wordpiece, arena, err);

    GecVocab *stored = gec_vocab_from_bytes(bytes, size_bytes, err);
    if (stored)
        round_trip(stored, SENTENCES[1], arena, err);
    gec_vocab_free(stored);
    if (*bytes == '{' || !gec_utf8_is_text(bytes, size_bytes))
        return;

    GecVocab *listed = gec_wordpiece_from_text(bytes, size_bytes % 2, err);
    if (listed)
        cut_into_pieces(listed, bytes, arena, err);
    gec_vocab_free(listed);
    cut_into_pieces(wordpiece, bytes, arena, err);
    cut_into_sentences(bytes, size_bytes, arena, err);
    GecWords words;
    require(gec_words_split(bytes, arena, &words, err));
    const char *line = gec_words_join(words, arena, err);
    for (int i = 0; i < N_VOCABS; i++) {
        round_trip(vocabs[i], bytes, arena, err);
        require(strcmp(round_trip(vocabs[i], line, arena, err), line) == 0);
    }
}
