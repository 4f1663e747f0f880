#include "score/errant/tagger.h"

#include <string.h>

// How far to look for the word that a token goes with. Bounded, so that a looping line takes linear time.
enum { REACH = 5 };

enum {
    NOUNS = BIT(TAG_NN) | BIT(TAG_NNS),
    NOMINALS = NOUNS | BIT(TAG_JJ) | BIT(TAG_CD),
    FINITE_VERBS = BIT(TAG_VB) | BIT(TAG_VBZ) | BIT(TAG_VBD) | BIT(TAG_MD),
    VERBS = FINITE_VERBS | BIT(TAG_VBG) | BIT(TAG_VBN),
};

typedef struct {
    const GecFunctionWord *function_word;
    GecReading readings[N_WORD_CLASSES]; // of any other word
    bool is_unknown;
} Choices;

typedef struct {
    GecErrantTokens tokens;
    Choices *choices;
} Sentence;

// Positions outside the sentence, on either side, read as punctuation.
static const GecErrantToken *token_at(const Sentence *sentence, size_t i)
{
    static const GecErrantToken edge = {.text = ".", .low = ".", .tag = TAG_PUNCT, .upos = UPOS_PUNCT};
    return i < sentence->tokens.count ? &sentence->tokens.items[i] : &edge;
}

static bool has_tag(const GecErrantToken *token, unsigned tags)
{
    return BIT(token->tag) & tags;
}

static bool has_lemma(const GecErrantToken *token, const char *lemma)
{
    return token->lemma_id == gec_word_id(lemma, strlen(lemma));
}

// The nearest position in that direction (1 or -1) whose tag is not among `skipped`.
static size_t seek(const Sentence *sentence, size_t i, int direction, unsigned skipped)
{
    i += direction;
    for (int n_skipped = 0; n_skipped < REACH && has_tag(token_at(sentence, i), skipped); n_skipped++)
        i += direction;
    return i;
}

static const GecErrantToken *before_adverbs(const Sentence *sentence, size_t i)
{
    return token_at(sentence, seek(sentence, i, -1, BIT(TAG_RB)));
}

static void set_labels(GecErrantToken *token, GecTag tag, GecUpos upos, GecDep dep)
{
    token->tag = tag;
    token->upos = upos;
    token->dep = dep;
}

// Most unknown words are misspelt ones, whose endings still tell their class.
static void guess_reading(const GecErrantToken *token, GecReading *readings)
{
    static const struct {
        const char *ending;
        GecWordClass class;
        GecTag tag;
        size_t n_inflection_bytes;
    } endings[] = {
        {"ing", CLASS_VERB, TAG_VBG, 3},     {"ed", CLASS_VERB, TAG_VBD, 2},
        {"ly", CLASS_ADVERB, TAG_RB, 0},     {"ous", CLASS_ADJECTIVE, TAG_JJ, 0},
        {"ful", CLASS_ADJECTIVE, TAG_JJ, 0}, {"full", CLASS_ADJECTIVE, TAG_JJ, 0},
        {"ble", CLASS_ADJECTIVE, TAG_JJ, 0}, {"ive", CLASS_ADJECTIVE, TAG_JJ, 0},
        {"al", CLASS_ADJECTIVE, TAG_JJ, 0},  {"ic", CLASS_ADJECTIVE, TAG_JJ, 0},
        {"ss", CLASS_NOUN, TAG_NN, 0},       {"s", CLASS_NOUN, TAG_NNS, 1},
    };
    size_t length = strlen(token->low);
    for (size_t i = 0; i < GEC_COUNT(endings); i++) {
        size_t n_ending = strlen(endings[i].ending);
        if (length > n_ending && strcmp(token->low + length - n_ending, endings[i].ending) == 0) {
            uint64_t lemma_id = gec_word_id(token->low, length - endings[i].n_inflection_bytes);
            readings[endings[i].class] = (GecReading){1, lemma_id, endings[i].tag};
            return;
        }
    }
    readings[CLASS_NOUN] = (GecReading){1, token->low_id, TAG_NN};
    readings[CLASS_VERB] = (GecReading){0.2, token->low_id, TAG_VB};
    readings[CLASS_ADJECTIVE] = (GecReading){0.3, token->low_id, TAG_JJ};
}

static void take_likeliest(GecErrantToken *token, const GecReading *readings, const double *factors)
{
    static const GecUpos upos[] = {UPOS_NOUN, UPOS_VERB, UPOS_ADJ, UPOS_ADV};
    static const GecDep deps[] = {DEP_OTHER, DEP_OTHER, DEP_AMOD, DEP_ADVMOD};
    GecWordClass best = 0;
    for (GecWordClass class = 1; class < N_WORD_CLASSES; class ++)
        if (readings[class].weight * factors[class] > readings[best].weight * factors[best])
            best = class;
    set_labels(token, readings[best].tag, upos[best], deps[best]);
    token->lemma_id = readings[best].lemma_id;
}

