// GPT-2's byte-level BPE, as BART has it. Defined by {pieces, merges, add_prefix_space}.
#include "data/vocab/kinds.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/uchar.h>

#include "base/tally.h"
#include "base/utf8.h"

enum { MAX_CHUNK_BYTES = 512 }; // merging is quadratic, so a longer run of letters is merged in parts
enum { N_SYMBOLS = 256 + 68, NO_MERGE = INT32_MAX };

typedef struct {
    int32_t left, right, rank, merged;
} Merge;

typedef struct {
    int32_t byte_ids[256];
    char symbol_bytes[N_SYMBOLS]; // 0 for a symbol that spells no byte
    Merge *merges;                // sorted by their pair
    size_t n_merges;
} Rules;

static int compare_pairs(const void *first, const void *second)
{
    const Merge *a = first, *b = second;
    return a->left != b->left ? a->left - b->left : a->right - b->right;
}

static Merge find_merge(const Rules *rules, const int32_t pair[2])
{
    const Merge *merge = bsearch(&(Merge){.left = pair[0], .right = pair[1]}, rules->merges, rules->n_merges,
                                 sizeof *merge, compare_pairs);
    return merge ? *merge : (Merge){.rank = NO_MERGE};
}

// Returns how many pieces are left.
static int merge_pieces(const Rules *rules, int32_t *pieces, int count)
{
    Merge pairs[MAX_CHUNK_BYTES]; // of each piece and the next
    for (int i = 0; i + 1 < count; i++)
        pairs[i] = find_merge(rules, pieces + i);
    while (count > 1) {
        int best = 0;
        for (int i = 1; i + 1 < count; i++)
            best = pairs[i].rank < pairs[best].rank ? i : best;
        if (pairs[best].rank == NO_MERGE)
            break;
        pieces[best] = pairs[best].merged;
        count--;
        for (int i = best + 1; i < count; i++)
            pieces[i] = pieces[i + 1];
        for (int i = best + 1; i + 1 < count; i++)
            pairs[i] = pairs[i + 1];
        for (int i = GEC_MAX(best - 1, 0); i <= best && i + 1 < count; i++)
            pairs[i] = find_merge(rules, pieces + i);
    }
    return count;
}

typedef enum { END, SPACE, LETTER, NUMBER, OTHER } Class;

// Moves past the character.
static Class next_class(const char **cursor)
{
    int32_t c = gec_utf8_next(cursor);
    uint32_t category = U_GET_GC_MASK(c);
    if (category & U_GC_L_MASK)
        return LETTER;
    if (category & U_GC_N_MASK)
        return NUMBER;
    if (gec_is_space(c) && (c < 0x1C || c > 0x1F)) // those four are white space to Python alone
        return SPACE;
    return c ? OTHER : END;
}

