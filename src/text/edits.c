#include "text/edits.h"

#include <math.h>
#include <string.h>

#include "text/characters.h"
#include "text/english.h"

static bool are_halves(const GecEdit *left, const GecEdit *right, const GecToken *tokens)
{
    if (left->end_token != right->first_token || left->first_token == left->end_token ||
        right->first_token == right->end_token)
        return false;
    const GecToken *second = &tokens[right->first_token];
    return second[-1].end == second->start && !gec_is_unspaced(gec_first_character(second->text)) &&
           gec_is_letter(gec_first_character(second[-1].text)) &&
           (gec_is_letter(gec_first_character(second->text)) || gec_is_clitic(second->text));
}

static void share_min_confidence(GecEdit *left, GecEdit *right)
{
    if (left->end_token == right->first_token)
        left->confidence = right->confidence = fmin(left->confidence, right->confidence);
}

bool gec_edits_link_adjacent(GecEdits *edits, const GecToken *tokens, GecArena *arena, GecError *err)
{
    for (size_t i = 1; i < edits->count; i++)
        share_min_confidence(&edits->items[i - 1], &edits->items[i]);
    for (size_t i = edits->count; i-- > 1;)
        share_min_confidence(&edits->items[i - 1], &edits->items[i]);
    size_t count = 0;
    for (const GecEdit *edit = edits->items; edit < edits->items + edits->count; edit++) {
        if (!count || !are_halves(&edits->items[count - 1], edit, tokens)) {
            edits->items[count++] = *edit;
            continue;
        }
        GecEdit *left = &edits->items[count - 1];
        left->type = *left->new_words ? left->type : edit->type;
        left->end_token = edit->end_token;
        if (!(left->new_words =
                  gec_arena_printf(arena, err, "%s%s%s", left->new_words,
                                   *left->new_words && *edit->new_words ? " " : "", edit->new_words)))
            return false;
    }
    edits->count = count;
    return true;
}

size_t gec_edits_end_of_group(GecEdits edits, size_t first)
{
    size_t end = first + 1;
    while (end < edits.count && edits.items[end - 1].end_token == edits.items[end].first_token)
        end++;
    return end;
}

char *gec_edits_apply(GecEdits edits, const char *line, GecArena *arena, GecError *err)
{
    size_t max_length = strlen(line), done = 0;
    for (size_t i = 0; i < edits.count; i++)
        max_length += strlen(edits.items[i].replacement);
    char *text = GEC_NEW(arena, char, max_length + 1, err), *cursor = text;
    if (!text)
        return NULL;
    for (const GecEdit *edit = edits.items; edit < edits.items + edits.count; edit++) {
        cursor = stpcpy(mempcpy(cursor, line + done, edit->start - done), edit->replacement);
        done = edit->end;
    }
    stpcpy(cursor, line + done);
    return text;
}
