#include "data/wordpiece.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/lines.h"
#include "base/utf8.h"
#include "data/bert_words.h"
#include "data/vocab.h"

struct GecWordPiece {
    GecArena *arena;
    const char *text;
    bool lower_case;
    int size;
    const char **pieces;
    GecSpecialPieces specials;
    struct hsearch_data *ids; // from a piece to its id
    GecVocab *bpe;            // in place of `pieces` and `ids`
};

// -1 if there is no such piece.
static int32_t find_piece(const GecWordPiece *wordpiece, const char *piece)
{
    ENTRY *entry;
    return hsearch_r((ENTRY){.key = (char *)piece}, FIND, &entry, wordpiece->ids) ? *(int32_t *)entry->data
                                                                                  : -1;
}

static bool index_pieces(GecWordPiece *wordpiece, GecError *err)
{
    size_t length = strlen(wordpiece->text);
    while (length && strchr("\r\n", wordpiece->text[length - 1]))
        length--;
    char *rest = gec_arena_strndup(wordpiece->arena, wordpiece->text, length, err);
    if (!rest)
        return false;
    wordpiece->size = 1;
    for (size_t i = 0; i < length; i++)
        wordpiece->size += rest[i] == '\n';

    int32_t *ids = GEC_NEW(wordpiece->arena, int32_t, wordpiece->size, err);
    wordpiece->ids = GEC_NEW(wordpiece->arena, struct hsearch_data, 1, err);
    wordpiece->pieces = GEC_NEW(wordpiece->arena, const char *, wordpiece->size, err);
    if (!ids || !wordpiece->pieces || !wordpiece->ids ||
        !hcreate_r(2 * (size_t)wordpiece->size, wordpiece->ids))
        return gec_fail(err, "out of memory");
    for (int32_t id = 0; rest; id++) {
        char *piece = strsep(&rest, "\n");
        piece[strcspn(piece, "\r")] = '\0';
        ENTRY *entry;
        hsearch_r((ENTRY){.key = piece}, ENTER, &entry, wordpiece->ids);
        wordpiece->pieces[id] = piece;
        ids[id] = id;
        entry->data = &ids[id]; // of two equal lines the later counts, as with Hugging Face
    }
    return true;
}

static bool find_special(const GecWordPiece *wordpiece, const char *piece, int32_t *id, GecError *err)
{
    *id = find_piece(wordpiece, piece);
    return *id >= 0 || gec_fail(err, "no line holds %s, so this is not a BERT vocabulary", piece);
}

static GecWordPiece *new_empty(GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    GecWordPiece *wordpiece = arena ? GEC_NEW(arena, GecWordPiece, 1, err) : NULL;
    if (wordpiece)
        wordpiece->arena = arena;
    else
        gec_arena_free(arena);
    return wordpiece;
}

GecWordPiece *gec_wordpiece_from_bpe(GecVocab *bpe, GecError *err)
{
    int32_t mask = bpe ? gec_vocab_mask_id(bpe) : -1;
    if (bpe && mask < 0)
        gec_error_set(err, "no piece is <mask>, so this is not a RoBERTa vocabulary");
    GecWordPiece *wordpiece = mask >= 0 ? new_empty(err) : NULL;
    if (!wordpiece) {
        gec_vocab_free(bpe);
        return NULL;
    }
    wordpiece->bpe = bpe;
    wordpiece->text = gec_vocab_bytes(bpe, &(size_t){0});
    wordpiece->size = gec_vocab_size(bpe);
    wordpiece->specials = (GecSpecialPieces){GEC_ID_UNKNOWN, GEC_ID_START, GEC_ID_END, mask};
    return wordpiece;
}

const GecVocab *gec_wordpiece_bpe(const GecWordPiece *wordpiece)
{
    return wordpiece->bpe;
}

GecWordPiece *gec_wordpiece_copy(const GecWordPiece *wordpiece, GecError *err)
{
    const char *text = wordpiece->text;
    return wordpiece->bpe ? gec_wordpiece_from_bpe(gec_vocab_from_bytes(text, strlen(text), err), err)
                          : gec_wordpiece_from_text(text, wordpiece->lower_case, err);
}

