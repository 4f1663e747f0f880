#include "serve/findings.h"

#include <string.h>

#include "proofread/messages.h"
#include "text/characters.h"

enum { MAX_WORD_BYTES = 64 };

typedef struct {
    const char *text;
    const int32_t *origins;
} Text;

// Edits [first, end_edit), and the bytes that stand for them.
typedef struct {
    size_t start, end, first, end_edit;
} Group;

size_t gec_utf16_units(const char *start, const char *end)
{
    size_t count = 0;
    for (; start < end; start++)
        count += ((*start & 0xC0) != 0x80) + ((unsigned char)*start >= 0xF0);
    return count;
}

static bool is_one_stretch(Text text, size_t start, size_t end)
{
    for (size_t at = start; text.origins && at < end; at++)
        if (text.origins[at] == GEC_NO_ORIGIN || (at > start && text.origins[at] != text.origins[at - 1] + 1))
            return false;
    return true;
}

static bool is_in_word(int32_t code_point)
{
    return gec_is_letter_or_digit(code_point) && !gec_is_unspaced(code_point);
}

static bool splits_word(Text text, size_t at)
{
    return is_in_word(gec_character_before(text.text, text.text + at)) &&
           is_in_word(gec_first_character(text.text + at));
}

// Takes one more character on a side, and returns it. It returns 0 at a line end or at markup.
static int32_t take_character(Text text, bool is_after, Group *group)
{
    const char *cursor = text.text + group->end;
    int32_t taken =
        is_after ? gec_utf8_next(&cursor) : gec_character_before(text.text, text.text + group->start);
    size_t start = group->start - (is_after || !taken ? 0 : gec_utf8_put(taken, (char[4]){0}));
    if (!taken || taken == '\n' || taken == '\r' || !is_one_stretch(text, start, cursor - text.text))
        return 0;
    group->start = start;
    group->end = cursor - text.text;
    return taken;
}

static bool take_neighbour(Text text, bool is_after, Group *group)
{
    Group wider = *group;
    int32_t taken = ' ';
    while (taken == ' ' && wider.end - wider.start < MAX_WORD_BYTES)
        taken = take_character(text, is_after, &wider);
    if (taken)
        *group = wider;
    return taken;
}

// An insertion goes over the word that it will stand against, and a part of a word over all of it.
static Group widen(Text text, const GecEdit *edit, size_t index)
{
    Group group = {edit->start, edit->end, index, index + 1};
    size_t length = strlen(edit->replacement);
    bool leads = length && edit->replacement[length - 1] == ' ';
    if (group.start == group.end && !take_neighbour(text, leads, &group))
        take_neighbour(text, !leads, &group);
    while (edit->start - group.start < MAX_WORD_BYTES && splits_word(text, group.start) &&
           take_character(text, false, &group)) {
    }
    while (group.end - edit->end < MAX_WORD_BYTES && splits_word(text, group.end) &&
           take_character(text, true, &group)) {
    }
    return group;
}

static bool describe(const char *text, GecEdits edits, Group group, GecArena *arena, GecFinding *finding,
                     GecError *err)
{
    size_t count = group.end_edit - group.first;
    const GecEdit *first = &edits.items[group.first];
    GecEdits own = {GEC_COPY(arena, first, count, err), count, count};
    const char *old = gec_arena_strndup(arena, text + group.start, group.end - group.start, err);
    if (!own.items || !old)
        return false;
    GecEdit whole = {.type = first->type, .confidence = 1, .start = group.start, .end = group.end};
    for (GecEdit *edit = own.items; edit < own.items + count; edit++) {
        edit->start -= group.start;
        edit->end -= group.start;
        whole.confidence = GEC_MIN(whole.confidence, edit->confidence);
        if (strcmp(edit->type, first->type) != 0)
            whole.type = strchr(first->type, ':') ? "R:OTHER" : "R";
    }
    if (!(whole.replacement = gec_edits_apply(own, old, arena, err)))
        return false;
    *finding = (GecFinding){group.start,
                            group.end,
                            whole.replacement,
                            whole.type,
                            gec_edit_message(count > 1 ? &whole : first, text, arena, err),
                            whole.confidence,
                            count == 1 && first->start == first->end};
    return finding->message;
}

bool gec_findings_make(const char *text, const int32_t *origins, GecEdits edits, GecArena *arena,
                       GecFindingList *findings, GecError *err)
{
    *findings = (GecFindingList){0};
    Group *groups = GEC_NEW(arena, Group, edits.count, err);
    size_t count = 0;
    for (size_t i = 0; groups && i < edits.count; i++) {
        Group group = widen((Text){text, origins}, &edits.items[i], i);
        for (; count && (groups[count - 1].end >= group.start || edits.items[group.first].continues);
             count--) {
            Group last = groups[count - 1];
            group =
                (Group){GEC_MIN(last.start, group.start), GEC_MAX(last.end, group.end), last.first, i + 1};
        }
        groups[count++] = group;
    }
    for (size_t i = 0; i < count; i++) {
        if (groups[i].start == groups[i].end ||
            !is_one_stretch((Text){text, origins}, groups[i].start, groups[i].end))
            continue;
        GecFinding *finding = GEC_PUSH(arena, findings, err);
        if (!finding || !describe(text, edits, groups[i], arena, finding, err))
            return false;
    }
    return groups;
}
