#include "infer/combination.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Each member also runs at a higher λ. An edit that two members nearly make may be better than one that a
// single member does.
enum { USUAL, BOLD, N_MANNERS };
static const double BOLD_LAMBDA = 2.5;

typedef struct {
    GecEdit edit;
    GecVote votes[GEC_MAX_COMBINED];
    size_t place; // in the order of proposal
    bool is_chosen;
} Candidate;

typedef GEC_LIST(Candidate) Candidates;

static bool are_same(const GecEdit *a, const GecEdit *b)
{
    return a->first_token == b->first_token && a->end_token == b->end_token &&
           strcmp(a->new_words, b->new_words) == 0;
}

// A candidate's confidence is the members' mean probability of it.
static bool add_votes(Candidates *all, GecEdits edits, int member, int n_members, bool is_usual,
                      GecArena *arena, GecError *err)
{
    for (const GecEdit *edit = edits.items; edit < edits.items + edits.count; edit++) {
        size_t at = 0;
        while (at < all->count && !are_same(&all->items[at].edit, edit))
            at++;
        bool is_new = at == all->count;
        Candidate *candidate = is_new ? GEC_PUSH(arena, all, err) : &all->items[at];
        if (!candidate)
            return false;
        if (is_new) {
            *candidate = (Candidate){*edit, .place = at};
            candidate->edit.confidence = 0;
        }
        if (candidate->votes[member].is_proposed)
            continue;
        candidate->votes[member] = (GecVote){true, is_usual, edit->confidence};
        candidate->edit.confidence += edit->confidence / n_members;
    }
    return true;
}

static int by_falling_confidence(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    return a->edit.confidence != b->edit.confidence ? (a->edit.confidence < b->edit.confidence ? 1 : -1)
                                                    : (a->place > b->place) - (a->place < b->place);
}

static int by_position(const void *left, const void *right)
{
    const GecEdit *a = &((const Candidate *)left)->edit, *b = &((const Candidate *)right)->edit;
    size_t first = a->first_token + a->end_token, second = b->first_token + b->end_token;
    return (first > second) - (first < second);
}

// Edits that touch stand or fall together, so they must be one member's in its usual manner, or have the same
// votes.
static bool can_touch(const Candidate *a, const Candidate *b)
{
    bool are_alike = true;
    for (int m = 0; m < GEC_MAX_COMBINED; m++) {
        if (a->votes[m].is_made && b->votes[m].is_made)
            return true;
        are_alike &=
            a->votes[m].is_proposed == b->votes[m].is_proposed && a->votes[m].is_made == b->votes[m].is_made;
    }
    return are_alike;
}

static bool conflict(const Candidate *a, const Candidate *b)
{
    const GecEdit *x = &a->edit, *y = &b->edit;
    if (x->end_token < y->first_token || y->end_token < x->first_token)
        return false;
    bool overlap = (x->first_token < y->end_token && y->first_token < x->end_token) ||
                   (x->first_token == y->first_token && x->end_token == y->end_token);
    return overlap || !can_touch(a, b);
}

static bool choose(Candidates all, GecArena *arena, GecEdits *edits, GecError *err)
{
    if (!all.count)
        return true;
    qsort(all.items, all.count, sizeof *all.items, by_falling_confidence);
    for (size_t i = 0; i < all.count; i++) {
        all.items[i].is_chosen = true;
        for (size_t j = 0; j < i && all.items[i].is_chosen; j++)
            all.items[i].is_chosen = !all.items[j].is_chosen || !conflict(&all.items[i], &all.items[j]);
    }
    qsort(all.items, all.count, sizeof *all.items, by_position);
    for (size_t i = 0; i < all.count; i++) {
        if (!all.items[i].is_chosen)
            continue;
        GecEdit *edit = GEC_PUSH(arena, edits, err);
        if (!edit)
            return false;
        *edit = all.items[i].edit;
        edit->votes = all.items[i].votes;
    }
    return true;
}

static bool merge_cuts(GecCandidates *merged, const GecCandidates *own, GecArena *arena, GecError *err)
{
    if (!own->n_cuts)
        return true;
    size_t *cuts = GEC_NEW(arena, size_t, merged->n_cuts + own->n_cuts, err), count = 0;
    for (size_t i = 0, j = 0; cuts && (i < merged->n_cuts || j < own->n_cuts); count++) {
        cuts[count] = j == own->n_cuts || (i < merged->n_cuts && merged->cuts[i] < own->cuts[j])
                          ? merged->cuts[i]
                          : own->cuts[j];
        i += i < merged->n_cuts && merged->cuts[i] == cuts[count];
        j += j < own->n_cuts && own->cuts[j] == cuts[count];
    }
    merged->n_cuts = count;
    return (merged->cuts = cuts);
}

