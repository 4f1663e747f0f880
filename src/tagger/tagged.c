#include "tagger/tagged.h"

#include <math.h>
#include <string.h>

#include "text/characters.h"
#include "text/letter_case.h"

typedef struct {
    GecTextList words;
    GEC_LIST(GecTagTrace) traces;
    float deleted;     // since the last word
    const char *joint; // if the last word is to be merged with the next
    float joint_log_prob;
} Draft;

static bool add_word(Draft *draft, const char *word, float made, GecArena *arena, GecError *err)
{
    if (draft->joint) {
        const char **last = &draft->words.items[draft->words.count - 1];
        GecTagTrace *trace = &draft->traces.items[draft->words.count - 1];
        trace->made = fminf(fminf(trace->made, made), draft->joint_log_prob);
        *last = gec_arena_printf(arena, err, "%s%s%s", *last, draft->joint, word);
        draft->joint = NULL;
        return *last;
    }
    GecTagTrace *trace = GEC_PUSH(arena, &draft->traces, err);
    if (!trace)
        return false;
    *trace = (GecTagTrace){draft->deleted, made};
    draft->deleted = 0;
    return gec_text_list_add(&draft->words, word, arena, err);
}

static bool add_tagged(Draft *draft, const GecTagSet *set, const char *word, float made, GecWordTag tag,
                       GecArena *arena, GecError *err)
{
    if (!tag.name)
        return !*word || add_word(draft, word, made, arena, err);
    GecWords words;
    const char *text = gec_tag_apply(set, tag.name, word, arena, err);
    if (!text || !gec_words_split(text, arena, &words, err))
        return false;
    if (!words.count && *word) {
        float *log_prob = draft->joint ? &draft->joint_log_prob : &draft->deleted; // a merge passes over it
        *log_prob = fminf(*log_prob, tag.log_prob);
        return true;
    }
    for (size_t i = 0; i < words.count; i++) {
        bool stays = i == 0 && strcmp(words.items[0], word) == 0;
        if (!add_word(draft, words.items[i],
                      stays ? made
                      : i   ? tag.log_prob
                            : fminf(made, tag.log_prob),
                      arena, err))
            return false;
    }
    draft->joint = *word ? gec_tag_joint(tag.name) : NULL;
    draft->joint_log_prob = tag.log_prob;
    return true;
}

bool gec_tags_apply(const GecTagSet *set, GecTagged sentence, const GecWordTag *tags, GecArena *arena,
                    GecTagged *result, GecError *err)
{
    Draft draft = {0};
    if (!add_tagged(&draft, set, "", 0, tags[0], arena, err))
        return false;
    for (size_t i = 0; i <= sentence.words.count; i++) {
        GecTagTrace trace = sentence.traces ? sentence.traces[i] : (GecTagTrace){0};
        draft.deleted = fminf(draft.deleted, trace.deleted_before);
        if (i < sentence.words.count &&
            !add_tagged(&draft, set, sentence.words.items[i], trace.made, tags[i + 1], arena, err))
            return false;
    }
    GecTagTrace *end = GEC_PUSH(arena, &draft.traces, err);
    if (!end)
        return false;
    end->deleted_before = draft.deleted;
    *result = (GecTagged){{draft.words.items, draft.words.count}, draft.traces.items};
    return true;
}

// Unlike "iPhone".
static bool is_lower_case(const char *word)
{
    bool is_lower = u_islower(gec_utf8_next(&word));
    while (is_lower && *word)
        is_lower = !u_isupper(gec_utf8_next(&word));
    return is_lower;
}

bool gec_takes_capital(GecWords source, const char *first_word)
{
    return source.count && u_isupper(gec_first_character(source.items[0])) && is_lower_case(first_word);
}

const char *gec_tagged_text(GecTagged sentence, GecWords source, GecArena *arena, GecError *err)
{
    const char *text = gec_words_join(sentence.words, arena, err);
    bool lost_capital = text && sentence.words.count && gec_takes_capital(source, sentence.words.items[0]);
    return lost_capital ? gec_recase(text, u_totitle, NULL, arena, err) : text;
}
