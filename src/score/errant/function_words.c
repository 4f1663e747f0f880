#include "score/errant/function_words.h"

#include <string.h>

typedef struct {
    GecTag tag;
    GecUpos upos;
    GecDep dep;
    GecAmbiguity ambiguity;
    const char *words; // "word", or "word=lemma"
} Group;

// The labels follow the conventions of spaCy's English models, which ERRANT's rules were written for.
static const Group groups[] = {
    {TAG_DT, UPOS_DET, DEP_DET, ALSO_NOTHING, "the a an every no whose"},
    {TAG_DT, UPOS_DET, DEP_DET, ALSO_PRONOUN,
     "this these those some any each another all both either neither"},
    {TAG_DT, UPOS_PRON, DEP_POSS, ALSO_NOTHING, "my your his its our their"},
    {TAG_DT, UPOS_PRON, DEP_POSS, ALSO_PRONOUN, "her"},
    {TAG_DT, UPOS_PRON, DEP_ARGUMENT, ALSO_NOTHING, "which whatever whichever"},
    {TAG_IN, UPOS_SCONJ, DEP_OTHER, ALSO_RELATIVE, "that"},
    {TAG_PRP, UPOS_PRON, DEP_ARGUMENT, ALSO_NOTHING,
     "i you he she it we they me=i him=he us=we them=they mine yours hers ours theirs myself yourself "
     "himself "
     "herself itself oneself ourselves yourselves themselves who whom whoever what"},
    {TAG_PRP, UPOS_PRON, DEP_OTHER, ALSO_ADVERB, "there"},
    {TAG_NN, UPOS_PRON, DEP_ARGUMENT, ALSO_NOTHING,
     "something anything nothing everything someone anyone everyone somebody anybody nobody everybody none"},
    {TAG_NNS, UPOS_NOUN, DEP_OTHER, ALSO_NOTHING, "people others=other ones=one clothes=clothe thanks=thank"},

    {TAG_IN, UPOS_ADP, DEP_PREP, ALSO_NOTHING,
     "of in at by for due with from into onto about above across against along among amongst behind below "
     "beneath beside between beyond during inside near outside per than through throughout toward towards "
     "under unlike versus via within without"},
    {TAG_IN, UPOS_SCONJ, DEP_PREP, ALSO_NOTHING, "despite except upon since"},
    {TAG_IN, UPOS_ADP, DEP_PREP, ALSO_CONJUNCTION, "as after before until till"},
    {TAG_IN, UPOS_ADP, DEP_PREP, ALSO_PARTICLE, "on over around"},
    {TAG_IN, UPOS_ADP, DEP_PREP, ALSO_INFINITIVE, "to"},
    {TAG_IN, UPOS_ADP, DEP_PREP, ALSO_VERB, "like"},
    {TAG_RP, UPOS_ADP, DEP_PRT, ALSO_PARTICLE, "up down out off"},
    {TAG_TO, UPOS_PART, DEP_AUX, ALSO_NOTHING, "na=to"},
    {TAG_IN, UPOS_SCONJ, DEP_OTHER, ALSO_NOTHING,
     "if because although though while whilst whereas whether unless"},
    {TAG_CC, UPOS_CCONJ, DEP_OTHER, ALSO_NOTHING, "and or but nor & plus"},

    {TAG_RB, UPOS_SCONJ, DEP_ADVMOD, ALSO_NOTHING, "when where why how whenever wherever"},
    {TAG_RB, UPOS_PART, DEP_OTHER, ALSO_NOTHING, "not n't=not n’t=not nt=not"},
    {TAG_RB, UPOS_ADV, DEP_OTHER, ALSO_NOTHING, "never"},
    {TAG_RB, UPOS_ADV, DEP_ADVMOD, ALSO_NOTHING,
     "so very too also just even still then now here well else yet once again ago besides"},
    {TAG_JJ, UPOS_ADJ, DEP_AMOD, ALSO_ADVERB, "more most less much"},
    {TAG_JJ, UPOS_ADJ, DEP_AMOD, ALSO_NOTHING, "many few such other own least public general"},

    {TAG_MD, UPOS_AUX, DEP_AUX, ALSO_NOTHING,
     "can could may might must shall should will would ought ca=can wo=will sha=shall 'll=will ’ll=will "
     "'d=would ’d=would"},
    {TAG_VB, UPOS_AUX, DEP_OTHER, ALSO_AUXILIARY,
     "be am=be are=be 'm=be ’m=be 're=be ’re=be 've=have ’ve=have"},
    {TAG_VBZ, UPOS_AUX, DEP_OTHER, ALSO_AUXILIARY, "is=be"},
    {TAG_VBD, UPOS_AUX, DEP_OTHER, ALSO_AUXILIARY, "was=be were=be"},
    {TAG_VBN, UPOS_AUX, DEP_OTHER, ALSO_AUXILIARY, "been=be"},
    {TAG_VBG, UPOS_AUX, DEP_OTHER, ALSO_AUXILIARY, "being=be"},
    {TAG_VB, UPOS_VERB, DEP_OTHER, ALSO_AUXILIARY, "have do"},
    {TAG_VBZ, UPOS_VERB, DEP_OTHER, ALSO_AUXILIARY, "has=have does=do"},
    {TAG_VBD, UPOS_VERB, DEP_OTHER, ALSO_AUXILIARY, "had=have did=do"},
    {TAG_VBG, UPOS_VERB, DEP_OTHER, ALSO_AUXILIARY, "having=have"},
    {TAG_VBZ, UPOS_AUX, DEP_OTHER, ALSO_POSSESSIVE, "'s=be ’s=be"},
    {TAG_PUNCT, UPOS_PUNCT, DEP_PUNCT, ALSO_POSSESSIVE, "' ’"},

    {TAG_CD, UPOS_NUM, DEP_OTHER, ALSO_NOTHING,
     "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
     "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand "
     "million billion"},
    {TAG_RARE, UPOS_INTJ, DEP_OTHER, ALSO_NOTHING, "yes please hello hi oh hey ok okay wow yeah bye"},
    {TAG_RARE, UPOS_SYM, DEP_OTHER, ALSO_NOTHING, "$ £ € # + ="},
    {TAG_RARE, UPOS_SYM, DEP_PUNCT, ALSO_NOTHING, "/"},
    {TAG_RARE, UPOS_X, DEP_OTHER, ALSO_NOTHING, "etc"},
    {TAG_NN, UPOS_NOUN, DEP_OTHER, ALSO_NOTHING, "%"},
};

static size_t slot_of(const GecFunctionWords *words, uint64_t id)
{
    size_t slot = id % GEC_COUNT(words->slots);
    while (words->slots[slot].id && words->slots[slot].id != id)
        slot = (slot + 1) % GEC_COUNT(words->slots);
    return slot;
}

void gec_function_words_init(GecFunctionWords *words)
{
    for (const Group *group = groups; group < groups + GEC_COUNT(groups); group++) {
        for (const char *word = group->words; *word;) {
            const char *word_end = word + 1 + strcspn(word + 1, "= "), *end = strchrnul(word, ' ');
            const char *lemma = word_end < end ? word_end + 1 : word;
            uint64_t id = gec_word_id(word, word_end - word);
            words->slots[slot_of(words, id)] = (GecFunctionWord){
                id, gec_word_id(lemma, end - lemma), group->tag, group->upos, group->dep, group->ambiguity};
            word = *end ? end + 1 : end;
        }
    }
}

const GecFunctionWord *gec_function_word(const GecFunctionWords *words, uint64_t low_id)
{
    const GecFunctionWord *word = &words->slots[slot_of(words, low_id)];
    return word->id ? word : NULL;
}
