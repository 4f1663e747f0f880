// What English words can be, from WordNet, and how they are spelt, from SCOWL's British word list.
#pragma once

#include "score/errant/token.h"
#include "score/errant/word_file.h"

typedef enum { CLASS_NOUN, CLASS_VERB, CLASS_ADJECTIVE, CLASS_ADVERB, N_WORD_CLASSES } GecWordClass;

typedef struct {
    double weight; // how often the lemma occurs in this class; 0 if the word has no such reading
    uint64_t lemma_id;
    GecTag tag; // a past form is TAG_VBD, though it may be a participle
} GecReading;

typedef struct GecLexicon GecLexicon;

// Reads wordnet/ and dict/ under $GECTRAIN_WORD_LISTS, by default /usr/share.
GecLexicon *gec_lexicon_open(GecError *err);
void gec_lexicon_close(GecLexicon *lexicon);

// The likeliest reading of a lower-case word in each class. Returns whether it has any.
bool gec_lexicon_readings(const GecLexicon *lexicon, const char *word, GecReading readings[N_WORD_CLASSES]);

// Case matters: "London" is spelt right, and "london" is not.
bool gec_lexicon_has_spelling(const GecLexicon *lexicon, const char *word);

// Whole files, whose lines start with a word.
typedef struct {
    const GecWordFile *spellings; // British, as ERRANT has them
    const char *verbs;
    const char *irregular_verbs; // as "went go"
} GecLexiconFiles;

GecLexiconFiles gec_lexicon_files(const GecLexicon *lexicon);

// Only learning a speller needs these, so that it leaves "theater" alone.
GecWordFile *gec_american_spellings_open(GecError *err);
