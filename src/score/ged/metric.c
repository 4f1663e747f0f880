// Error detection's row in the table of metrics. It takes labels, edits or corrected text.
#include "score/evaluate.h"
#include "score/ged/detection.h"
#include "score/gold.h"

// Corrected text marks the words that its edits touch.
static bool marks_of_text(const GecEvaluationJob *job, GecM2 *marks, GecError *err)
{
    const GecM2 *gold = &job->set->gold;
    GecLines lines;
    if (!gec_evaluation_read_text(job, &lines, err))
        return false;
    GecM2Block *blocks = GEC_NEW(job->arena, GecM2Block, lines.count, err);
    GecAnnotator *annotator = blocks ? gec_annotator_open(job->set->language, err) : NULL;
    *marks = (GecM2){job->input.name, .blocks = {blocks, lines.count, lines.count}};
    bool ok = annotator;
    for (size_t i = 0; ok && i < lines.count; i++) {
        blocks[i] = (GecM2Block){.source = gold->blocks.items[i].source, .line = i + 1};
        gec_arena_reset(job->scratch);
        ok = gec_block_add_correction(&blocks[i], 0, job->result->hypotheses[i], annotator, job->scratch,
                                      job->arena, err) ||
             gec_fail_within(err, "%s:%zu", marks->name, i + 1);
    }
    gec_annotator_close(annotator);
    return ok;
}

static bool evaluate(const GecEvaluationJob *job, GecError *err)
{
    GecTableOptions options = {GEC_FORMAT_UNKNOWN, .may_be_text = true, .takes_any_label = true,
                               .holds_output = true};
    GecTable table;
    GecM2 marks;
    bool ok;
    if (gec_input_is_m2(&job->input))
        ok = gec_evaluation_read_edits(job, &marks, err);
    else if (!gec_table_read(&job->input, options, job->arena, &table, err))
        return false;
    else if (table.format == GEC_FORMAT_LABELS)
        ok = gec_labels_of_table(&table, job->warnings, job->arena, &marks, err) &&
             gec_check_pairing(&marks, &job->set->gold, err);
    else
        ok = marks_of_text(job, &marks, err);
    return ok && gec_judge_detection(&marks, &job->set->gold, job->arena, &job->result->sentences, err);
}

const GecMetric gec_metric_ged = {
    .label = "detection",
    .title = "Token-level detection",
    .takes_labels = true,
    .extracts_edits = true,
    .evaluate = evaluate,
};
