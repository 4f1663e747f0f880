#include "text/chinese_words.h"

#include <string.h>
#include <unicode/ubrk.h>

#include "text/diff.h"

typedef struct {
    GecWords characters;
    bool *starts_word; // [characters + 1]
} Text;

static bool read_text(const char *line, GecArena *arena, Text *text, GecError *err)
{
    return gec_characters_split(line, arena, &text->characters, err) &&
           (text->starts_word = GEC_NEW(arena, bool, text->characters.count + 1, err));
}

// Returns the number of words.
static size_t mark_spaces(const Text *text, const char *line)
{
    size_t n_words = 0;
    bool follows_space = true;
    for (size_t i = 0; *line;) {
        bool is_space = gec_is_space(gec_utf8_next(&line));
        if (!is_space)
            n_words += text->starts_word[i++] = follows_space;
        follows_space = is_space;
    }
    text->starts_word[text->characters.count] = true;
    return n_words;
}

// Common words that treebanks set apart, and that ICU's dictionary often joins to a neighbour.
static bool stands_alone(const char *character)
{
    return strstr("的了在是不很也都就和把被我你他她一这那个", character);
}

// Where ICU's dictionary would start words.
static bool mark_dictionary_words(const Text *text, const char *line, GecError *err)
{
    UErrorCode status = U_ZERO_ERROR;
    UText *bytes = utext_openUTF8(NULL, line, -1, &status);
    UBreakIterator *breaks = ubrk_open(UBRK_WORD, "zh", NULL, 0, &status);
    if (U_SUCCESS(status))
        ubrk_setUText(breaks, bytes, &status);
    int32_t offset = 0, next = 0;
    for (size_t i = 0; U_SUCCESS(status) && i <= text->characters.count; i++) {
        while (next != UBRK_DONE && next < offset)
            next = ubrk_next(breaks);
        text->starts_word[i] = next == offset;
        offset += i < text->characters.count ? (int32_t)strlen(text->characters.items[i]) : 0;
    }
    ubrk_close(breaks);
    utext_close(bytes);
    return U_SUCCESS(status) || gec_fail(err, "cannot find words: ICU says %s", u_errorName(status));
}

static char *join(const Text *text, GecArena *arena, GecError *err)
{
    char *line = GEC_NEW(arena, char, 5 * text->characters.count + 1, err), *end = line;
    for (size_t i = 0; line && i < text->characters.count; i++)
        end = stpcpy(stpcpy(end, i && text->starts_word[i] ? " " : ""), text->characters.items[i]);
    return line;
}

// New text, and its edges, keep the dictionary's boundaries.
static void cut_change(const Text *source, const Text *target, GecDifference change)
{
    bool *starts = target->starts_word;
    const char **new = target->characters.items;
    if (change.target_start == change.target_end) {
        starts[change.target_start] =
            memchr(source->starts_word + change.start, true, change.end - change.start + 1);
        return;
    }
    for (size_t at = GEC_MAX(change.target_start, 1);
         at <= change.target_end && at < target->characters.count; at++)
        starts[at] |= stands_alone(new[at - 1]) || stands_alone(new[at]);
}

static bool carry_boundaries(const Text *source, const Text *target, GecArena *arena, GecError *err)
{
    GecDifferences changes;
    const char *unspaced = join(target, arena, err);
    if (!unspaced || !gec_words_differences(source->characters, target->characters, arena, &changes, err) ||
        (changes.count && !mark_dictionary_words(target, unspaced, err)))
        return false;
    GecDifference last = {0};
    for (size_t i = 0; i <= changes.count; i++) {
        size_t end = i < changes.count ? changes.items[i].start : source->characters.count;
        if (end > last.end)
            memcpy(target->starts_word + last.target_end + 1, source->starts_word + last.end + 1,
                   end - last.end - 1);
        if (i < changes.count)
            cut_change(source, target, last = changes.items[i]);
    }
    return true;
}

char *gec_segment_like(const char *source_line, const char *corrected, GecArena *arena, GecError *err)
{
    Text source, target;
    GecArena *scratch = gec_arena_new(err);
    bool ok = scratch && read_text(source_line, scratch, &source, err) &&
              read_text(corrected, scratch, &target, err) &&
              (mark_spaces(&source, source_line) < 2 || carry_boundaries(&source, &target, scratch, err));
    char *line = ok ? join(&target, arena, err) : NULL;
    gec_arena_free(scratch);
    return line;
}
