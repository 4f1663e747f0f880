// The M2 scorer's row in the table of metrics.
#include "score/evaluate.h"

static bool judge(const GecSentenceJob *job, GecJudgements *candidates, GecError *err)
{
    return gec_maxmatch(job->hypothesis, job->gold, job->options->maxmatch, job->scratch, job->arena,
                        candidates, err);
}

const GecMetric gec_metric_m2 = {
    .label = "M2",
    .title = "M2 (MaxMatch)",
    .evaluate = gec_evaluation_judge_text,
    .judge = judge,
    .choose = gec_maxmatch_choose,
};
