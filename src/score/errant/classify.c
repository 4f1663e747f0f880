// Each function gives a type without its prefix, or NULL to leave the edit to later rules.
#include "score/errant/classify.h"

#include <math.h>
#include <string.h>

#include "score/errant/stem.h"

// The types' own parts of speech, which come from the Penn tag. Numbers and the rare ones name no type.
// clang-format off
typedef enum { RARE, NUM, ADJ, ADV, CONJ, DET, NOUN, PART, PREP, PRON, PUNCT, VERB, N_POS } Pos;

static const Pos pos_by_tag[] = {
    [TAG_CD] = NUM, [TAG_NN] = NOUN, [TAG_NNS] = NOUN, [TAG_VB] = VERB, [TAG_VBD] = VERB, [TAG_VBG] = VERB,
    [TAG_VBN] = VERB, [TAG_VBZ] = VERB, [TAG_MD] = VERB, [TAG_JJ] = ADJ, [TAG_RB] = ADV, [TAG_DT] = DET,
    [TAG_PRP] = PRON, [TAG_IN] = PREP, [TAG_CC] = CONJ, [TAG_POS] = PART, [TAG_RP] = PART, [TAG_TO] = PART,
    [TAG_PUNCT] = PUNCT,
};
static const char *const type_by_pos[N_POS] = {
    [ADJ] = "ADJ", [ADV] = "ADV", [CONJ] = "CONJ", [DET] = "DET", [NOUN] = "NOUN", [PART] = "PART",
    [PREP] = "PREP", [PRON] = "PRON", [PUNCT] = "PUNCT", [VERB] = "VERB",
};
static const char *const type_by_dep[DEP_ARGUMENT + 1] = {
    [DEP_ACOMP] = "ADJ", [DEP_AMOD] = "ADJ", [DEP_ADVMOD] = "ADV", [DEP_DET] = "DET", [DEP_PREP] = "PREP",
    [DEP_PRT] = "PART", [DEP_PUNCT] = "PUNCT",
};
// clang-format on

typedef struct {
    const GecErrantPair *pair;
    GecErrantTokens source, corrected;
    unsigned tags, pos, deps; // the sets over both sides
} Edit;

// An edit of one token into another.
typedef struct {
    const Edit *edit;
    const GecErrantToken *from, *to;
    double similarity;
    bool is_misspelt, same_stem;
} Swap;

static Pos pos_of(const GecErrantToken *token)
{
    return pos_by_tag[token->tag];
}

static const GecErrantToken *last(GecErrantTokens tokens)
{
    return &tokens.items[tokens.count - 1];
}

static bool is(const GecErrantToken *token, const char *word)
{
    return strcmp(token->low, word) == 0;
}

static bool is_clitic(const GecErrantToken *token)
{
    return gec_word_among(token->low, "'d 'll 'm n't 're 's 've");
}

static bool turns(const Swap *swap, const char *from, const char *to)
{
    return is(swap->from, from) && is(swap->to, to);
}

static bool exchanges(const Swap *swap, const char *one, const char *other)
{
    return turns(swap, one, other) || turns(swap, other, one);
}

// The type named by the only member of a set.
static const char *sole_type(unsigned set, const char *const *types)
{
    return set & (set - 1) ? NULL : types[__builtin_ctz(set)];
}

static const char *type_by_labels(const Edit *edit)
{
    if (edit->deps == BIT(DEP_AUX))
        return "VERB:TENSE";
    const char *type = sole_type(edit->pos, type_by_pos);
    return type ? type : sole_type(edit->deps, type_by_dep);
}

static const char *one_sided_type(const Edit *edit, GecErrantTokens tokens)
{
    const GecErrantToken *token = tokens.items;
    if (tokens.count == 1) {
        if (token->tag == TAG_POS)
            return "NOUN:POSS";
        if (is_clitic(token))
            return "CONTR";
        if (is(token, "to") && token->upos == UPOS_PART && token->dep != DEP_PREP)
            return "VERB:FORM";
    }
    const char *type = type_by_labels(edit);
    return type ? type : edit->pos == (BIT(PART) | BIT(VERB)) ? "VERB" : "OTHER";
}

