#include "infer/proposals.h"

#include <string.h>

enum { BLOCK_LINES = 512 }; // whose hypotheses are held at once

static bool keep_edits(const GecProof *proof, GecArena *arena, GecProposal *proposal, GecError *err)
{
    GecLineEdits edits = proof->items->edits;
    *proposal = (GecProposal){{GEC_NEW(arena, GecLineEdit, edits.count, err), edits.count, edits.count},
                              proof->was_abandoned};
    bool ok = proposal->edits.items;
    for (size_t i = 0; ok && i < edits.count; i++) {
        const GecLineEdit *edit = &edits.items[i];
        const char *replacement = gec_arena_strndup(arena, edit->replacement, strlen(edit->replacement), err);
        proposal->edits.items[i] = (GecLineEdit){.confidence = edit->confidence,
                                                 .start = edit->start,
                                                 .end = edit->end,
                                                 .replacement = replacement};
        ok = replacement;
    }
    return ok;
}

GecProposal *gec_propose(const GecProofreader *proofreader, const char *const *lines, size_t n_lines,
                         GecArena *arena, GecError *err)
{
    GecProofreader own = *proofreader;
    own.reader.is_tokenized = own.search.wants_word_log_probs = true;
    own.min_confidence = 0;
    own.search.progress = NULL;
    gec_progress_set_total(proofreader->search.progress, (double)n_lines);
    size_t n_lambdas = own.search.n_lambdas;
    GecProposal *all = GEC_NEW(arena, GecProposal, n_lines * n_lambdas, err), *next = all;
    GecArena *scratch = all ? gec_arena_new(err) : NULL;
    bool ok = scratch;
    for (size_t first = 0; ok && first < n_lines; first += BLOCK_LINES, gec_arena_reset(scratch)) {
        size_t count = GEC_MIN(BLOCK_LINES, n_lines - first);
        const GecProof *proofs = gec_proofread(&own, lines + first, count, scratch, err);
        ok = proofs;
        for (size_t i = 0; ok && i < count * n_lambdas; i++, next++)
            if (i && proofs[i].items == proofs[i - 1].items)
                *next = next[-1];
            else
                ok = keep_edits(&proofs[i], arena, next, err);
        gec_progress_update(proofreader->search.progress, (double)(first + count), NULL);
    }
    gec_arena_free(scratch);
    return ok ? all : NULL;
}

size_t gec_proposal_count(const GecProposal *proposal, double min_confidence)
{
    size_t count = 0;
    for (size_t i = 0; i < proposal->edits.count; i++)
        count += proposal->edits.items[i].confidence >= min_confidence;
    return count;
}

const char *gec_proposal_apply(const GecProposal *proposal, double min_confidence, const char *line,
                               GecArena *arena, GecError *err)
{
    GecLineEdits kept = {.items = GEC_NEW(arena, GecLineEdit, proposal->edits.count, err)};
    if (!kept.items)
        return NULL;
    for (size_t i = 0; i < proposal->edits.count; i++)
        if (proposal->edits.items[i].confidence >= min_confidence)
            kept.items[kept.count++] = proposal->edits.items[i];
    return kept.count ? gec_edits_apply(kept, line, arena, err) : line;
}
