// What the kinds of vocabulary share.
#pragma once

#include <jansson.h>

#include "data/vocab/vocab.h"

// In the kinds that are learnt here, the ids after the special ones spell single bytes.
enum { GEC_N_FIXED_PIECES = GEC_N_SPECIAL_IDS + 256 };

struct GecVocab {
    GecArena *arena;
    GecVocabKind kind;
    const char *bytes;
    size_t size_bytes;
    json_t *definition; // the bytes, parsed; only a list of pieces keeps it
    uint8_t *known;     // a bit for each code point

    int normalizing;
    bool (*open)(GecVocab *vocab, GecError *err);

    // Opening a kind fills the rest.
    GecSpecialIds specials; // those of data/example.h, unless it sets others
    int size;
    const char **texts; // what each id decodes to; NULL for nothing
    bool has_start;
    bool adds_space; // before the first word
    void *rules;
    void (*free_rules)(void *rules); // or NULL
    // Appends at most one piece more than the text has bytes.
    bool (*encode)(const GecVocab *vocab, const char *text, GecIds *ids, GecError *err);
};

// Copies the bytes, and opens them with `open`.
GecVocab *gec_vocab_open(const void *bytes, size_t size_bytes, int normalizing,
                         bool (*open)(GecVocab *, GecError *), GecError *err);

bool gec_sentencepiece_open(GecVocab *vocab, GecError *err);
bool gec_is_unigram_model(const GecVocab *vocab); // rather than BPE, by its bytes
bool gec_unigram_open(GecVocab *vocab, GecError *err);
bool gec_byte_bpe_open(GecVocab *vocab, GecError *err);
bool gec_piece_list_open(GecVocab *vocab, GecError *err);

// T5's, from the [text, score] pairs of tokenizer.json.
GecVocab *gec_unigram_of_pieces(const json_t *pieces, const char *character_map, size_t map_bytes,
                                GecError *err);

// SentencePiece's own spelling of a piece.
const char *gec_sentencepiece_name(const GecVocab *vocab, int32_t id);

// Takes the definition's reference, and adds the kind to it.
GecVocab *gec_vocab_define(GecVocabKind kind, json_t *definition, GecError *err);

// A JSON object serves as a map from text to id. Finding gives -1 for a piece that is not there.
bool gec_piece_map_add(json_t *map, const char *piece, json_int_t id, GecError *err);
int32_t gec_piece_map_find(const json_t *map, const char *piece, size_t length);
