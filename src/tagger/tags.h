// The edit tags of GECToR (Omelianchuk et al. 2020), and what each does to its word. $ENDING_old_new, which
// inflects a word of any language, and $SPELL are not GECToR's.
#pragma once

#include "base/utf8.h"
#include "io/store.h"

#define GEC_TAG_KEEP "$KEEP"
#define GEC_TAG_UNKNOWN "<OOV>" // stands for the tags that are too rare to learn, and changes nothing
#define GEC_TAG_DELETE "$DELETE"
#define GEC_TAG_APPEND "$APPEND_"
#define GEC_TAG_REPLACE "$REPLACE_"
#define GEC_TAG_ENDING "$ENDING_"
#define GEC_TAG_VERB "$TRANSFORM_VERB_"
#define GEC_TAG_SPELL "$SPELL"
#define GEC_TAG_SPLIT "$TRANSFORM_SPLIT_HYPHEN"
#define GEC_TAG_MERGE_SPACE "$MERGE_SPACE"
#define GEC_TAG_MERGE_HYPHEN "$MERGE_HYPHEN"

extern const char *const gec_plain_transforms[]; // of case and number, which need no list; they end in NULL

// Each is lines of text.
typedef struct {
    const char *tags;       // in the order of the model's outputs
    const char *verb_forms; // as tagger/verb_forms.h writes them
    const char *spellings;  // as tagger/speller.h reads them
} GecTagLists;

typedef struct GecTagSet GecTagSet;

// Copies the lists. Threads may share the set.
GecTagSet *gec_tag_set_new(GecTagLists lists, GecError *err);
void gec_tag_set_free(GecTagSet *set);

GecTagSet *gec_tag_set_get(const GecStore *store, GecError *err);
bool gec_tag_set_put(GecStoreWriter *writer, const GecTagSet *set, GecError *err);

GecTagLists gec_tag_set_lists(const GecTagSet *set);
int gec_tag_count(const GecTagSet *set);
const char *gec_tag_name(const GecTagSet *set, int id);
int gec_tag_id(const GecTagSet *set, const char *name); // or -1
int gec_tag_unknown_id(const GecTagSet *set);           // or -1

// The words that stand in place of `word`, which is "" for the start of a sentence. The tag need not be in
// the set. One that does not suit the word leaves it as it is, and so does a merge.
const char *gec_tag_apply(const GecTagSet *set, const char *tag, const char *word, GecArena *arena,
                          GecError *err);

const char *gec_tag_joint(const char *tag); // what a merge puts before the next word; NULL for other tags