GecWordPiece *gec_wordpiece_from_text(const char *text, bool lower_case, GecError *err)
{
    GecWordPiece *wordpiece = new_empty(err);
    if (!wordpiece)
        return NULL;
    wordpiece->lower_case = lower_case;
    GecSpecialPieces *specials = &wordpiece->specials;
    if ((wordpiece->text = gec_arena_strndup(wordpiece->arena, text, strlen(text), err)) &&
        index_pieces(wordpiece, err) && find_special(wordpiece, "[UNK]", &specials->unknown, err) &&
        find_special(wordpiece, "[CLS]", &specials->cls, err) &&
        find_special(wordpiece, "[SEP]", &specials->sep, err) &&
        find_special(wordpiece, "[MASK]", &specials->mask, err))
        return wordpiece;
    gec_wordpiece_free(wordpiece);
    return NULL;
}

GecWordPiece *gec_wordpiece_from_pieces(const char *const *pieces, size_t count, bool lower_case,
                                        GecError *err)
{
    size_t size_bytes = 1;
    for (size_t i = 0; i < count; i++)
        size_bytes += strlen(pieces[i]) + 1;
    char *text = calloc(size_bytes, 1), *end = text;
    if (!text) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, pieces[i]), "\n");
    GecWordPiece *wordpiece = gec_wordpiece_from_text(text, lower_case, err);
    free(text);
    return wordpiece;
}

GecWordPiece *gec_wordpiece_read(const char *path, bool lower_case, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    GecWordPiece *wordpiece = NULL;
    GecLines lines;
    if (arena && gec_lines_read(path, arena, &lines, err)) {
        wordpiece = gec_wordpiece_from_pieces((const char *const *)lines.items, lines.count, lower_case, err);
        if (!wordpiece)
            gec_error_prefix(err, "%s", path);
    }
    gec_arena_free(arena);
    return wordpiece;
}

void gec_wordpiece_free(GecWordPiece *wordpiece)
{
    if (!wordpiece)
        return;
    if (wordpiece->ids)
        hdestroy_r(wordpiece->ids);
    gec_vocab_free(wordpiece->bpe);
    gec_arena_free(wordpiece->arena);
}

const char *gec_wordpiece_text(const GecWordPiece *wordpiece)
{
    return wordpiece->text;
}

bool gec_wordpiece_is_lower_case(const GecWordPiece *wordpiece)
{
    return wordpiece->lower_case;
}

int gec_wordpiece_size(const GecWordPiece *wordpiece)
{
    return wordpiece->size;
}

const char *gec_wordpiece_piece(const GecWordPiece *wordpiece, int32_t id)
{
    return wordpiece->pieces[id];
}

GecSpecialPieces gec_wordpiece_specials(const GecWordPiece *wordpiece)
{
    return wordpiece->specials;
}

// The longest piece that starts at *at, which moves past it; -1 if there is none.
static int32_t take_longest_piece(const GecWordPiece *wordpiece, const GecBertWord *word, size_t *at)
{
    char piece[sizeof "##" + sizeof word->text];
    char *start = stpcpy(piece, *at ? "##" : "");
    for (char *end = stpcpy(start, word->text + *at); end > start; end--) {
        if ((*end & 0xC0) == 0x80) // inside a character
            continue;
        *end = '\0';
        int32_t id = find_piece(wordpiece, piece);
        if (id >= 0) {
            *at += end - start;
            return id;
        }
    }
    return -1;
}

static int cut_word(const GecWordPiece *wordpiece, const GecBertWord *word,
                    int32_t pieces[GEC_MAX_BERT_WORD_CHARS])
{
    int count = 0;
    bool is_known = word->n_chars <= GEC_MAX_BERT_WORD_CHARS;
    for (size_t at = 0; is_known && at < word->length; count++)
        is_known = (pieces[count] = take_longest_piece(wordpiece, word, &at)) >= 0;
    if (is_known)
        return count;
    pieces[0] = wordpiece->specials.unknown;
    return 1;
}

