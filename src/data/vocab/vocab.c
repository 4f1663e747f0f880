#include "data/vocab/kinds.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/utf8.h"

enum { N_CODE_POINTS = 0x110000, MAX_JSON_BYTES = 4 * GEC_MAX_JSON_BYTES };

static const char *const KIND_NAMES[] = {"sentencepiece", "byte_bpe", "wordpiece",
                                         "characters",    "bert",     "unigram"};

enum { MAX_PIECE_BYTES = 4096 }; // longer than any piece that text is encoded to

bool gec_piece_map_add(json_t *map, const char *piece, json_int_t id, GecError *err)
{
    return json_object_set_new_nocheck(map, piece, json_integer(id)) == 0 || gec_fail(err, "out of memory");
}

// Jansson has json_object_getn only from 2.14 on.
int32_t gec_piece_map_find(const json_t *map, const char *piece, size_t length)
{
    char key[MAX_PIECE_BYTES + 1];
    if (length > MAX_PIECE_BYTES)
        return -1;
    *(char *)mempcpy(key, piece, length) = '\0';
    const json_t *id = json_object_get(map, key);
    return id ? (int32_t)json_integer_value(id) : -1;
}

static bool open_kind(GecVocab *vocab, GecError *err)
{
    if (vocab->bytes[0] != '{')
        return gec_is_unigram_model(vocab) ? gec_unigram_open(vocab, err)
                                           : gec_sentencepiece_open(vocab, err);
    if (vocab->size_bytes > MAX_JSON_BYTES)
        return gec_fail(err, "the vocabulary takes more than %d MiB", MAX_JSON_BYTES >> 20);
    if (!gec_json_parse(vocab->bytes, vocab->size_bytes, 0, &vocab->definition, NULL, err))
        return false;
    const char *name = json_string_value(json_object_get(vocab->definition, "kind"));
    for (vocab->kind = GEC_VOCAB_BYTE_BPE; name && vocab->kind < GEC_VOCAB_BERT; vocab->kind++)
        if (strcmp(name, KIND_NAMES[vocab->kind]) == 0)
            return vocab->kind == GEC_VOCAB_BYTE_BPE ? gec_byte_bpe_open(vocab, err)
                                                     : gec_piece_list_open(vocab, err);
    return gec_fail(err, "the vocabulary is damaged");
}

static bool note_characters(GecVocab *vocab, GecError *err)
{
    if (!(vocab->known = GEC_NEW(vocab->arena, uint8_t, N_CODE_POINTS / 8, err)))
        return false;
    bool spells_bytes = vocab->kind != GEC_VOCAB_BYTE_BPE && !gec_vocab_is_lossy(vocab);
    for (int id = spells_bytes ? GEC_N_FIXED_PIECES : 0; id < vocab->size; id++)
        for (const char *cursor = vocab->texts[id]; cursor && *cursor;) {
            int32_t c = gec_utf8_next(&cursor);
            vocab->known[c / 8] |= (c != 0xFFFD) << c % 8;
        }
    return true;
}

GecVocab *gec_vocab_open(const void *bytes, size_t size_bytes, int normalizing,
                         bool (*open)(GecVocab *, GecError *), GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    GecVocab *vocab = arena ? GEC_NEW(arena, GecVocab, 1, err) : NULL;
    char *copy = vocab ? GEC_NEW(arena, char, size_bytes + 1, err) : NULL;
    if (!copy) {
        gec_arena_free(arena);
        return NULL;
    }
    *vocab = (GecVocab){.arena = arena,
                        .bytes = memcpy(copy, bytes, size_bytes),
                        .size_bytes = size_bytes,
                        .normalizing = normalizing,
                        .open = open,
                        .specials = {GEC_ID_START, GEC_ID_END, GEC_ID_UNKNOWN, -1}};
    if (!open(vocab, err) || !note_characters(vocab, err)) {
        gec_vocab_free(vocab);
        return NULL;
    }
    return vocab;
}

GecVocab *gec_vocab_from_bytes(const void *bytes, size_t size_bytes, GecError *err)
{
    return gec_vocab_open(bytes, size_bytes, false, open_kind, err);
}

GecVocab *gec_vocab_copy(const GecVocab *vocab, GecError *err)
{
    return gec_vocab_open(vocab->bytes, vocab->size_bytes, vocab->normalizing, vocab->open, err);
}

GecVocab *gec_vocab_define(GecVocabKind kind, json_t *definition, GecError *err)
{
    definition = gec_json_merged(json_pack("{ss}", "kind", KIND_NAMES[kind]), definition);
    char *text = gec_json_encode(definition, JSON_COMPACT, err);
    json_decref(definition);
    GecVocab *vocab = text ? gec_vocab_from_bytes(text, strlen(text), err) : NULL;
    free(text);
    return vocab;
}

void gec_vocab_free(GecVocab *vocab)
{
    if (!vocab)
        return;
    if (vocab->free_rules)
        vocab->free_rules(vocab->rules);
    json_decref(vocab->definition);
    gec_arena_free(vocab->arena);
}

const void *gec_vocab_bytes(const GecVocab *vocab, size_t *size_bytes)
{
    *size_bytes = vocab->size_bytes;
    return vocab->bytes;
}

const char *gec_vocab_text(const GecVocab *vocab)
{
    return vocab->bytes;
}

int gec_vocab_normalizing(const GecVocab *vocab)
{
    return vocab->normalizing;
}

GecSpecialIds gec_vocab_specials(const GecVocab *vocab)
{
    return vocab->specials;
}

