#include "score/resample.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"

enum { SITE_BOOTSTRAP, SITE_SWAP };

static void add_row(int64_t *sums, const GecStatistics *statistics, size_t sentence)
{
    for (int k = 0; k < statistics->width; k++)
        sums[k] += statistics->values[sentence * statistics->width + k];
}

static double score_of_sample(const GecStatistics *statistics, uint64_t key)
{
    int64_t sums[GEC_MOST_STATISTICS] = {0};
    for (uint32_t i = 0; i < statistics->n_sentences; i++)
        add_row(sums, statistics, (uint64_t)gec_random_bits(key, i) * statistics->n_sentences >> 32);
    return statistics->score(sums, statistics->parameter);
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

bool gec_bootstrap(const GecStatistics *system, const GecStatistics *baseline, GecResampling resampling,
                   GecInterval *interval, GecError *err)
{
    int count = resampling.n_resamples;
    double *scores = calloc(count, sizeof *scores);
    if (!scores)
        return gec_fail(err, "out of memory");
    for (int r = 0; r < count; r++) {
        uint64_t key = gec_random_key(gec_random_key(resampling.seed, SITE_BOOTSTRAP), r);
        scores[r] = score_of_sample(system, key) - (baseline ? score_of_sample(baseline, key) : 0);
    }
    qsort(scores, count, sizeof *scores, ascending);
    int n_in_tail = count / 40;
    *interval = (GecInterval){scores[n_in_tail], scores[count - 1 - n_in_tail]};
    free(scores);
    return true;
}

// Without a key, no sentence changes sides.
static double gap(const GecStatistics *a, const GecStatistics *b, const uint64_t *key)
{
    int64_t sums[2][GEC_MOST_STATISTICS] = {0};
    for (uint32_t i = 0; i < a->n_sentences; i++) {
        int side = key ? (int)(gec_random_bits(*key, i) >> 31) : 0;
        add_row(sums[side], a, i);
        add_row(sums[!side], b, i);
    }
    return fabs(a->score(sums[0], a->parameter) - a->score(sums[1], a->parameter));
}

double gec_paired_p_value(const GecStatistics *a, const GecStatistics *b, GecResampling resampling)
{
    const double rounding = 1e-12;
    double observed = gap(a, b, NULL);
    int n_as_wide = 0;
    for (int r = 0; r < resampling.n_resamples; r++) {
        uint64_t key = gec_random_key(gec_random_key(resampling.seed, SITE_SWAP), r);
        n_as_wide += gap(a, b, &key) >= observed - rounding;
    }
    return (n_as_wide + 1.0) / (resampling.n_resamples + 1.0); // the observed split is one of them
}