static const char *chunk_end(const char *text)
{
    static const char *const CLITICS[] = {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"};
    for (size_t i = 0; i < GEC_COUNT(CLITICS); i++)
        if (strncmp(text, CLITICS[i], strlen(CLITICS[i])) == 0)
            return text + strlen(CLITICS[i]);
    const char *cursor = text + (*text == ' ');
    Class class = next_class(&cursor), following;
    if (class <= SPACE) {
        cursor = text;
        class = next_class(&cursor);
    }
    const char *last = text, *end = cursor;
    for (; (following = next_class(&cursor)) == class; end = cursor)
        last = end;
    // A run of white space leaves its last character to the text that follows.
    return class == SPACE && following != END && last > text ? last : end;
}

static bool encode(const GecVocab *vocab, const char *text, GecIds *ids, GecError *err)
{
    const Rules *rules = vocab->rules;
    char *spaced = NULL;
    if (vocab->adds_space && *text && *text != ' ') {
        if (!(spaced = malloc(strlen(text) + 2)))
            return gec_fail(err, "out of memory");
        stpcpy(stpcpy(spaced, " "), text);
        text = spaced;
    }
    for (const char *end = text; *text;) {
        end = text == end ? chunk_end(text) : end;
        int32_t *pieces = ids->items + ids->count;
        int count = (int)GEC_MIN(end - text, MAX_CHUNK_BYTES);
        for (int i = 0; i < count; i++)
            pieces[i] = rules->byte_ids[(uint8_t)*text++];
        ids->count += merge_pieces(rules, pieces, count);
    }
    free(spaced);
    return true;
}

// In `ids`, a piece's count is its id. -1 for a piece that is not there.
static int32_t find_piece(const GecTally *ids, const char *piece)
{
    const GecTallied *entry = gec_tally_find(ids, piece);
    return entry ? (int32_t)entry->count : -1;
}

// Pieces spell each byte as a printable symbol: itself if it is one, and otherwise the next from 256.
static bool read_bytes(GecVocab *vocab, const GecTally *ids, GecError *err)
{
    Rules *rules = vocab->rules;
    for (int byte = 0, next_symbol = 256; byte < 256; byte++) {
        bool is_printable = (byte > 32 && byte < 127) || (byte > 160 && byte != 173);
        char symbol[5] = {0};
        int code_point = is_printable ? byte : next_symbol++;
        rules->symbol_bytes[code_point] = (char)byte;
        gec_utf8_put(code_point, symbol);
        int32_t id = rules->byte_ids[byte] = find_piece(ids, symbol);
        if (id < GEC_N_SPECIAL_IDS)
            return gec_fail(err, "it has no piece for the byte 0x%02X, so it is not a byte-level BPE", byte);
        if (!(vocab->texts[id] = gec_arena_printf(vocab->arena, err, "%c", byte)))
            return false;
    }
    return true;
}

static bool read_merge(const GecTally *ids, const char *pair, Merge *merge, GecArena *scratch, GecError *err)
{
    const char *space = pair ? strchr(pair, ' ') : NULL;
    if (!space)
        return gec_fail(err, "it is not two pieces with a space between");
    char *piece = gec_arena_strndup(scratch, pair, strlen(pair), err);
    if (!piece)
        return false;
    piece[space - pair] = '\0';
    merge->left = find_piece(ids, piece);
    merge->right = find_piece(ids, space + 1);
    stpcpy(piece + (space - pair), space + 1);
    merge->merged = find_piece(ids, piece);
    return GEC_MIN(GEC_MIN(merge->left, merge->right), merge->merged) >= GEC_N_SPECIAL_IDS ||
           gec_fail(err, "it names a piece that the vocabulary lacks");
}

// Only a piece that merging makes has a text, so that the likes of <mask> never reach an output.
static bool spell(GecVocab *vocab, const char *piece, int32_t id, GecError *err)
{
    const Rules *rules = vocab->rules;
    char *text = GEC_NEW(vocab->arena, char, strlen(piece) + 1, err), *end = text;
    while (text && *piece) {
        int32_t symbol = gec_utf8_next(&piece);
        if (symbol < N_SYMBOLS && rules->symbol_bytes[symbol])
            *end++ = rules->symbol_bytes[symbol];
    }
    vocab->texts[id] = text;
    return text;
}

static bool read_rules(GecVocab *vocab, GecArena *scratch, GecError *err)
{
    static const char *const SPECIALS[] = {"<s>", "<pad>", "</s>", "<unk>"};
    const json_t *pieces = json_object_get(vocab->definition, "pieces");
    const json_t *merges = json_object_get(vocab->definition, "merges");
    Rules *rules = vocab->rules;
    vocab->size = (int)json_array_size(pieces);
    rules->n_merges = json_array_size(merges);
    if (!(vocab->texts = GEC_NEW(vocab->arena, const char *, vocab->size, err)) ||
        !(rules->merges = GEC_NEW(vocab->arena, Merge, rules->n_merges, err)))
        return false;
    GecTally ids = {0};
    for (int id = 0; id < vocab->size; id++) {
        const char *piece = json_string_value(json_array_get(pieces, id)); // null for a spare row
        if (!piece)
            continue;
        GecTallied *entry = gec_tally_enter(&ids, piece, scratch, err);
        if (!entry)
            return false;
        entry->count = id;
    }
    vocab->specials.mask = find_piece(&ids, "<mask>");
    for (int id = 0; id < GEC_N_SPECIAL_IDS; id++)
        if (find_piece(&ids, SPECIALS[id]) != id)
            return gec_fail(err, "its piece %d is not %s, as in BART's vocabulary", id, SPECIALS[id]);
    if (!read_bytes(vocab, &ids, err))
        return false;
    for (size_t rank = 0; rank < rules->n_merges; rank++) {
        Merge *merge = &rules->merges[rank];
        merge->rank = (int32_t)rank;
        if (!read_merge(&ids, json_string_value(json_array_get(merges, rank)), merge, scratch, err) ||
            !spell(vocab, json_string_value(json_array_get(pieces, merge->merged)), merge->merged, err))
            return gec_fail_within(err, "merge %zu", rank + 1);
    }
    qsort(rules->merges, rules->n_merges, sizeof *rules->merges, compare_pairs);
    return true;
}

bool gec_byte_bpe_open(GecVocab *vocab, GecError *err)
{
    vocab->has_start = true;
    vocab->adds_space = json_is_true(json_object_get(vocab->definition, "add_prefix_space"));
    vocab->encode = encode;
    GecArena *scratch = gec_arena_new(err);
    bool ok =
        scratch && (vocab->rules = GEC_NEW(vocab->arena, Rules, 1, err)) && read_rules(vocab, scratch, err);
    gec_arena_free(scratch);
    json_decref(vocab->definition); // it takes ten times the memory of its text
    vocab->definition = NULL;
    return ok;
}