// `proposals` has each member's results for the sentence; its manners at this λ are `n_lambdas` apart.
static bool merge(const GecCandidates *const *proposals, int n_members, int n_lambdas, GecArena *arena,
                  GecCandidates *merged, GecError *err)
{
    Candidates all = {0};
    *merged = (GecCandidates){GEC_NEW(arena, GecCandidate, 1, err), 1, .was_abandoned = true};
    if (!merged->items)
        return false;
    for (int m = 0; m < n_members; m++) {
        merged->was_abandoned &= proposals[m]->was_abandoned;
        if (!merge_cuts(merged, proposals[m], arena, err))
            return false;
        for (size_t manner = 0; manner < N_MANNERS; manner++)
            if (!add_votes(&all, proposals[m][manner * n_lambdas].items->edits, m, n_members, manner == USUAL,
                           arena, err))
                return false;
    }
    merged->items->score = NAN;
    return choose(all, arena, &merged->items->edits, err);
}

static const GecCorrectorSettings *members_settings(const GecCorrectorSettings *own, GecArena *arena,
                                                    GecError *err)
{
    int count = own->lambdas.count;
    GecCorrectorSettings *settings = GEC_NEW(arena, GecCorrectorSettings, 1, err);
    double *lambdas = settings ? GEC_NEW(arena, double, N_MANNERS *(size_t)count, err) : NULL;
    if (!lambdas)
        return NULL;
    for (int l = 0; l < count; l++) {
        lambdas[l] = own->lambdas.items[l];
        lambdas[count + l] = BOLD_LAMBDA * lambdas[l];
    }
    *settings = (GecCorrectorSettings){
        {lambdas, N_MANNERS * count}, .beam = own->beam, .batch = own->batch, .wants_confidence = true};
    return settings;
}

static bool propose(GecCorrector *corrector, const GecCorrectorInput *inputs, size_t n_inputs,
                    GecArena *arena, GecCandidates **results, GecError *err)
{
    const GecCombination *combination = (GecCombination *)corrector;
    GecCorrectorInput *asked = GEC_NEW(arena, GecCorrectorInput, n_inputs, err);
    GecCandidates **answers = GEC_NEW(arena, GecCandidates *, combination->n_members * n_inputs, err);
    bool ok = asked && answers;
    for (size_t i = 0; ok && i < n_inputs; i++) {
        asked[i] = inputs[i];
        ok = (asked[i].settings = i && inputs[i].settings == inputs[i - 1].settings
                                      ? asked[i - 1].settings
                                      : members_settings(inputs[i].settings, arena, err));
    }
    for (int m = 0; ok && m < combination->n_members; m++)
        ok = combination->members[m]->propose(combination->members[m], asked, n_inputs, arena,
                                              answers + m * n_inputs, err);
    for (size_t i = 0; ok && i < n_inputs; i++) {
        int n_lambdas = inputs[i].settings->lambdas.count;
        ok = (results[i] = GEC_NEW(arena, GecCandidates, n_lambdas, err));
        for (int l = 0; ok && l < n_lambdas; l++) {
            const GecCandidates *proposals[GEC_MAX_COMBINED];
            for (int m = 0; m < combination->n_members; m++)
                proposals[m] = &answers[m * n_inputs + i][l];
            ok = merge(proposals, combination->n_members, n_lambdas, arena, &results[i][l], err);
        }
    }
    return ok;
}

static bool knows(const GecCorrector *corrector, int32_t code_point)
{
    const GecCombination *combination = (const GecCombination *)corrector;
    for (int m = 0; m < combination->n_members; m++)
        if (!combination->members[m]->knows(combination->members[m], code_point))
            return false;
    return true;
}

GecCombination gec_combination(GecCorrector *const *members, int n_members, GecTextStyle style)
{
    GecCombination combination = {{propose, knows, .style = style}, .n_members = n_members};
    for (int m = n_members - 1; m >= 0; m--) {
        combination.members[m] = members[m];
        combination.base.loses_unknown |= members[m]->loses_unknown;
        if (members[m]->detector.bert)
            combination.base.detector = members[m]->detector;
        if (members[m]->speller)
            combination.base.speller = members[m]->speller;
    }
    return combination;
}
