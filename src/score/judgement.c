#include "score/judgement.h"

#include <stdlib.h>
#include <string.h>

bool gec_judgement_add(GecJudgement *judgement, GecJudgedEdit edit, GecArena *arena, GecError *err)
{
    GecJudgedEdit *slot = GEC_PUSH(arena, &judgement->edits, err);
    if (!slot)
        return false;
    *slot = edit;
    judgement->counts = gec_counts_add(judgement->counts, gec_verdict_counts(edit.verdict));
    return true;
}

GecCounts gec_judgements_total(GecJudgements sentences)
{
    GecCounts total = {0};
    for (size_t i = 0; i < sentences.count; i++)
        total = gec_counts_add(total, sentences.items[i].counts);
    return total;
}

// Types without an operation prefix, such as UNK or another corpus's own, are the same in every tier.
static const char *type_in_tier(const char *type, GecTypeTier tier)
{
    if (!type)
        return "(no type)";
    if (tier == GEC_TIER_FULL || !*type || !strchr("MRU", *type) || type[1] != ':')
        return type;
    if (tier == GEC_TIER_MAIN)
        return type + 2;
    return *type == 'M' ? "M" : *type == 'R' ? "R" : "U";
}

static int by_type(const void *a, const void *b)
{
    return strcmp(((const GecTypeRow *)a)->type, ((const GecTypeRow *)b)->type);
}

bool gec_type_table(GecJudgements sentences, GecTypeTier tier, GecArena *arena, GecTypeTable *table,
                    GecError *err)
{
    GecTypeTable rows = {0};
    for (size_t i = 0; i < sentences.count; i++) {
        for (size_t k = 0; k < sentences.items[i].edits.count; k++) {
            const GecJudgedEdit *edit = &sentences.items[i].edits.items[k];
            GecTypeRow *row = GEC_PUSH(arena, &rows, err);
            if (!row)
                return false;
            *row = (GecTypeRow){type_in_tier(edit->type, tier), gec_verdict_counts(edit->verdict)};
        }
    }
    if (rows.count)
        qsort(rows.items, rows.count, sizeof *rows.items, by_type);

    size_t n_types = 0;
    for (size_t i = 0; i < rows.count; i++) {
        GecTypeRow *last = n_types ? &rows.items[n_types - 1] : NULL;
        if (last && by_type(last, &rows.items[i]) == 0)
            last->counts = gec_counts_add(last->counts, rows.items[i].counts);
        else
            rows.items[n_types++] = rows.items[i];
    }
    rows.count = n_types;
    *table = rows;
    return true;
}

static double f_score_of_sums(const int64_t *sums, double beta)
{
    return gec_f_score((GecCounts){sums[0], sums[1], sums[2]}, beta);
}

bool gec_judgements_statistics(GecJudgements sentences, double beta, GecArena *arena,
                               GecStatistics *statistics, GecError *err)
{
    enum { WIDTH = sizeof(GecCounts) / sizeof(int64_t) };
    int64_t *values = GEC_NEW(arena, int64_t, WIDTH * sentences.count, err);
    for (size_t i = 0; values && i < sentences.count; i++)
        memcpy(&values[WIDTH * i], &sentences.items[i].counts, sizeof(GecCounts));
    *statistics = (GecStatistics){values, sentences.count, WIDTH, f_score_of_sums, beta};
    return values;
}
