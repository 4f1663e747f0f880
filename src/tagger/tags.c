#include "tagger/tags.h"

#include <string.h>

#include "base/name.h"
#include "base/tally.h"
#include "tagger/speller.h"
#include "text/characters.h"
#include "text/letter_case.h"

enum { LOWER, CAPITAL, UPPER, CAPITAL_1, PLURAL, SINGULAR };
const char *const gec_plain_transforms[] = {"$TRANSFORM_CASE_LOWER",
                                            "$TRANSFORM_CASE_CAPITAL",
                                            "$TRANSFORM_CASE_UPPER",
                                            "$TRANSFORM_CASE_CAPITAL_1",
                                            "$TRANSFORM_AGREEMENT_PLURAL",
                                            "$TRANSFORM_AGREEMENT_SINGULAR",
                                            NULL};

enum { MAX_TAGS = 1 << 16, MAX_LIST_BYTES = 64 << 20 };

struct GecTagSet {
    GecArena *arena;
    GecTagLists lists;
    GecTally tags;       // an entry's place is its id
    GecTally verb_forms; // "go:VB_VBZ", with the offset of "goes" in the list as its count
    const GecSpeller *speller;
};

static bool index_tags(GecTagSet *set, GecError *err)
{
    GecWords names;
    if (!gec_words_split(set->lists.tags, set->arena, &names, err))
        return false;
    if (names.count > MAX_TAGS)
        return gec_fail(err, "there are %zu tags, but the limit is %d", names.count, MAX_TAGS);
    for (size_t i = 0; i < names.count; i++) {
        if (!gec_tally_enter(&set->tags, names.items[i], set->arena, err))
            return false;
        if (set->tags.entries.count == i)
            return gec_fail(err, "the tag %s is listed twice", names.items[i]);
    }
    return gec_tag_id(set, GEC_TAG_KEEP) >= 0 || gec_fail(err, "the tags lack " GEC_TAG_KEEP);
}

// The first line for a word and its pair of forms counts, as in GECToR.
static bool index_verb_forms(GecTagSet *set, GecError *err)
{
    const char *list = set->lists.verb_forms;
    for (const char *line = list; *line; line += strcspn(line, "\n"), line += *line != 0) {
        const char *form = line + strcspn(line, "_\n"), *tags = form + strcspn(form, ":\n");
        if (*form != '_' || *tags != ':')
            continue;
        GecName key = gec_name("%.*s%.*s", (int)(form - line), line, (int)strcspn(tags, "\r\n"), tags);
        GecTallied *entry = gec_tally_enter(&set->verb_forms, key.text, set->arena, err);
        if (!entry)
            return false;
        entry->count = entry->count ? entry->count : (size_t)(form + 1 - list);
    }
    return true;
}

static bool copy_list(GecArena *arena, const char **list, GecError *err)
{
    size_t length = strlen(*list);
    if (length > MAX_LIST_BYTES || !gec_utf8_is_text(*list, length))
        return gec_fail(err, "a tagger's lists must be UTF-8, and at most %d MiB each", MAX_LIST_BYTES >> 20);
    return (*list = gec_arena_strndup(arena, *list, length, err));
}

GecTagSet *gec_tag_set_new(GecTagLists lists, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    GecTagSet *set = arena ? GEC_NEW(arena, GecTagSet, 1, err) : NULL;
    if (set)
        *set = (GecTagSet){arena, .lists = lists};
    if (set && copy_list(arena, &set->lists.tags, err) && copy_list(arena, &set->lists.verb_forms, err) &&
        copy_list(arena, &set->lists.spellings, err) && index_tags(set, err) && index_verb_forms(set, err) &&
        (set->speller = gec_speller_new(set->lists.spellings, arena, err)))
        return set;
    gec_arena_free(arena);
    return NULL;
}

void gec_tag_set_free(GecTagSet *set)
{
    gec_arena_free(set ? set->arena : NULL);
}

GecTagSet *gec_tag_set_get(const GecStore *store, GecError *err)
{
    GecTagLists lists;
    GecArena *arena = gec_arena_new(err);
    bool ok = arena && (lists.tags = gec_store_get_bytes(store, "tagger/tags", arena, NULL, err)) &&
              (lists.verb_forms = gec_store_get_bytes(store, "tagger/verb_forms", arena, NULL, err)) &&
              (lists.spellings = gec_store_get_bytes(store, "tagger/spellings", arena, NULL, err));
    GecTagSet *set = ok ? gec_tag_set_new(lists, err) : NULL;
    if (ok && !set)
        gec_error_prefix(err, "%s", gec_store_path(store));
    gec_arena_free(arena);
    return set;
}

bool gec_tag_set_put(GecStoreWriter *writer, const GecTagSet *set, GecError *err)
{
    GecTagLists lists = set->lists;
    return gec_store_put_bytes(writer, "tagger/tags", lists.tags, strlen(lists.tags), err) &&
           gec_store_put_bytes(writer, "tagger/verb_forms", lists.verb_forms, strlen(lists.verb_forms),
                               err) &&
           gec_store_put_bytes(writer, "tagger/spellings", lists.spellings, strlen(lists.spellings), err);
}