// Appends until `ids` holds `limit` pieces.
static void append_pieces(const GecWordPiece *wordpiece, const char *text, int limit, GecIds *ids)
{
    GecBertWordReader reader = {.cursor = text, .lower_case = wordpiece->lower_case};
    GecBertWord word;
    while (ids->count < limit && gec_bert_word_next(&reader, &word)) {
        int32_t pieces[GEC_MAX_BERT_WORD_CHARS];
        int count = cut_word(wordpiece, &word, pieces);
        for (int i = 0; i < count && ids->count < limit; i++)
            ids->items[ids->count++] = pieces[i];
    }
}

// Starts a sentence with room for all that may follow: no text has more pieces than bytes.
static bool start_sentence(const GecWordPiece *wordpiece, const char *text, int max_pieces, GecArena *arena,
                           GecIds *ids, GecError *err)
{
    *ids = (GecIds){GEC_NEW(arena, int32_t, strnlen(text, max_pieces) + 2, err), 0};
    if (ids->items)
        ids->items[ids->count++] = wordpiece->specials.cls;
    return ids->items;
}

static bool encode_as_bpe(const GecVocab *bpe, const char *text, int max_pieces, GecArena *arena, GecIds *ids,
                          GecError *err)
{
    const char *spaced = gec_arena_printf(arena, err, "%s%s", *text ? " " : "", text);
    if (!spaced || !gec_vocab_encode(bpe, spaced, arena, ids, err))
        return false;
    ids->count = GEC_MIN(ids->count, max_pieces);
    ids->items[ids->count - 1] = GEC_ID_END;
    return true;
}

static bool encode_words_as_bpe(const GecVocab *bpe, GecWords words, int max_pieces, GecArena *arena,
                                GecWordPieces *pieces, GecError *err)
{
    const char *text = gec_words_join(words, arena, err);
    if (!text || !encode_as_bpe(bpe, text, max_pieces, arena, &pieces->ids, err))
        return false;
    for (int word = 0, at = 1; word < pieces->n_words; word++, at++) {
        while (at < pieces->ids.count && !gec_vocab_starts_with_space(bpe, pieces->ids.items[at]))
            at++;
        pieces->first_piece[word] = at < pieces->ids.count ? at : -1;
    }
    return true;
}

bool gec_wordpiece_encode(const GecWordPiece *wordpiece, const char *text, int max_pieces, GecArena *arena,
                          GecIds *ids, GecError *err)
{
    if (wordpiece->bpe)
        return encode_as_bpe(wordpiece->bpe, text, max_pieces, arena, ids, err);
    if (!start_sentence(wordpiece, text, max_pieces, arena, ids, err))
        return false;
    append_pieces(wordpiece, text, max_pieces - 1, ids);
    ids->items[ids->count++] = wordpiece->specials.sep;
    return true;
}

bool gec_wordpiece_encode_words(const GecWordPiece *wordpiece, const char *text, int max_pieces,
                                GecArena *arena, GecWordPieces *pieces, GecError *err)
{
    GecWords words;
    GecIds *ids = &pieces->ids;
    if (!gec_words_split(text, arena, &words, err) ||
        !(pieces->first_piece = GEC_NEW(arena, int, words.count, err)))
        return false;
    pieces->n_words = (int)words.count;
    if (wordpiece->bpe)
        return encode_words_as_bpe(wordpiece->bpe, words, max_pieces, arena, pieces, err);
    if (!start_sentence(wordpiece, text, max_pieces, arena, ids, err))
        return false;
    for (size_t i = 0; i < words.count; i++) {
        pieces->first_piece[i] = ids->count < max_pieces - 1 ? ids->count : -1;
        append_pieces(wordpiece, words.items[i], max_pieces - 1, ids);
        if (ids->count == pieces->first_piece[i])
            ids->items[ids->count++] = wordpiece->specials.unknown;
    }
    ids->items[ids->count++] = wordpiece->specials.sep;
    return true;
}