static const char *special_word_type(const Swap *swap)
{
    if (swap->edit->tags & BIT(TAG_POS))
        return "NOUN:POSS";
    if ((is_clitic(swap->from) || is_clitic(swap->to)) && pos_of(swap->from) == pos_of(swap->to))
        return "CONTR";
    if (exchanges(swap, "ca", "can") || exchanges(swap, "sha", "shall") || exchanges(swap, "wo", "will"))
        return "CONTR";
    if (gec_word_among(swap->from->low, "ca sha wo") || gec_word_among(swap->to->low, "ca sha wo"))
        return "VERB:TENSE";
    return exchanges(swap, "was", "were") ? "VERB:SVA" : NULL;
}

static const char *misspelling_type(const Swap *swap)
{
    if (!swap->is_misspelt)
        return NULL;
    unsigned pos = swap->edit->pos;
    if (swap->from->lemma_id == swap->to->lemma_id)
        return pos == BIT(NOUN) ? "NOUN:INFL" : pos == BIT(VERB) ? "VERB:INFL" : "MORPH";
    bool is_short = swap->from->length <= 4 && swap->to->length <= 4;
    if (swap->similarity > 0.55 ||
        (is_short && (swap->similarity == 0.5 || round(1000 * swap->similarity) == 333)))
        return "SPELL";
    const char *type = type_by_pos[pos_of(swap->to)];
    return type ? type : "OTHER";
}

static const GecErrantToken *first_auxiliary(GecErrantTokens sentence, size_t head)
{
    for (size_t i = 0; i < sentence.count; i++)
        if (i != head && sentence.items[i].head == head && sentence.items[i].dep == DEP_AUX)
            return &sentence.items[i];
    return NULL;
}

static bool follows_auxiliary(GecErrantTokens sentence, const GecErrantToken *verb, bool as_auxiliary)
{
    const GecErrantToken *first =
        first_auxiliary(sentence, as_auxiliary ? verb->head : (size_t)(verb - sentence.items));
    return first && (!as_auxiliary || first->text_id != verb->text_id);
}

static const char *verb_form_type(unsigned tags)
{
    if (tags & (BIT(TAG_VBG) | BIT(TAG_VBN)))
        return "VERB:FORM";
    return tags & BIT(TAG_VBD) ? "VERB:TENSE" : tags & BIT(TAG_VBZ) ? "VERB:SVA" : NULL;
}

static const char *verb_inflection_type(const Swap *swap)
{
    const Edit *edit = swap->edit;
    bool are_auxiliaries = edit->deps == BIT(DEP_AUX);
    if (follows_auxiliary(edit->pair->source, swap->from, are_auxiliaries) &&
        follows_auxiliary(edit->pair->corrected, swap->to, are_auxiliaries))
        return "VERB:FORM";
    const char *type = verb_form_type(edit->tags);
    return type ? type : are_auxiliaries ? "VERB:TENSE" : NULL;
}

static const char *morphology_type(const Swap *swap)
{
    const Edit *edit = swap->edit;
    if (edit->pos & ~(BIT(ADJ) | BIT(ADV) | BIT(NOUN) | BIT(VERB)))
        return NULL;
    if (swap->from->lemma_id != swap->to->lemma_id)
        return swap->same_stem ? "MORPH" : NULL;

    if (edit->pos == BIT(NOUN))
        return "NOUN:NUM";
    const char *type = edit->pos == BIT(VERB) ? verb_inflection_type(swap) : NULL;
    if (type)
        return type;
    if (edit->pos == BIT(ADJ) || !(edit->deps & ~(BIT(DEP_ACOMP) | BIT(DEP_AMOD))))
        return "ADJ:FORM";
    if (pos_of(swap->from) == ADJ && swap->to->tag == TAG_NNS)
        return "NOUN:NUM";
    type = verb_form_type(BIT(swap->to->tag));
    return type ? type : "MORPH";
}

