#include "score/counts.h"

static double share(int64_t part, int64_t whole)
{
    return whole ? (double)part / (double)whole : 1;
}

double gec_precision(GecCounts counts)
{
    return share(counts.tp, counts.tp + counts.fp);
}

double gec_recall(GecCounts counts)
{
    return share(counts.tp, counts.tp + counts.fn);
}

double gec_f_score(GecCounts counts, double beta)
{
    double precision = gec_precision(counts), recall = gec_recall(counts);
    double divisor = beta * beta * precision + recall;
    return divisor != 0 ? (1 + beta * beta) * precision * recall / divisor : 0;
}

json_t *gec_counts_json(GecCounts counts, double beta)
{
    return json_pack("{sI sI sI sf sf sf sf}", "tp", (json_int_t)counts.tp, "fp", (json_int_t)counts.fp, "fn",
                     (json_int_t)counts.fn, "precision", gec_precision(counts), "recall", gec_recall(counts),
                     "f", gec_f_score(counts, beta), "beta", beta);
}
