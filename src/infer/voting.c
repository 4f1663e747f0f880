#include "infer/voting.h"

#include <string.h>

typedef struct {
    size_t start, end;
    const char *text;
    int n_votes;
    bool is_made;
} Proposal;

typedef GEC_LIST(Proposal) Proposals;

static bool add_vote(Proposals *proposals, size_t start, size_t end, GecWords words, GecArena *arena,
                     GecError *err)
{
    const char *text = gec_words_join(words, arena, err);
    if (!text)
        return false;
    for (Proposal *known = proposals->items; known < proposals->items + proposals->count; known++)
        if (known->start == start && known->end == end && strcmp(known->text, text) == 0)
            return ++known->n_votes;
    Proposal *slot = GEC_PUSH(arena, proposals, err);
    if (slot)
        *slot = (Proposal){start, end, text, .n_votes = 1};
    return slot;
}

// Words that are replaced one for one get a vote each, unless they only move.
static bool add_votes(Proposals *proposals, GecTypedEdit edit, GecWords source, GecWords corrected,
                      GecArena *arena, GecError *err)
{
    GecWords words = gec_words_between(corrected, edit.corrected_start, edit.corrected_end);
    bool do_words_move = false;
    for (size_t i = 0; words.count == edit.end - edit.start && i < words.count; i++)
        for (size_t j = 0; j < words.count; j++)
            do_words_move |= i != j && strcasecmp(words.items[i], source.items[edit.start + j]) == 0;
    if (words.count != edit.end - edit.start || do_words_move)
        return add_vote(proposals, edit.start, edit.end, words, arena, err);
    for (size_t i = 0; i < words.count; i++)
        if (strcmp(words.items[i], source.items[edit.start + i]) != 0 &&
            !add_vote(proposals, edit.start + i, edit.start + i + 1, gec_words_between(words, i, i + 1),
                      arena, err))
            return false;
    return true;
}

static bool clashes(const Proposal *a, const Proposal *b)
{
    return (a->start < b->end && b->start < a->end) || (a->start == b->start && a->end == b->end);
}

static void choose(Proposals proposals, int n_systems, int min_votes)
{
    for (int n_votes = n_systems; n_votes >= min_votes; n_votes--)
        for (Proposal *next = proposals.items; next < proposals.items + proposals.count; next++) {
            bool is_free = next->n_votes == n_votes;
            for (size_t i = 0; is_free && i < proposals.count; i++)
                is_free = !(proposals.items[i].is_made && clashes(&proposals.items[i], next));
            next->is_made |= is_free;
        }
}

static const Proposal *made_at(Proposals proposals, size_t start, bool inserts)
{
    for (const Proposal *made = proposals.items; made < proposals.items + proposals.count; made++)
        if (made->is_made && made->start == start && (made->end == start) == inserts)
            return made;
    return NULL;
}

static char *apply(GecWords source, Proposals proposals, GecArena *arena, GecError *err)
{
    GecWords words = {GEC_NEW(arena, const char *, 2 * source.count + 1, err), 0};
    for (size_t at = 0; words.items && at <= source.count;) {
        const Proposal *inserted = made_at(proposals, at, true), *replaced = made_at(proposals, at, false);
        if (inserted)
            words.items[words.count++] = inserted->text;
        if (at < source.count && (!replaced || *replaced->text))
            words.items[words.count++] = replaced ? replaced->text : source.items[at];
        at = replaced ? replaced->end : at + 1;
    }
    return words.items ? gec_words_join(words, arena, err) : NULL;
}

char *gec_vote(const GecAnnotator *annotator, GecWords source, const GecWords *hypotheses, size_t count,
               int min_votes, GecArena *arena, GecError *err)
{
    Proposals proposals = {0};
    for (size_t h = 0; h < count; h++) {
        GecTypedEdits edits = {0};
        bool ok = gec_annotate(annotator, source, hypotheses[h], arena, &edits, err);
        for (size_t i = 0; ok && i < edits.count; i++) {
            GecTypedEdit edit = edits.items[i];
            // Insertions at one place are one proposal.
            while (edit.start == edit.end && i + 1 < edits.count && edits.items[i + 1].end == edit.end)
                edit.corrected_end = edits.items[++i].corrected_end;
            ok = add_votes(&proposals, edit, source, hypotheses[h], arena, err);
        }
        if (!ok)
            return NULL;
    }
    choose(proposals, (int)count, min_votes);
    return apply(source, proposals, arena, err);
}