static const char *word_class_type(const Swap *swap)
{
    const Edit *edit = swap->edit;
    const char *type = type_by_labels(edit);
    if (type)
        return type;
    if (edit->pos == (BIT(PART) | BIT(PREP)) || edit->deps == (BIT(DEP_PRT) | BIT(DEP_PREP)))
        return "PART";
    if (edit->pos == (BIT(DET) | BIT(PRON)) && swap->to->dep == DEP_ARGUMENT)
        return "PRON";
    if ((edit->pos == (BIT(DET) | BIT(PRON)) && swap->to->dep == DEP_POSS) ||
        edit->pos == (BIT(NUM) | BIT(DET)) || exchanges(swap, "other", "another"))
        return "DET";
    if (turns(swap, "your", "yours"))
        return "PRON";
    return exchanges(swap, "no", "not") || !swap->from->is_alphabetic || !swap->to->is_alphabetic ? "OTHER"
                                                                                                  : NULL;
}

static const char *long_lookalike_type(const Swap *swap)
{
    const char *from = swap->from->text, *to = swap->to->text;
    if (turns(swap, "therefor", "therefore") || exchanges(swap, "though", "thought"))
        return "SPELL";
    if (strncmp(from, to, GEC_MIN(strlen(from), strlen(to))) == 0 && swap->similarity >= 0.66)
        return "MORPH";
    return swap->similarity > 0.8 ? "SPELL" : swap->similarity < 0.55 ? type_by_pos[pos_of(swap->to)] : NULL;
}

// Real words of different classes: how alike they must be to count as a misspelling depends on length.
static const char *lookalike_type(const Swap *swap)
{
    if (turns(swap, "the", "that") || turns(swap, "all", "everything") || exchanges(swap, "that", "what"))
        return "PRON";
    const char *new_class = type_by_pos[pos_of(swap->to)];
    if (new_class && (exchanges(swap, "good", "well") || exchanges(swap, "after", "later")))
        return new_class;

    size_t from = swap->from->length, to = swap->to->length;
    double similarity = swap->similarity;
    if (to > 5)
        return from > 5                                       ? long_lookalike_type(swap)
               : from == 5 || (from == 4 && similarity > 0.5) ? new_class
                                                              : NULL;
    bool is_slip = (from == 1 && to == 2 && similarity == 0.5) ||
                   ((from == 2 || from == 3) && to >= 2 && to <= from + 1 && similarity >= 0.5) ||
                   (from == 4 && to == 3 && similarity > 0.5) ||
                   (from == 4 && to == 4 && similarity >= 0.5) ||
                   (from + to == 9 && from >= 4 && to >= 4 && similarity == 0.8) ||
                   (from == 5 && to == 5 && similarity >= 0.6);
    return is_slip ? "SPELL" : NULL;
}

static bool find_swap_type(const GecLexicon *lexicon, const Edit *edit, GecArena *arena, const char **type,
                           GecError *err)
{
    const GecErrantToken *from = edit->source.items, *to = edit->corrected.items;
    const char *from_stem = gec_lancaster_stem(from->low, arena, err);
    const char *to_stem = gec_lancaster_stem(to->low, arena, err);
    if (!from_stem || !to_stem)
        return false;
    Swap swap = {
        .edit = edit,
        .from = from,
        .to = to,
        .similarity = gec_spelling_similarity(from, to, edit->pair->row),
        .is_misspelt = from->is_alphabetic && !gec_lexicon_has_spelling(lexicon, from->text) &&
                       !gec_lexicon_has_spelling(lexicon, from->low),
        .same_stem = strcmp(from_stem, to_stem) == 0,
    };
    static const char *(*const rules[])(const Swap *) = {special_word_type, misspelling_type, morphology_type,
                                                         word_class_type, lookalike_type};
    for (size_t i = 0; i < GEC_COUNT(rules) && !*type; i++)
        *type = rules[i](&swap);
    return true;
}

