#include "data/vocab/wordpiece.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/lines.h"
#include "data/vocab/bert_words.h"
#include "data/vocab/kinds.h"

// -1 if there is no such piece.
static int32_t find_piece(const GecVocab *vocab, const char *piece)
{
    ENTRY *entry;
    return hsearch_r((ENTRY){.key = (char *)piece}, FIND, &entry, vocab->rules) ? *(int32_t *)entry->data
                                                                                : -1;
}

static void free_table(void *table)
{
    hdestroy_r(table);
}

static bool index_pieces(GecVocab *vocab, GecError *err)
{
    size_t length = strlen(vocab->bytes);
    while (length && strchr("\r\n", vocab->bytes[length - 1]))
        length--;
    char *rest = gec_arena_strndup(vocab->arena, vocab->bytes, length, err);
    if (!rest)
        return false;
    vocab->size = 1;
    for (size_t i = 0; i < length; i++)
        vocab->size += rest[i] == '\n';

    int32_t *ids = GEC_NEW(vocab->arena, int32_t, vocab->size, err);
    struct hsearch_data *table = GEC_NEW(vocab->arena, struct hsearch_data, 1, err);
    vocab->texts = GEC_NEW(vocab->arena, const char *, vocab->size, err);
    if (!ids || !vocab->texts || !table || !hcreate_r(2 * (size_t)vocab->size, table))
        return gec_fail(err, "out of memory");
    vocab->rules = table;
    vocab->free_rules = free_table;
    for (int32_t id = 0; rest; id++) {
        char *piece = strsep(&rest, "\n");
        piece[strcspn(piece, "\r")] = '\0';
        ENTRY *entry;
        hsearch_r((ENTRY){.key = piece}, ENTER, &entry, table);
        vocab->texts[id] = piece;
        ids[id] = id;
        entry->data = &ids[id]; // of two equal lines the later counts, as with Hugging Face
    }
    return true;
}

static bool find_special(const GecVocab *vocab, const char *piece, int32_t *id, GecError *err)
{
    *id = find_piece(vocab, piece);
    return *id >= 0 || gec_fail(err, "no line holds %s, so this is not a BERT vocabulary", piece);
}

// The longest piece that starts at *at, which moves past it; -1 if there is none.
static int32_t take_longest_piece(const GecVocab *vocab, const GecBertWord *word, size_t *at)
{
    char piece[sizeof "##" + sizeof word->text];
    char *start = stpcpy(piece, *at ? "##" : "");
    for (char *end = stpcpy(start, word->text + *at); end > start; end--) {
        if ((*end & 0xC0) == 0x80) // inside a character
            continue;
        *end = '\0';
        int32_t id = find_piece(vocab, piece);
        if (id >= 0) {
            *at += end - start;
            return id;
        }
    }
    return -1;
}

static int cut_word(const GecVocab *vocab, const GecBertWord *word, int32_t pieces[GEC_MAX_BERT_WORD_CHARS])
{
    int count = 0;
    bool is_known = word->n_chars <= GEC_MAX_BERT_WORD_CHARS;
    for (size_t at = 0; is_known && at < word->length; count++)
        is_known = (pieces[count] = take_longest_piece(vocab, word, &at)) >= 0;
    if (is_known)
        return count;
    pieces[0] = vocab->specials.unknown;
    return 1;
}

static bool encode(const GecVocab *vocab, const char *text, GecIds *ids, GecError *err)
{
    (void)err;
    GecBertWordReader reader = {.cursor = text, .normalizing = vocab->normalizing};
    for (GecBertWord word; gec_bert_word_next(&reader, &word);) {
        int32_t pieces[GEC_MAX_BERT_WORD_CHARS];
        int count = cut_word(vocab, &word, pieces);
        memcpy(ids->items + ids->count, pieces, count * sizeof *pieces);
        ids->count += count;
    }
    return true;
}

static bool open_wordpiece(GecVocab *vocab, GecError *err)
{
    GecSpecialIds *specials = &vocab->specials;
    vocab->kind = GEC_VOCAB_BERT;
    vocab->has_start = true;
    vocab->encode = encode;
    return index_pieces(vocab, err) && find_special(vocab, "[UNK]", &specials->unknown, err) &&
           find_special(vocab, "[CLS]", &specials->start, err) &&
           find_special(vocab, "[SEP]", &specials->end, err) &&
           find_special(vocab, "[MASK]", &specials->mask, err);
}

GecVocab *gec_wordpiece_from_text(const char *text, int normalizing, GecError *err)
{
    return gec_vocab_open(text, strlen(text), normalizing, open_wordpiece, err);
}

GecVocab *gec_wordpiece_from_pieces(const char *const *pieces, size_t count, int normalizing, GecError *err)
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
    GecVocab *vocab = gec_wordpiece_from_text(text, normalizing, err);
    free(text);
    return vocab;
}

GecVocab *gec_wordpiece_read(const char *path, int normalizing, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    GecVocab *vocab = NULL;
    GecLines lines;
    if (arena && gec_lines_read(path, arena, &lines, err)) {
        vocab = gec_wordpiece_from_pieces((const char *const *)lines.items, lines.count, normalizing, err);
        if (!vocab)
            gec_error_prefix(err, "%s", path);
    }
    gec_arena_free(arena);
    return vocab;
}

const char *gec_wordpiece_piece(const GecVocab *vocab, int32_t id)
{
    return vocab->texts[id];
}
