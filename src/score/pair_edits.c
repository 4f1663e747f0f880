#include "score/pair_edits.h"

#include "base/even_sample.h"
#include "score/testset.h"

enum { LANGUAGE_SAMPLE = 5000, MAX_WORDS = 300 };

GecAnnotator *gec_annotator_for_pairs(GecPairs pairs, GecError *err)
{
    GecM2 text = {0};
    GecArena *arena = gec_arena_new(err);
    bool ok = arena;
    for (size_t i = 0; ok && i < pairs.count; i++)
        ok = !gec_is_sampled(i, pairs.count, LANGUAGE_SAMPLE) ||
             gec_m2_add_source(&text, pairs.items[i].source, i + 1, arena, err);
    GecAnnotator *annotator = ok ? gec_annotator_open(gec_language_of_text(&text, false), err) : NULL;
    gec_arena_free(arena);
    return annotator;
}

bool gec_pair_edits(const GecAnnotator *annotator, GecPair pair, GecArena *arena, GecPairEdits *found,
                    GecError *err)
{
    *found = (GecPairEdits){0};
    if (!pair.target)
        return true;
    if (!gec_words_split(pair.source, arena, &found->source, err) ||
        !gec_words_split(pair.target, arena, &found->target, err))
        return false;
    found->is_aligned = GEC_MAX(found->source.count, found->target.count) <= MAX_WORDS;
    return !found->is_aligned ||
           gec_annotate(annotator, found->source, found->target, arena, &found->edits, err);
}
