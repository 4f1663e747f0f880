#include "score/errant/token.h"

#include <string.h>
#include <unicode/uchar.h>

#include "base/edit_distance.h"
#include "base/random.h"

uint64_t gec_word_id(const char *text, size_t length)
{
    uint64_t id = length, chunk = 0;
    for (size_t i = 0; i < length; i++) {
        chunk = chunk << 8 | (uint8_t)text[i];
        if (i % 8 == 7) {
            id = gec_random_key(id, chunk);
            chunk = 0;
        }
    }
    return gec_random_key(id, chunk);
}

bool gec_word_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

static bool describe(GecErrantToken *token, const char *text, GecArena *arena, GecError *err)
{
    // Lower-casing may turn a character of two bytes into one of three.
    size_t n_bytes = strlen(text), n_low_bytes = 0, length = 0;
    int32_t *characters = GEC_NEW(arena, int32_t, 2 * n_bytes + n_bytes / 2 + 1, err);
    if (!characters)
        return false;
    int32_t *low_characters = characters + n_bytes;
    char *low = (char *)(low_characters + n_bytes);

    unsigned categories = 0;
    for (const char *cursor = text; *cursor; length++) {
        characters[length] = gec_utf8_next(&cursor);
        uint32_t category = U_GET_GC_MASK(characters[length]);
        categories |= category;
        low_characters[length] =
            category == U_GC_LL_MASK ? characters[length] : u_tolower(characters[length]);
        n_low_bytes += gec_utf8_put(low_characters[length], low + n_low_bytes);
    }

    *token = (GecErrantToken){
        .text = text,
        .low = low,
        .characters = characters,
        .low_characters = low_characters,
        .length = length,
        .text_id = gec_word_id(text, n_bytes),
        .low_id = gec_word_id(low, n_low_bytes),
        .is_alphabetic = length && !(categories & ~U_GC_L_MASK),
        .is_capitalised = u_isupper(characters[0]),
    };
    token->lemma_id = token->low_id;
    if (categories & U_GC_L_MASK) {
        token->tag = TAG_NN;
        token->upos = UPOS_NOUN;
    } else if (categories & U_GC_N_MASK) {
        token->tag = TAG_CD;
        token->upos = UPOS_NUM;
    } else {
        token->tag = TAG_PUNCT;
        token->upos = UPOS_PUNCT;
        token->dep = DEP_PUNCT;
    }
    return true;
}

bool gec_errant_tokens(GecWords words, GecArena *arena, GecErrantTokens *tokens, GecError *err)
{
    *tokens = (GecErrantTokens){GEC_NEW(arena, GecErrantToken, words.count, err), words.count};
    if (!tokens->items)
        return false;
    for (size_t i = 0; i < words.count; i++) {
        if (!describe(&tokens->items[i], words.items[i], arena, err))
            return false;
        tokens->items[i].head = i;
    }
    return true;
}

// clang-format off
static const char *const tag_labels[] = {
    [TAG_CD] = "CD", [TAG_NN] = "NN NNP NNPS", [TAG_NNS] = "NNS", [TAG_VB] = "VB VBP BES HVS",
    [TAG_VBD] = "VBD", [TAG_VBG] = "VBG", [TAG_VBN] = "VBN", [TAG_VBZ] = "VBZ", [TAG_MD] = "MD",
    [TAG_JJ] = "JJ JJR JJS AFX", [TAG_RB] = "RB RBR RBS WRB", [TAG_DT] = "DT PDT WDT PRP$ WP$",
    [TAG_PRP] = "PRP WP EX", [TAG_IN] = "IN", [TAG_CC] = "CC", [TAG_POS] = "POS", [TAG_RP] = "RP",
    [TAG_TO] = "TO", [TAG_PUNCT] = ". , : '' \"\" `` HYPH -LRB- -RRB-",
};
static const char *const upos_labels[] = {
    [UPOS_ADJ] = "ADJ", [UPOS_ADP] = "ADP", [UPOS_ADV] = "ADV", [UPOS_AUX] = "AUX", [UPOS_CCONJ] = "CCONJ",
    [UPOS_DET] = "DET", [UPOS_INTJ] = "INTJ", [UPOS_NOUN] = "NOUN", [UPOS_NUM] = "NUM", [UPOS_PART] = "PART",
    [UPOS_PRON] = "PRON", [UPOS_PROPN] = "PROPN", [UPOS_PUNCT] = "PUNCT", [UPOS_SCONJ] = "SCONJ",
    [UPOS_SPACE] = "SPACE", [UPOS_SYM] = "SYM", [UPOS_VERB] = "VERB",
};
static const char *const dep_labels[] = {
    [DEP_AUX] = "aux auxpass", [DEP_ACOMP] = "acomp", [DEP_AMOD] = "amod", [DEP_ADVMOD] = "advmod",
    [DEP_DET] = "det", [DEP_PREP] = "prep", [DEP_PRT] = "prt", [DEP_PUNCT] = "punct", [DEP_POSS] = "poss",
    [DEP_ARGUMENT] = "nsubj nsubjpass dobj pobj",
};
// clang-format on

// Each kind of label keeps 0 for all that it does not list.
static int label_value(const char *label, const char *const *labels, size_t n_values)
{
    size_t value = n_values - 1;
    while (value && !gec_word_among(label, labels[value]))
        value--;
    return (int)value;
}

bool gec_errant_tokens_parsed(GecParse parse, GecArena *arena, GecErrantTokens *tokens, GecError *err)
{
    *tokens = (GecErrantTokens){GEC_NEW(arena, GecErrantToken, parse.count, err), parse.count};
    if (!tokens->items)
        return false;
    for (size_t i = 0; i < parse.count; i++) {
        const GecParsedToken *given = &parse.items[i];
        GecErrantToken *token = &tokens->items[i];
        if (given->head >= parse.count)
            return gec_fail(err, "the head of \"%s\" is token %zu, but the sentence has only %zu",
                            given->text, given->head, parse.count);
        if (!describe(token, given->text, arena, err))
            return false;
        token->lemma_id = gec_word_id(given->lemma, strlen(given->lemma));
        token->tag = label_value(given->tag, tag_labels, GEC_COUNT(tag_labels));
        token->upos = label_value(given->upos, upos_labels, GEC_COUNT(upos_labels));
        token->dep = label_value(given->dep, dep_labels, GEC_COUNT(dep_labels));
        token->head = given->head;
    }
    return true;
}

double gec_indel_distance(const GecErrantToken *a, const GecErrantToken *b, uint32_t *row)
{
    double distance = gec_edit_distance(a->characters, a->length, b->characters, b->length, 2, row);
    return distance / (a->length + b->length);
}

double gec_spelling_similarity(const GecErrantToken *a, const GecErrantToken *b, uint32_t *row)
{
    double distance = gec_edit_distance(a->low_characters, a->length, b->low_characters, b->length, 1, row);
    return 1 - distance / GEC_MAX(a->length, b->length);
}