GecTagLists gec_tag_set_lists(const GecTagSet *set)
{
    return set->lists;
}

int gec_tag_count(const GecTagSet *set)
{
    return (int)set->tags.entries.count;
}

const char *gec_tag_name(const GecTagSet *set, int id)
{
    return set->tags.entries.items[id].text;
}

int gec_tag_id(const GecTagSet *set, const char *name)
{
    const GecTallied *entry = gec_tally_find(&set->tags, name);
    return entry ? (int)(entry - set->tags.entries.items) : -1;
}

int gec_tag_unknown_id(const GecTagSet *set)
{
    return GEC_MAX(gec_tag_id(set, GEC_TAG_UNKNOWN), gec_tag_id(set, "@@UNKNOWN@@"));
}

// What follows `prefix` in the tag, or NULL.
static const char *after(const char *tag, const char *prefix)
{
    return strncmp(tag, prefix, strlen(prefix)) == 0 ? tag + strlen(prefix) : NULL;
}

// `endings` is "old_new". A tagger may give the same tag in every pass, so an ending is not added twice.
static const char *change_ending(const char *endings, const char *word, GecArena *arena, GecError *err)
{
    size_t n_old = strcspn(endings, "_"), length = strlen(word);
    if (!endings[n_old] || n_old >= length || strncmp(word + length - n_old, endings, n_old) != 0)
        return word;
    const char *new = endings + n_old + 1;
    if (!n_old && strcmp(word + length - GEC_MIN(strlen(new), length), new) == 0)
        return word;
    return gec_arena_printf(arena, err, "%.*s%s", (int)(length - n_old), word, new);
}

static const char *transform(int which, const char *word, GecArena *arena, GecError *err)
{
    const char *rest = word, *last = word + strlen(word) - 1;
    switch (which) {
    case LOWER:
        return gec_recase(word, u_tolower, u_tolower, arena, err);
    case CAPITAL:
        return gec_recase(word, u_toupper, u_tolower, arena, err);
    case UPPER:
        return gec_recase(word, u_toupper, u_toupper, arena, err);
    case CAPITAL_1:
        gec_utf8_next(&rest);
        const char *recased = gec_recase(rest, u_toupper, u_tolower, arena, err);
        return recased ? gec_arena_printf(arena, err, "%.*s%s", (int)(rest - word), word, recased) : NULL;
    case PLURAL:
        return change_ending("_s", word, arena, err);
    default:
        while (last > word && (*last & 0xC0) == 0x80)
            last--;
        return last > word ? gec_arena_strndup(arena, word, last - word, err) : word;
    }
}

static const char *change_verb(const GecTagSet *set, const char *forms, const char *word, GecArena *arena,
                               GecError *err)
{
    const GecTallied *entry = gec_tally_find(&set->verb_forms, gec_name("%s:%s", word, forms).text);
    const char *form = entry ? set->lists.verb_forms + entry->count : NULL;
    return form ? gec_arena_strndup(arena, form, strcspn(form, ":"), err) : word;
}

static const char *split_at_hyphens(const char *word, GecArena *arena, GecError *err)
{
    if (!word[strspn(word, "-")])
        return word;
    char *split = gec_arena_printf(arena, err, "%s", word);
    for (char *hyphen = split; hyphen && (hyphen = strchr(hyphen, '-'));)
        *hyphen = ' ';
    return split;
}

const char *gec_tag_apply(const GecTagSet *set, const char *tag, const char *word, GecArena *arena,
                          GecError *err)
{
    const char *operand;
    if ((operand = after(tag, GEC_TAG_APPEND)))
        return gec_arena_printf(arena, err, "%s %s", word, operand);
    if (!*word || strcmp(tag, GEC_TAG_DELETE) == 0)
        return "";
    if ((operand = after(tag, GEC_TAG_REPLACE)))
        return operand;
    if ((operand = after(tag, GEC_TAG_ENDING)))
        return change_ending(operand, word, arena, err);
    if ((operand = after(tag, GEC_TAG_VERB)))
        return change_verb(set, operand, word, arena, err);
    for (int i = 0; gec_plain_transforms[i]; i++)
        if (strcmp(tag, gec_plain_transforms[i]) == 0)
            return transform(i, word, arena, err);
    if (strcmp(tag, GEC_TAG_SPLIT) == 0)
        return split_at_hyphens(word, arena, err);
    return strcmp(tag, GEC_TAG_SPELL) == 0 ? gec_speller_correct(set->speller, word, arena, err) : word;
}

const char *gec_tag_joint(const char *tag)
{
    return strcmp(tag, GEC_TAG_MERGE_SPACE) == 0 ? "" : strcmp(tag, GEC_TAG_MERGE_HYPHEN) == 0 ? "-" : NULL;
}