// Labels a token as it most often is, so that its neighbours have something to go by.
static void look_up(const GecLexicon *lexicon, const GecFunctionWords *function_words, GecErrantToken *token,
                    Choices *choices)
{
    const GecFunctionWord *word = choices->function_word = gec_function_word(function_words, token->low_id);
    if (word) {
        set_labels(token, word->tag, word->upos, word->dep);
        token->lemma_id = word->lemma_id;
    } else if (token->upos == UPOS_NOUN) {
        choices->is_unknown = !gec_lexicon_readings(lexicon, token->low, choices->readings);
        if (choices->is_unknown)
            guess_reading(token, choices->readings);
        take_likeliest(token, choices->readings, (const double[]){1, 1, 1, 1});
    }
}

static bool is_determiner(const GecErrantToken *token)
{
    return token->dep == DEP_DET || token->dep == DEP_POSS || token->tag == TAG_POS;
}

static bool expects_bare_verb(const GecErrantToken *token)
{
    return has_tag(token, BIT(TAG_MD) | BIT(TAG_TO));
}

// The factors here and below scale WordNet's counts. They were fitted to spaCy's tags on learners' text.
static double verb_factor(const Sentence *sentence, size_t i, GecTag form)
{
    const GecErrantToken *previous = token_at(sentence, i - 1), *next = token_at(sentence, i + 1);
    const GecErrantToken *governor = before_adverbs(sentence, i);
    bool is_participle = form == TAG_VBG || form == TAG_VBD;
    double factor = is_determiner(next) || next->tag == TAG_PRP ? 20 : has_lemma(next, "of") ? 0.2 : 1;
    if (!is_participle && has_tag(next, BIT(TAG_MD) | BIT(TAG_VBZ) | BIT(TAG_VBD)))
        factor = 0.05;

    if (is_determiner(previous) || previous->tag == TAG_JJ)
        return factor * (is_participle ? 0.05 : 0.005);
    if (expects_bare_verb(governor))
        return factor * 100;
    if (governor->upos == UPOS_PRON || (previous->upos == UPOS_PART && has_lemma(governor, "do")))
        return factor * 10;
    if (has_lemma(governor, "be") || has_lemma(governor, "have"))
        return factor * (is_participle ? 1 : 0.1);
    if (has_tag(previous, BIT(TAG_IN) | BIT(TAG_CD) | VERBS))
        return factor * (form == TAG_VBG ? 0.2 : 0.1);
    if (previous->tag == TAG_NN && form == TAG_VB)
        return factor * 0.05;
    return factor * (previous->tag == TAG_NNS ? 2 : form == TAG_VBZ ? 0.3 : 0.5);
}

static bool starts_sentence(const Sentence *sentence, size_t i)
{
    const GecErrantToken *previous = token_at(sentence, i - 1);
    return previous->tag == TAG_PUNCT && *previous->text != ',';
}

static bool is_name(const Sentence *sentence, size_t i)
{
    const GecErrantToken *token = token_at(sentence, i), *next = token_at(sentence, i + 1);
    if (!token->is_capitalised || token->tag == TAG_RB)
        return false;
    bool is_in_name = next->is_capitalised && next->upos == UPOS_NOUN;
    if (starts_sentence(sentence, i))
        return token->tag == TAG_NN && (is_in_name || sentence->choices[i].is_unknown);
    return token->tag != TAG_JJ || is_in_name || !has_tag(next, NOUNS);
}

static bool is_participle(const Sentence *sentence, size_t i)
{
    const GecErrantToken *token = token_at(sentence, i), *governor = before_adverbs(sentence, i);
    if (has_lemma(governor, "be") || has_lemma(governor, "have") || has_lemma(governor, "get") ||
        is_determiner(governor) || governor->tag == TAG_IN || has_lemma(token_at(sentence, i + 1), "by"))
        return true;
    // "taken", "known" and "done", but not "ran" or "won".
    return token->length > 3 && gec_word_among(token->low + strlen(token->low) - 2, "en wn ne rn");
}

