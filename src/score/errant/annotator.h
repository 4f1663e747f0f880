// ERRANT's edit extraction (Bryant, Felice and Briscoe 2017): from a sentence and its correction, the
// typed edits that turn one into the other.
#pragma once

#include "base/utf8.h"
#include "score/errant/lexicon.h"
#include "score/errant/parse.h"
#include "score/errant/typed_edit.h"

typedef enum {
    GEC_LANGUAGE_ENGLISH,    // our own analysis; ERRANT's 25 types, as in "R:VERB:SVA"
    GEC_LANGUAGE_NEUTRAL,    // words of any language; the types are "M", "R" and "U"
    GEC_LANGUAGE_CHARACTERS, // each character is a token, as for Chinese; types as above
} GecLanguage;

#define GEC_LANGUAGE_CHOICES "english|neutral|characters" // in that order

// Threads may share an annotator, each with an arena of its own.
typedef struct GecAnnotator GecAnnotator;

// English needs the word lists of Debian's wordnet-base and wbritish-large, and fails without them.
GecAnnotator *gec_annotator_open(GecLanguage language, GecError *err);
void gec_annotator_close(GecAnnotator *annotator);

const GecLexicon *gec_annotator_lexicon(const GecAnnotator *annotator); // NULL unless it is English

// Cuts text into the language's tokens: at white space, or into characters without the white space.
bool gec_language_split(GecLanguage language, const char *text, GecArena *arena, GecWords *tokens,
                        GecError *err);

// Equal sentences give no edits. Working memory comes from `arena` too, a few kilobytes for a usual
// pair. A pair too long to align (see docs/errant.md) fails at once; the caller adds the file and line.
bool gec_annotate(const GecAnnotator *annotator, GecWords source, GecWords corrected, GecArena *arena,
                  GecTypedEdits *edits, GecError *err);

// As gec_annotate, with a given analysis in place of ours. The annotator must be English.
bool gec_annotate_parsed(const GecAnnotator *annotator, GecParse source, GecParse corrected, GecArena *arena,
                         GecTypedEdits *edits, GecError *err);
