#include "score/errant/types.h"

#include <stdio.h>
#include <string.h>

static const char OPERATIONS[] = "MRU";
static const char *const CATEGORIES[GEC_N_CATEGORIES] = {
    "OTHER", "ADJ",       "ADJ:FORM", "ADV",       "CONJ",      "CONTR",    "DET",        "MORPH",
    "NOUN",  "NOUN:INFL", "NOUN:NUM", "NOUN:POSS", "ORTH",      "PART",     "PREP",       "PRON",
    "PUNCT", "SPELL",     "VERB",     "VERB:FORM", "VERB:INFL", "VERB:SVA", "VERB:TENSE", "WO",
};

int gec_error_type_number(const char *type)
{
    int operation = type[0] == 'M'                     ? 0
                    : type[0] == 'U' && type[1] != 'N' ? 2
                                                       : 1,
        category = GEC_N_CATEGORIES - 1;
    const char *colon = strchr(type, ':');
    while (category && !(colon && strcmp(colon + 1, CATEGORIES[category]) == 0))
        category--;
    return operation * GEC_N_CATEGORIES + category;
}

GecErrorTypeName gec_error_type_name(int number)
{
    GecErrorTypeName name;
    snprintf(name.text, sizeof name.text, "%c:%s", OPERATIONS[gec_error_operation(number)],
             CATEGORIES[gec_error_category(number)]);
    return name;
}
