// Vocabularies that take the longest listed piece within each of BERT's words, and bytes where none fits:
// WordPiece, and characters. Defined by {pieces} and, for WordPiece, {bert_ids}.
#include "data/vocab/kinds.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/tally.h"
#include "base/utf8.h"
#include "data/vocab/bert_words.h"
#include "data/vocab/wordpiece.h"

// A listed piece starts with one of these, which says what stands before it.
enum { AFTER_SPACE = ' ', AFTER_WORD = '+', WITHIN_WORD = '#' };
enum { MAX_WORD_BYTES = 4 * GEC_MAX_BERT_WORD_CHARS };

typedef struct {
    char text[MAX_WORD_BYTES + 2];
} Key;

static Key key_of(char mark, const char *text, size_t length)
{
    Key key;
    key.text[0] = mark;
    *(char *)mempcpy(key.text + 1, text, length) = '\0';
    return key;
}

static size_t character_length(const char *text)
{
    const char *cursor = text;
    gec_utf8_next(&cursor);
    return cursor - text;
}

// Of the word that BERT sees here, or of one character where BERT would skip something.
static size_t word_length(const char *text)
{
    size_t length = 0;
    while (length < MAX_WORD_BYTES && text[length] && text[length] != ' ')
        length++;
    Key start = key_of(AFTER_SPACE, text, length);
    GecBertWord word;
    return gec_bert_word_next(&(GecBertWordReader){.cursor = start.text}, &word) &&
                   strncmp(text, word.text, word.length) == 0
               ? word.length
               : character_length(text);
}

// Appends the longest piece that fits, if any does, and returns its length.
static size_t take_piece(const GecVocab *vocab, char mark, const char *text, size_t length, GecIds *ids)
{
    Key key = key_of(mark, text, length);
    for (; length; length--) {
        int32_t id = gec_piece_map_find(vocab->rules, key.text, 1 + length);
        if (id >= 0) {
            ids->items[ids->count++] = id;
            break;
        }
    }
    return length;
}

static size_t take_bytes(const char *text, size_t length, GecIds *ids)
{
    for (size_t i = 0; i < length; i++)
        ids->items[ids->count++] = GEC_N_SPECIAL_IDS + (uint8_t)text[i];
    return length;
}

static void encode_word(const GecVocab *vocab, bool is_after_space, const char *word, size_t length,
                        GecIds *ids)
{
    size_t at = is_after_space ? take_piece(vocab, AFTER_SPACE, word, length, ids) : 0;
    if (is_after_space && !at)
        take_bytes(" ", 1, ids);
    if (!at)
        at = take_piece(vocab, AFTER_WORD, word, length, ids);
    while (at < length) {
        size_t taken = take_piece(vocab, WITHIN_WORD, word + at, length - at, ids);
        at += taken ? taken : take_bytes(word + at, GEC_MIN(character_length(word + at), length - at), ids);
    }
}

static bool encode(const GecVocab *vocab, const char *text, GecIds *ids, GecError *err)
{
    (void)err;
    bool owes_space = *text;
    while (*text) {
        size_t length = *text == ' ' ? 1 : word_length(text);
        if (*text != ' ')
            encode_word(vocab, owes_space, text, length, ids);
        else if (owes_space)
            take_bytes(" ", 1, ids);
        owes_space = *text == ' ';
        text += length;
    }
    take_bytes(" ", owes_space, ids);
    return true;
}

static void free_map(void *map)
{
    json_decref(map);
}

bool gec_piece_list_open(GecVocab *vocab, GecError *err)
{
    const json_t *pieces = json_object_get(vocab->definition, "pieces");
    vocab->size = GEC_N_FIXED_PIECES + (int)json_array_size(pieces);
    vocab->has_start = vocab->kind == GEC_VOCAB_WORDPIECE;
    vocab->adds_space = true;
    vocab->rules = json_object();
    vocab->free_rules = free_map;
    vocab->encode = encode;
    if (!(vocab->texts = GEC_NEW(vocab->arena, const char *, vocab->size, err)))
        return false;
    for (int byte = 0; byte < 256; byte++)
        if (!(vocab->texts[GEC_N_SPECIAL_IDS + byte] = gec_arena_printf(vocab->arena, err, "%c", byte)))
            return false;
    for (int id = GEC_N_FIXED_PIECES; id < vocab->size; id++) {
        const char *key = json_string_value(json_array_get(pieces, id - GEC_N_FIXED_PIECES));
        if (!key || !*key)
            return gec_fail(err, "the vocabulary is damaged");
        vocab->texts[id] = key + (*key != AFTER_SPACE);
        if (!gec_piece_map_add(vocab->rules, key, id, err))
            return false;
    }
    return true;
}

static bool count_characters(GecTally *counts, const char *sentence, GecArena *arena, GecError *err)
{
    for (const char *at = sentence; *at; at += character_length(at)) {
        if (*at == ' ')
            continue;
        Key key =
            key_of(at == sentence || at[-1] == ' ' ? AFTER_SPACE : WITHIN_WORD, at, character_length(at));
        if (!gec_tally_count(counts, key.text, arena, err))
            return false;
    }
    return true;
}

// NULL when out of memory.
static json_t *most_frequent(GecTally *counts, size_t max_count)
{
    gec_tally_rank(counts);
    json_t *keys = json_array();
    for (size_t i = 0; keys && i < GEC_MIN(counts->entries.count, max_count); i++)
        if (json_array_append_new(keys, json_string(counts->entries.items[i].text)) != 0) {
            json_decref(keys);
            keys = NULL;
        }
    return keys;
}