static void tag_content_word(const Sentence *sentence, size_t i)
{
    GecErrantToken *token = &sentence->tokens.items[i];
    const GecReading *readings = sentence->choices[i].readings;
    const GecErrantToken *previous = token_at(sentence, i - 1), *next = token_at(sentence, i + 1);
    bool is_attribute = has_tag(next, NOUNS) && next->upos != UPOS_PRON;
    bool is_predicate = has_lemma(before_adverbs(sentence, i), "be");
    bool is_in_noun_phrase = is_determiner(previous) || previous->tag == TAG_JJ;
    bool may_be_passive = readings[CLASS_VERB].tag == TAG_VBD && !is_in_noun_phrase;
    double factors[N_WORD_CLASSES] = {
        [CLASS_NOUN] = is_predicate ? 0.3 : 1,
        [CLASS_VERB] = verb_factor(sentence, i, readings[CLASS_VERB].tag),
        [CLASS_ADJECTIVE] = is_attribute     ? 3
                            : may_be_passive ? 1
                            : is_predicate   ? 5
                                             : 0.3,
        [CLASS_ADVERB] = is_in_noun_phrase || is_attribute ? 0.5 : 2,
    };
    take_likeliest(token, readings, factors);

    if (is_name(sentence, i)) {
        set_labels(token, TAG_NN, UPOS_PROPN, DEP_OTHER);
        token->lemma_id = token->text_id;
    } else if (token->tag == TAG_VBD && is_participle(sentence, i)) {
        token->tag = TAG_VBN;
    } else if (token->tag == TAG_JJ && !is_attribute && !is_in_noun_phrase) {
        token->dep = DEP_ACOMP;
    }
}

static bool can_be_bare_verb(const Sentence *sentence, size_t i)
{
    if (i >= sentence->tokens.count)
        return false;
    const Choices *choices = &sentence->choices[i];
    if (choices->function_word)
        return choices->function_word->tag == TAG_VB || choices->function_word->ambiguity == ALSO_VERB;
    const GecReading *verb = &choices->readings[CLASS_VERB];
    const GecErrantToken *token = token_at(sentence, i);
    if (verb->tag != TAG_VB)
        return token->tag == TAG_VBD;
    // "goes to school", but "going to study".
    const GecErrantToken *governor = token_at(sentence, i - 2);
    double factor = has_lemma(governor, "go") && governor->tag != TAG_VBG ? 1 : 50;
    return !token->is_capitalised && factor * verb->weight > choices->readings[CLASS_NOUN].weight;
}

static void tag_that(const Sentence *sentence, size_t i)
{
    GecErrantToken *token = &sentence->tokens.items[i];
    const GecErrantToken *previous = token_at(sentence, i - 1), *next = token_at(sentence, i + 1);
    bool opens_phrase = has_tag(previous, BIT(TAG_IN) | BIT(TAG_PUNCT));
    if (next->tag == TAG_NN && next->upos == UPOS_NOUN && opens_phrase)
        set_labels(token, TAG_DT, UPOS_DET, DEP_DET);
    else if (has_tag(next, FINITE_VERBS | BIT(TAG_PUNCT)) || has_tag(previous, NOUNS))
        set_labels(token, TAG_DT, UPOS_PRON, DEP_ARGUMENT);
}

