#include "data/vocab/kinds.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/utf8.h"

enum { N_CODE_POINTS = 0x110000, MAX_JSON_BYTES = 4 * GEC_MAX_JSON_BYTES };

static const char *const KIND_NAMES[] = {"sentencepiece", "byte_bpe", "wordpiece", "characters"};

bool gec_piece_map_add(json_t *map, const char *piece, json_int_t id, GecError *err)
{
    return json_object_set_new_nocheck(map, piece, json_integer(id)) == 0 || gec_fail(err, "out of memory");
}

int32_t gec_piece_map_find(const json_t *map, const char *piece, size_t length)
{
    const json_t *id = json_object_getn(map, piece, length);
    return id ? (int32_t)json_integer_value(id) : -1;
}

static bool open_kind(GecVocab *vocab, GecError *err)
{
    if (vocab->bytes[0] != '{')
        return gec_sentencepiece_open(vocab, err);
    if (vocab->size_bytes > MAX_JSON_BYTES)
        return gec_fail(err, "the vocabulary takes more than %d MiB", MAX_JSON_BYTES >> 20);
    if (!gec_json_parse(vocab->bytes, vocab->size_bytes, 0, &vocab->definition, NULL, err))
        return false;
    const char *name = json_string_value(json_object_get(vocab->definition, "kind"));
    for (vocab->kind = GEC_VOCAB_BYTE_BPE; name && vocab->kind < GEC_COUNT(KIND_NAMES); vocab->kind++)
        if (strcmp(name, KIND_NAMES[vocab->kind]) == 0)
            return vocab->kind == GEC_VOCAB_BYTE_BPE ? gec_byte_bpe_open(vocab, err)
                                                     : gec_piece_list_open(vocab, err);
    return gec_fail(err, "the vocabulary is damaged");
}

static bool note_characters(GecVocab *vocab, GecError *err)
{
    if (!(vocab->known = GEC_NEW(vocab->arena, uint8_t, N_CODE_POINTS / 8, err)))
        return false;
    for (int id = vocab->kind == GEC_VOCAB_BYTE_BPE ? 0 : GEC_N_FIXED_PIECES; id < vocab->size; id++)
        for (const char *cursor = vocab->texts[id]; cursor && *cursor;) {
            int32_t c = gec_utf8_next(&cursor);
            vocab->known[c / 8] |= (c != 0xFFFD) << c % 8;
        }
    return true;
}

GecVocab *gec_vocab_from_bytes(const void *bytes, size_t size_bytes, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    GecVocab *vocab = arena ? GEC_NEW(arena, GecVocab, 1, err) : NULL;
    char *copy = vocab ? GEC_NEW(arena, char, size_bytes + 1, err) : NULL;
    if (!copy) {
        gec_arena_free(arena);
        return NULL;
    }
    *vocab = (GecVocab){.arena = arena, .bytes = memcpy(copy, bytes, size_bytes), .size_bytes = size_bytes};
    if (open_kind(vocab, err) && note_characters(vocab, err))
        return vocab;
    gec_vocab_free(vocab);
    return NULL;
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

int gec_vocab_size(const GecVocab *vocab)
{
    return vocab->size;
}

const char *gec_vocab_kind_name(const GecVocab *vocab)
{
    return KIND_NAMES[vocab->kind];
}

bool gec_vocab_knows(const GecVocab *vocab, int32_t code_point)
{
    return code_point >= 0 && code_point < N_CODE_POINTS &&
           vocab->known[code_point / 8] >> code_point % 8 & 1;
}

bool gec_vocab_encode(const GecVocab *vocab, const char *text, GecArena *arena, GecIds *ids, GecError *err)
{
    GecIds draft = {malloc((strlen(text) + 3) * sizeof *draft.items), 0};
    if (!draft.items)
        return gec_fail(err, "out of memory");
    if (vocab->has_start)
        draft.items[draft.count++] = GEC_ID_START;
    bool ok = vocab->encode(vocab, text, &draft, err) &&
              (ids->items = GEC_NEW(arena, int32_t, draft.count + 1, err));
    if (ok) {
        draft.items[draft.count++] = GEC_ID_END;
        memcpy(ids->items, draft.items, draft.count * sizeof *draft.items);
        ids->count = draft.count;
    }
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

int32_t gec_vocab_mask_id(const GecVocab *vocab)
{
    const json_t *pieces = json_object_get(vocab->definition, "pieces");
    for (int32_t id = vocab->size; vocab->kind == GEC_VOCAB_BYTE_BPE && id-- > 0;) {
        const char *piece = json_string_value(json_array_get(pieces, id));
        if (piece && strcmp(piece, "<mask>") == 0)
            return id;
    }
    return -1;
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
