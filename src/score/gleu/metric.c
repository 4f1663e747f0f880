// GLEU's row in the table of metrics.
#include "score/evaluate.h"
#include "score/gleu/gleu.h"

static bool evaluate(const GecEvaluationJob *job, GecError *err)
{
    const GecTestSet *set = job->set;
    GecGleuInput input = {.source = set->source,
                          .references = set->references,
                          .n_references = set->n_references,
                          .by_characters = set->language == GEC_LANGUAGE_CHARACTERS};
    GecGleu gleu;
    if (!gec_evaluation_read_text(job, &input.hypothesis, err) || !gec_gleu(&input, job->arena, &gleu, err))
        return false;
    job->result->score = gleu.mean;
    job->result->deviation = gleu.deviation;
    job->result->sentence_scores = gleu.sentence_scores;
    job->result->statistics = gleu.statistics;
    return true;
}

const GecMetric gec_metric_gleu = {
    .label = "GLEU", .title = "GLEU", .uses_references = true, .evaluate = evaluate};