static void tag_function_word(const Sentence *sentence, size_t i)
{
    GecErrantToken *token = &sentence->tokens.items[i];
    const GecErrantToken *previous = token_at(sentence, i - 1), *next = token_at(sentence, i + 1);
    switch (sentence->choices[i].function_word->ambiguity) {
    case ALSO_PRONOUN:
        if (has_lemma(token, "all") && gec_word_among(next->low, "over around along")) {
            set_labels(token, TAG_RB, UPOS_ADV, DEP_ADVMOD);
            break;
        }
        if (has_tag(next, NOMINALS) || is_determiner(next) ||
            (next->tag != TAG_RB && i + 1 < sentence->tokens.count &&
             sentence->choices[i + 1].readings[CLASS_NOUN].weight > 3))
            break;
        if (token->dep == DEP_POSS)
            token->lemma_id = gec_word_id("she", 3);
        set_labels(token, token->dep == DEP_POSS ? TAG_PRP : TAG_DT, UPOS_PRON, DEP_ARGUMENT);
        break;
    case ALSO_CONJUNCTION:
        if (next->tag == TAG_PRP)
            set_labels(token, TAG_IN, UPOS_SCONJ, DEP_OTHER);
        else if (has_tag(next, BIT(TAG_RB) | BIT(TAG_PUNCT)))
            set_labels(token, TAG_RB, UPOS_ADV, DEP_ADVMOD);
        break;
    case ALSO_PARTICLE:
        if (has_lemma(next, "of"))
            set_labels(token, TAG_IN, UPOS_ADP, DEP_PREP);
        else if (has_tag(next, BIT(TAG_IN) | BIT(TAG_PUNCT)))
            set_labels(token, TAG_RP, UPOS_ADP, DEP_PRT);
        break;
    case ALSO_ADVERB:
        if (!has_tag(next, token->tag == TAG_PRP ? FINITE_VERBS : NOUNS | BIT(TAG_IN)))
            set_labels(token, TAG_RB, UPOS_ADV, DEP_ADVMOD);
        break;
    case ALSO_INFINITIVE:
        if (can_be_bare_verb(sentence, i + 1) ||
            can_be_bare_verb(sentence, seek(sentence, i, 1, BIT(TAG_RB))))
            set_labels(token, TAG_TO, UPOS_PART, DEP_AUX);
        break;
    case ALSO_POSSESSIVE:
        if (has_tag(previous, NOUNS) &&
            (token->tag == TAG_VBZ || previous->low_characters[previous->length - 1] == 's')) {
            set_labels(token, TAG_POS, UPOS_PART, DEP_OTHER);
            token->lemma_id = token->low_id;
        }
        break;
    case ALSO_RELATIVE:
        tag_that(sentence, i);
        break;
    case ALSO_VERB:
        previous = before_adverbs(sentence, i);
        if (previous->tag == TAG_PRP || expects_bare_verb(previous) || has_lemma(previous, "do"))
            set_labels(token, TAG_VB, UPOS_VERB, DEP_OTHER);
        break;
    case ALSO_AUXILIARY:
        if (token->tag == TAG_VBD && has_lemma(token, "have") &&
            has_lemma(before_adverbs(sentence, i), "have"))
            token->tag = TAG_VBN;
        if (token->upos == UPOS_AUX && has_lemma(previous, "there"))
            token->upos = UPOS_VERB;
        break;
    case ALSO_NOTHING:
        break;
    }
}

// A sentence without a verb most likely has one that was taken for a noun, as in "Cat sleep here".
static void find_missing_verb(const Sentence *sentence)
{
    size_t best = 0;
    double best_odds = 0.1;
    for (size_t i = 0; i < sentence->tokens.count; i++) {
        const GecErrantToken *token = token_at(sentence, i);
        const GecReading *readings = sentence->choices[i].readings;
        if (has_tag(token, FINITE_VERBS))
            return;
        if (token->upos != UPOS_NOUN || !has_tag(before_adverbs(sentence, i), NOUNS) ||
            readings[CLASS_VERB].tag == TAG_VBG)
            continue;
        double odds = readings[CLASS_VERB].weight / (readings[CLASS_NOUN].weight + 1);
        if (odds > best_odds) {
            best = i;
            best_odds = odds;
        }
    }
    if (best)
        take_likeliest(&sentence->tokens.items[best], sentence->choices[best].readings,
                       (const double[]){0, 1, 0, 0});
}

// Right to left, so that every auxiliary of "will have been done" gets the main verb as its head.
static void attach_auxiliaries(const Sentence *sentence)
{
    for (size_t i = sentence->tokens.count; i--;) {
        GecErrantToken *token = &sentence->tokens.items[i];
        const GecFunctionWord *word = sentence->choices[i].function_word;
        if (!word || (token->dep != DEP_AUX && (word->ambiguity != ALSO_AUXILIARY && token->tag != TAG_VBZ)))
            continue;
        const GecErrantToken *verb = token_at(sentence, seek(sentence, i, 1, BIT(TAG_RB) | BIT(TAG_PRP)));
        if (has_tag(verb, VERBS & ~BIT(TAG_MD))) {
            token->upos = token->tag == TAG_TO ? UPOS_PART : UPOS_AUX;
            token->dep = DEP_AUX;
            token->head = verb->head;
        }
    }
}

bool gec_english_tag(const GecLexicon *lexicon, const GecFunctionWords *function_words,
                     GecErrantTokens tokens, GecArena *arena, GecError *err)
{
    Sentence sentence = {tokens, GEC_NEW(arena, Choices, tokens.count, err)};
    if (!sentence.choices)
        return false;
    for (size_t i = 0; i < tokens.count; i++)
        look_up(lexicon, function_words, &tokens.items[i], &sentence.choices[i]);
    for (size_t i = 0; i < tokens.count; i++) {
        if (sentence.choices[i].function_word)
            tag_function_word(&sentence, i);
        else if (!has_tag(&tokens.items[i], BIT(TAG_CD) | BIT(TAG_PUNCT)))
            tag_content_word(&sentence, i);
    }
    find_missing_verb(&sentence);
    attach_auxiliaries(&sentence);
    return true;
}