static bool is_noun_and_particle(GecErrantTokens tokens)
{
    return tokens.count == 2 && pos_of(&tokens.items[0]) == NOUN && pos_of(&tokens.items[1]) == PART;
}

static const char *phrase_type(const Edit *edit)
{
    GecErrantTokens source = edit->source, corrected = edit->corrected;
    bool same_last_lemma = last(source)->lemma_id == last(corrected)->lemma_id;
    if (edit->pos == BIT(VERB) && same_last_lemma)
        return "VERB:TENSE";
    const char *type = type_by_labels(edit);
    if (type)
        return type;
    if (edit->pos == (BIT(PART) | BIT(VERB)))
        return same_last_lemma ? "VERB:FORM" : "VERB";
    if ((is_noun_and_particle(source) || is_noun_and_particle(corrected)) &&
        source.items->lemma_id == corrected.items->lemma_id)
        return "NOUN:POSS";
    bool compares =
        gec_word_among(source.items->low, "more most") || gec_word_among(corrected.items->low, "more most");
    return compares && same_last_lemma && source.count <= 2 && corrected.count <= 2 ? "ADJ:FORM" : "OTHER";
}

// Whether the sides differ only in case and spaces.
static bool same_letters(GecErrantTokens a, GecErrantTokens b)
{
    const char *in_a = "", *in_b = "";
    for (size_t i = 0, j = 0;; in_a++, in_b++) {
        while (!*in_a && i < a.count)
            in_a = a.items[i++].low;
        while (!*in_b && j < b.count)
            in_b = b.items[j++].low;
        if (*in_a != *in_b || !*in_a)
            return *in_a == *in_b;
    }
}

static uint64_t bag_of_words(GecErrantTokens tokens)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < tokens.count; i++)
        sum += tokens.items[i].low_id;
    return sum;
}

static bool same_texts(GecErrantTokens a, GecErrantTokens b)
{
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++)
        same = a.items[i].text_id == b.items[i].text_id;
    return same;
}

static void add_labels(Edit *edit, GecErrantTokens tokens)
{
    for (const GecErrantToken *token = tokens.items; token < tokens.items + tokens.count; token++) {
        edit->tags |= BIT(token->tag);
        edit->pos |= BIT(pos_of(token));
        edit->deps |= BIT(token->dep);
    }
}

bool gec_errant_classify(const GecLexicon *lexicon, const GecErrantPair *pair, GecTypedEdit *typed,
                         GecArena *arena, GecError *err)
{
    GecErrantTokens source = {pair->source.items + typed->start, typed->end - typed->start};
    GecErrantTokens corrected = {pair->corrected.items + typed->corrected_start,
                                 typed->corrected_end - typed->corrected_start};
    // In "Cat" → "The cat", the change of case only follows from the real edit.
    while (source.count && corrected.count && source.count + corrected.count > 2 &&
           last(source)->low_id == last(corrected)->low_id && !same_texts(source, corrected)) {
        source.count--;
        corrected.count--;
    }
    if (same_texts(source, corrected)) {
        typed->type = "UNK";
        return true;
    }

    Edit edit = {.pair = pair, .source = source, .corrected = corrected};
    add_labels(&edit, source);
    add_labels(&edit, corrected);
    const char *type = NULL;
    if (!source.count || !corrected.count)
        type = one_sided_type(&edit, source.count ? source : corrected);
    else if (same_letters(source, corrected))
        type = "ORTH";
    else if (bag_of_words(source) == bag_of_words(corrected))
        type = "WO";
    else if (source.count + corrected.count == 2 && !find_swap_type(lexicon, &edit, arena, &type, err))
        return false;

    char prefix = !source.count ? 'M' : !corrected.count ? 'U' : 'R';
    typed->type = gec_arena_printf(arena, err, "%c:%s", prefix, type ? type : phrase_type(&edit));
    return typed->type;
}
