#include "report/scored_sets.h"

#include <math.h>
#include <string.h>

static bool differs_from(const GecBenchmark *official, const GecMethod *method)
{
    const char *digest = method->gold_digest;
    return official->digest ? *digest && strncmp(digest, official->digest, strlen(official->digest)) != 0
                            : method->gold_bytes > 0 && (size_t)method->gold_bytes != official->size_bytes;
}

static GecScoredSet *add_set(GecScoredSets *sets, const GecMethod *method, const char *split, GecArena *arena,
                             GecError *err)
{
    GecScoredSet *set = GEC_PUSH(arena, sets, err);
    if (!set)
        return NULL;
    const char *gold = *method->gold ? method->gold : method->source;
    const GecBenchmark *benchmark = gec_benchmark_find(gold, method->sentences);
    const char *file = strstr(gold, ", ") ? gold : basename(gold);
    *set = (GecScoredSet){method,
                          benchmark ? benchmark->name : file,
                          split,
                          method->metric,
                          .benchmark = benchmark,
                          .is_unofficial = benchmark && differs_from(benchmark, method)};
    return set;
}

// The results of 0.3.0 have no floors, so each setting is a point of the curve.
static const GecScore *score_of_setting(const GecSweepResult *sweep, GecSetting setting)
{
    if (sweep->settings[setting])
        return sweep->settings[setting];
    double lambda = setting == GEC_PLAIN ? 1 : sweep->chosen[setting];
    for (size_t i = 0; i < sweep->points.count; i++)
        if (fabs(sweep->points.items[i].lambda - lambda) < 1e-6)
            return &sweep->points.items[i];
    return NULL;
}

bool gec_scored_sets(const GecResults *results, GecArena *arena, GecScoredSets *sets, GecError *err)
{
    GecScoredSet *set;
    *sets = (GecScoredSets){0};
    for (size_t i = 0; i < results->sets.count; i++) {
        const GecSetResult *entry = &results->sets.items[i];
        if (!(set = add_set(sets, &entry->method, entry->method.split, arena, err)))
            return false;
        memcpy((void *)set->scores, (const void *)entry->settings, sizeof set->scores);
    }
    if (!results->sets.count && results->test) {
        if (!(set = add_set(sets, &results->test->method, "test", arena, err)))
            return false;
        set->scores[results->sweep ? GEC_BALANCE : GEC_PLAIN] = &results->test->score;
    }
    if (results->sweep) {
        if (!(set = add_set(sets, &results->sweep->method, "dev", arena, err)))
            return false;
        for (int s = 0; s < GEC_N_SETTINGS; s++)
            set->scores[s] = score_of_setting(results->sweep, s);
    }
    if (results->ged) {
        if (!(set = add_set(sets, &results->ged->method, "dev", arena, err)))
            return false;
        set->metric = gec_metric_name(&gec_metric_ged);
        set->scores[GEC_PLAIN] = &results->ged->score;
    }
    return true;
}

const char *gec_metric_title(const char *metric)
{
    return gec_metric_named(metric) ? gec_metric_named(metric)->label : metric;
}

bool gec_has_one_figure(const char *metric)
{
    return gec_metric_named(metric) && gec_metric_named(metric)->uses_references;
}
