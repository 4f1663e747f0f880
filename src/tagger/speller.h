// A word gives way to the likeliest one of a list that is spelt nearly alike, as by the tag $SPELL (Mesham et
// al. 2023).
#pragma once

#include "base/arena.h"

typedef struct GecSpeller GecSpeller;

// `list` has lines of a word, a tab and its count, which is 0 if only a dictionary has the word. The speller
// lasts as `arena` does. Threads may share it.
const GecSpeller *gec_speller_new(const char *list, GecArena *arena, GecError *err);

// Of a word in lower case; negative if it is not listed.
long gec_speller_count(const GecSpeller *speller, const char *word);

// Gives `word` itself if it has a count, or if no other is within two edits of it. Without a dictionary,
// the other may differ in accents and one edit, and in a short word that edit must keep to its letters.
const char *gec_speller_correct(const GecSpeller *speller, const char *word, GecArena *arena, GecError *err);

// In edits, whatever their case. Swapping two neighbours is one.
int gec_spelling_distance(const char *word, const char *other);

// Whether one edit parts them, and they use the same letters, as in "wierd", "untill" and "seperate".
bool gec_is_slip(const char *word, const char *other);
