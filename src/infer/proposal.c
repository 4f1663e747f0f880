#include "infer/proposal.h"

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
    GecEdits kept = {.items = GEC_NEW(arena, GecEdit, proposal->edits.count, err)};
    if (!kept.items)
        return NULL;
    for (size_t i = 0; i < proposal->edits.count; i++)
        if (proposal->edits.items[i].confidence >= min_confidence)
            kept.items[kept.count++] = proposal->edits.items[i];
    return kept.count ? gec_edits_apply(kept, line, arena, err) : line;
}