GecVocab *gec_vocab_learn_characters(const char *const *sentences, size_t n_sentences, int max_size,
                                     GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    if (!arena)
        return NULL;
    GecTally counts = {0};
    bool ok = max_size > GEC_N_FIXED_PIECES ||
              gec_fail(err, "a vocabulary of %d pieces is too small: %d go to bytes and marks", max_size,
                       GEC_N_FIXED_PIECES);
    for (size_t i = 0; ok && i < n_sentences; i++)
        ok = count_characters(&counts, sentences[i], arena, err);
    json_t *pieces = ok ? most_frequent(&counts, max_size - GEC_N_FIXED_PIECES) : NULL;
    gec_arena_free(arena);
    return ok ? gec_vocab_define(GEC_VOCAB_CHARACTERS, json_pack("{so}", "pieces", pieces), err) : NULL;
}

typedef struct {
    const GecVocab *wordpiece;
    json_t *listed, *pieces, *bert_ids;
    GecArena *scratch;
} Twins;

static bool list_piece(Twins *twins, Key key, int32_t bert_id, GecError *err)
{
    return json_object_get(twins->listed, key.text) ||
           (gec_piece_map_add(twins->listed, key.text, bert_id, err) &&
            json_array_append_new(twins->pieces, json_string(key.text)) == 0 &&
            json_array_append_new(twins->bert_ids, json_integer(bert_id)) == 0) ||
           gec_fail(err, "out of memory");
}

static bool continues_word(const char *piece)
{
    return strncmp(piece, "##", 2) == 0 && piece[2];
}

static bool list_bert_pieces(Twins *twins, GecError *err)
{
    GecSpecialIds specials = gec_vocab_specials(twins->wordpiece);
    for (int id = 0; id < GEC_N_FIXED_PIECES; id++) {
        int32_t bert_id = id == GEC_ID_START ? specials.start
                          : id == GEC_ID_END ? specials.end
                                             : specials.unknown;
        if (json_array_append_new(twins->bert_ids, json_integer(bert_id)) != 0)
            return gec_fail(err, "out of memory");
    }
    for (int id = 0; id < gec_vocab_size(twins->wordpiece); id++) {
        const char *piece = gec_wordpiece_piece(twins->wordpiece, id);
        const char *text = continues_word(piece) ? piece + 2 : piece;
        bool is_reachable = *text && word_length(text) == strlen(text); // as [CLS] and [unused7] are not
        if (is_reachable &&
            !list_piece(twins, key_of(text == piece ? AFTER_SPACE : WITHIN_WORD, text, strlen(text)), id,
                        err))
            return false;
    }
    return true;
}

// BERT's pieces of a word, as the word writes them: character for character, if there are as many.
static bool list_twins(Twins *twins, Key word, GecError *err)
{
    const char *text = word.text + 1, *ends[GEC_MAX_BERT_WORD_CHARS + 2] = {text};
    GecIds ids;
    gec_arena_reset(twins->scratch);
    if (!gec_vocab_encode_cut(twins->wordpiece, text, GEC_COUNT(ends), twins->scratch, &ids, err))
        return false;
    for (int i = 1; i < ids.count - 1; i++) {
        const char *piece = gec_wordpiece_piece(twins->wordpiece, ids.items[i]);
        if (ids.items[i] == gec_vocab_specials(twins->wordpiece).unknown)
            return true;
        for (piece += continues_word(piece) ? 2 : 0; gec_utf8_next(&piece);)
            if (!gec_utf8_next(&text))
                return true;
        ends[i] = text;
    }
    for (int i = 1; !*text && i < ids.count - 1; i++)
        if (!list_piece(twins,
                        key_of(i == 1 ? word.text[0] : (char)WITHIN_WORD, ends[i - 1], ends[i] - ends[i - 1]),
                        ids.items[i], err))
            return false;
    return true;
}

GecVocab *gec_vocab_from_wordpiece(const GecVocab *wordpiece, const char *const *sentences,
                                   size_t n_sentences, GecError *err)
{
    Twins twins = {wordpiece, json_object(), json_array(), json_array(), gec_arena_new(err)};
    bool ok = twins.scratch && list_bert_pieces(&twins, err);
    for (size_t i = 0; i < n_sentences; i++)
        for (const char *at = sentences[i]; ok && *(at += strspn(at, " "));) {
            size_t length = word_length(at);
            ok = list_twins(
                &twins, key_of(at == sentences[i] || at[-1] == ' ' ? AFTER_SPACE : AFTER_WORD, at, length),
                err);
            at += length;
        }
    json_t *definition = ok ? json_pack("{sO sO}", "pieces", twins.pieces, "bert_ids", twins.bert_ids) : NULL;
    json_decref(twins.listed);
    json_decref(twins.pieces);
    json_decref(twins.bert_ids);
    gec_arena_free(twins.scratch);
    return ok ? gec_vocab_define(GEC_VOCAB_WORDPIECE, definition, err) : NULL;
}

int32_t gec_vocab_bert_id(const GecVocab *vocab, int32_t id)
{
    return (int32_t)json_integer_value(json_array_get(json_object_get(vocab->definition, "bert_ids"), id));
}
