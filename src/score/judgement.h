// How one sentence's edits fare against one annotator's.
#pragma once

#include "base/arena.h"
#include "score/counts.h"
#include "score/resample.h"

typedef enum { GEC_HIT, GEC_FALSE_ALARM, GEC_MISS } GecVerdict;

static inline GecCounts gec_verdict_counts(GecVerdict verdict)
{
    return (GecCounts){verdict == GEC_HIT, verdict == GEC_FALSE_ALARM, verdict == GEC_MISS};
}

typedef struct {
    GecVerdict verdict;
    int start, end;
    const char *type;       // NULL where the metric has none
    const char *correction; // NULL where only detection is judged
} GecJudgedEdit;

typedef struct {
    int annotator;
    GecCounts counts;
    GEC_LIST(GecJudgedEdit) edits;
    bool is_approximate; // M2 only: past the size where the official tie-breaking is followed
} GecJudgement;

typedef GEC_LIST(GecJudgement) GecJudgements;

// Lists the edit and counts it. Its strings are not copied.
bool gec_judgement_add(GecJudgement *judgement, GecJudgedEdit edit, GecArena *arena, GecError *err);

GecCounts gec_judgements_total(GecJudgements sentences);

// For resampling their F at `beta`.
bool gec_judgements_statistics(GecJudgements sentences, double beta, GecArena *arena,
                               GecStatistics *statistics, GecError *err);

// A row of a table by type. The tiers of "R:VERB:SVA" are "R", "VERB:SVA" and the whole.
typedef enum { GEC_TIER_OPERATION, GEC_TIER_MAIN, GEC_TIER_FULL } GecTypeTier;

typedef struct {
    const char *type;
    GecCounts counts;
} GecTypeRow;

typedef GEC_LIST(GecTypeRow) GecTypeTable; // in byte order

bool gec_type_table(GecJudgements sentences, GecTypeTier tier, GecArena *arena, GecTypeTable *table,
                    GecError *err);