int gec_vocab_size(const GecVocab *vocab)
{
    return vocab->size;
}

const char *gec_vocab_kind_name(const GecVocab *vocab)
{
    return KIND_NAMES[vocab->kind];
}

bool gec_vocab_is_lossy(const GecVocab *vocab)
{
    return vocab->kind >= GEC_VOCAB_BERT;
}

bool gec_vocab_knows(const GecVocab *vocab, int32_t code_point)
{
    return code_point >= 0 && code_point < N_CODE_POINTS &&
           vocab->known[code_point / 8] >> code_point % 8 & 1;
}

// A draft has room for whatever the text may give.
static bool start_draft(const GecVocab *vocab, size_t n_bytes, GecIds *draft, GecError *err)
{
    *draft = (GecIds){malloc((n_bytes + 3) * sizeof *draft->items), 0};
    if (draft->items && vocab->has_start)
        draft->items[draft->count++] = vocab->specials.start;
    return draft->items || gec_fail(err, "out of memory");
}

static bool finish_draft(const GecVocab *vocab, GecIds draft, int max_pieces, GecArena *arena, GecIds *ids,
                         GecError *err)
{
    ids->count = GEC_MIN(draft.count + 1, max_pieces);
    if (!(ids->items = GEC_NEW(arena, int32_t, ids->count, err)))
        return false;
    memcpy(ids->items, draft.items, (ids->count - 1) * sizeof *draft.items);
    ids->items[ids->count - 1] = vocab->specials.end;
    return true;
}

static bool append_after_space(const GecVocab *vocab, const char *text, GecIds *draft, GecError *err)
{
    char *spaced;
    if (asprintf(&spaced, "%s%s", *text ? " " : "", text) < 0)
        return gec_fail(err, "out of memory");
    bool ok = vocab->encode(vocab, spaced, draft, err);
    free(spaced);
    return ok;
}

bool gec_vocab_encode(const GecVocab *vocab, const char *text, GecArena *arena, GecIds *ids, GecError *err)
{
    GecIds draft;
    bool ok = start_draft(vocab, strlen(text), &draft, err) && vocab->encode(vocab, text, &draft, err) &&
              finish_draft(vocab, draft, INT_MAX, arena, ids, err);
    free(draft.items);
    return ok;
}

bool gec_vocab_encode_cut(const GecVocab *vocab, const char *text, int max_pieces, GecArena *arena,
                          GecIds *ids, GecError *err)
{
    GecIds draft;
    bool ok = start_draft(vocab, strlen(text) + 1, &draft, err) &&
              append_after_space(vocab, text, &draft, err) &&
              finish_draft(vocab, draft, max_pieces, arena, ids, err);
    free(draft.items);
    return ok;
}

bool gec_vocab_encode_words(const GecVocab *vocab, const char *text, int max_pieces, GecArena *arena,
                            GecWordPieces *pieces, GecError *err)
{
    GecWords words;
    GecIds draft;
    if (!gec_words_split(text, arena, &words, err) ||
        !(pieces->first_piece = GEC_NEW(arena, int, words.count, err)) ||
        !start_draft(vocab, strlen(text) + words.count + 1, &draft, err))
        return false;
    pieces->n_words = (int)words.count;
    bool ok = true;
    for (size_t i = 0; ok && i < words.count; i++) {
        int first = pieces->first_piece[i] = draft.count < max_pieces - 1 ? draft.count : -1;
        ok = first < 0 || append_after_space(vocab, words.items[i], &draft, err);
        if (draft.count == first)
            draft.items[draft.count++] = vocab->specials.unknown;
    }
    ok = ok && finish_draft(vocab, draft, max_pieces, arena, &pieces->ids, err);
    free(draft.items);
    return ok;
}

static const char *text_of(const GecVocab *vocab, int32_t id)
{
    return id >= 0 && id < vocab->size && vocab->texts[id] ? vocab->texts[id] : "";
}

bool gec_vocab_starts_with_space(const GecVocab *vocab, int32_t id)
{
    return *text_of(vocab, id) == ' ';
}

char *gec_vocab_decode(const GecVocab *vocab, GecIds ids, GecArena *arena, GecError *err)
{
    size_t length = 0;
    for (int i = 0; i < ids.count; i++)
        length += strlen(text_of(vocab, ids.items[i]));
    char *text = GEC_NEW(arena, char, length + 1, err), *end = text;
    if (!text)
        return NULL;
    for (int i = 0; i < ids.count; i++)
        end = stpcpy(end, text_of(vocab, ids.items[i]));

    end = text;
    for (const char *cursor = text + (vocab->adds_space && text[0] == ' '); *cursor;) {
        const char *start = cursor;
        int32_t code_point = gec_utf8_next(&cursor);
        if (code_point != '\n' && code_point != '\r' && gec_utf8_is_text(start, cursor - start))
            end = (char *)memmove(end, start, cursor - start) + (cursor - start);
    }
    *end = '\0';
    return text;
}

void gec_vocab_hash(const GecVocab *vocab, GecHasher *hasher)
{
    size_t size_bytes;
    const void *bytes = gec_vocab_bytes(vocab, &size_bytes);
    const size_t numbers[] = {size_bytes, gec_vocab_size(vocab), gec_vocab_normalizing(vocab)};
    gec_hasher_add_text(hasher, gec_vocab_kind_name(vocab));
    gec_hasher_add(hasher, numbers, sizeof numbers);
    gec_hasher_add(hasher, bytes, size_bytes);
}
