#include "proofread/conventions.h"

#include <ctype.h>
#include <string.h>

#include "base/choice.h"
#include "proofread/capitals.h"
#include "score/errant/types.h"
#include "text/characters.h"
#include "text/english.h"

typedef bool Fault(const void *context, const GecEdit *edit);

static void drop_where(Fault *is_faulty, const void *context, GecEdits *edits)
{
    size_t n_kept = 0;
    for (size_t first = 0, end; first < edits->count; first = end) {
        bool is_sound = true;
        end = gec_edits_end_of_group(*edits, first);
        for (size_t i = first; i < end; i++)
            is_sound &= !is_faulty(context, &edits->items[i]);
        for (size_t i = first; is_sound && i < end; i++)
            edits->items[n_kept++] = edits->items[i];
    }
    edits->count = n_kept;
}

static bool starts_type(const char *type, const char *name)
{
    return strncasecmp(type, name, strlen(name)) == 0 && strchr(":", type[strlen(name)]);
}

static bool is_of_type(const char *type, const char *name)
{
    return starts_type(type, name) || (type[1] && starts_type(type + 2, name));
}

bool gec_check_error_types(const char *const *ignored, GecError *err)
{
    for (; ignored && *ignored; ignored++) {
        int number = 0;
        while (number < GEC_N_ERROR_TYPES && !is_of_type(gec_error_type_name(number).text, *ignored))
            number++;
        if (number == GEC_N_ERROR_TYPES)
            return gec_fail_usage(
                err, "'%s' is no type of error; give one such as PUNCT, VERB:TENSE or M:DET", *ignored);
    }
    return true;
}

static bool is_ignored(const void *context, const GecEdit *edit)
{
    for (const char *const *name = context; name && *name; name++)
        if (is_of_type(edit->type, *name))
            return true;
    return false;
}

void gec_drop_ignored(const char *const *ignored, GecEdits *edits)
{
    drop_where(is_ignored, ignored, edits);
}

// The model does not know whether the hidden text is a name, a number or a plural, or how it sounds.
static bool depends_on_opaque(const GecParsedLine *parsed, const GecEdit *edit)
{
    GecTokens tokens = parsed->written.tokens;
    size_t first = edit->first_token, end = edit->end_token;
    if (!(first && parsed->traits[first - 1].is_opaque) &&
        !(end < tokens.count && parsed->traits[end].is_opaque))
        return false;
    const char *old = first < end ? tokens.items[first].text : "";
    if (!gec_has_letter(old, SIZE_MAX) && !gec_has_letter(edit->new_words, SIZE_MAX))
        return false;
    return end != first + 1 || !gec_has_letter(old, SIZE_MAX) || !gec_has_letter(edit->new_words, SIZE_MAX) ||
           strchr(edit->new_words, ' ') || gec_choice_index("a|an|this|these", old) >= 0 ||
           is_of_type(edit->type, "VERB:SVA") || is_of_type(edit->type, "NOUN:NUM") ||
           is_of_type(edit->type, "DET");
}

// Its stop is a token of its own, which a model takes for a sentence's end.
static bool alters_abbreviation(const GecParsedLine *parsed, const GecEdit *edit)
{
    GecTokens tokens = parsed->written.tokens;
    for (size_t t = GEC_MAX(edit->first_token, (size_t)2) - 1; t <= edit->end_token && t + 1 < tokens.count;
         t++)
        if (strcmp(tokens.items[t].text, ".") == 0 && tokens.items[t - 1].end == tokens.items[t].start &&
            !parsed->traits[t + 1].starts_sentence && gec_may_be_abbreviation(tokens.items[t - 1].text) &&
            strcasecmp(tokens.items[t - 1].text, "etc") != 0)
            return true;
    return false;
}

// A word that no list has may be a term, such as "gunzip". A misspelling mostly keeps its first letter and
// its length.
static bool replaces_term(GecTokens tokens, const GecLexicon *lexicon, const GecEdit *edit)
{
    const char *old = tokens.items[GEC_MIN(edit->first_token, tokens.count - 1)].text, *new = edit->new_words;
    if (!lexicon || edit->end_token != edit->first_token + 1 ||
        old[strspn(old, "abcdefghijklmnopqrstuvwxyz")] || gec_lexicon_has_spelling(lexicon, old) ||
        strstr(edit->type, ":INFL") || is_of_type(edit->type, "CONTR"))
        return false;
    return strlen(old) > 3 && (tolower((unsigned char)*new) != *old || strlen(new) + 1 < strlen(old));
}

// That turns a sentence's meaning round.
static bool deletes_negation(GecTokens tokens, const GecEdit *edit)
{
    return !*edit->new_words && edit->end_token == edit->first_token + 1 &&
           gec_choice_index("no|not|never", tokens.items[edit->first_token].text) >= 0;
}

typedef struct {
    const GecParsedLine *parsed;
    const GecLexicon *lexicon;
} Writer;

static bool overrides_writer(const void *context, const GecEdit *edit)
{
    const Writer *writer = context;
    GecTokens tokens = writer->parsed->written.tokens;
    return replaces_term(tokens, writer->lexicon, edit) || deletes_negation(tokens, edit) ||
           depends_on_opaque(writer->parsed, edit) || alters_abbreviation(writer->parsed, edit) ||
           gec_overrides_case(tokens, writer->parsed->traits, writer->lexicon, edit);
}

bool gec_respect_writer(const GecParsedLine *parsed, const GecLexicon *lexicon, GecEdits *edits,
                        GecArena *arena, GecError *err)
{
    drop_where(overrides_writer, &(Writer){parsed, lexicon}, edits);
    for (size_t i = 0; i < edits->count; i++)
        if (!gec_follow_capitals(parsed->written.tokens, parsed->traits, &edits->items[i], arena, err))
            return false;
    return true;
}

// Writers do run words together, and forget the space after a stop or a comma.
static bool may_respace(int32_t before, int32_t after, bool adds)
{
    return gec_is_letter(after)
               ? gec_is_letter(before) || (adds && gec_is_one_of(before, ".,;:!?"))
               : gec_is_letter(before) && (adds ? u_isdigit(after) : gec_is_one_of(after, ".,;:!?"));
}

static bool only_respaces(const void *context, const GecEdit *edit)
{
    const char *text = context, *old = text + edit->start, *end = text + edit->end, *new = edit->replacement;
    int32_t before = gec_character_before(text, old);
    bool is_faulty = false;
    for (;;) {
        bool had_space = old < end && *old == ' ', has_space = *new == ' ';
        while (old < end && *old == ' ')
            old++;
        new += strspn(new, " ");
        is_faulty |= had_space != has_space && !may_respace(before, gec_first_character(old), has_space);
        if (old == end || !*new)
            return old == end && !*new &&is_faulty;
        if ((before = gec_utf8_next(&old)) != gec_utf8_next(&new))
            return false;
    }
}

void gec_drop_respacing(const GecWrittenLine *line, GecEdits *edits)
{
    if (!line->style.by_character)
        drop_where(only_respaces, line->text, edits);
}
