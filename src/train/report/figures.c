#include "train/report/figures.h"

#include <math.h>
#include <string.h>

#include "train/report/markup.h"

static bool differs_from(const GecBenchmark *official, const json_t *method)
{
    const char *digest = gec_json_text(method, "gold_digest");
    json_int_t size_bytes = json_integer_value(json_object_get(method, "gold_bytes"));
    return official->digest ? *digest && strncmp(digest, official->digest, strlen(official->digest)) != 0
                            : size_bytes && (size_t)size_bytes != official->size_bytes;
}

static GecScoredSet *add_set(GecScoredSets *sets, const json_t *method, const char *split, GecArena *arena,
                             GecError *err)
{
    GecScoredSet *set = GEC_PUSH(arena, sets, err);
    if (!set)
        return NULL;
    const char *gold = gec_json_text(method, json_object_get(method, "gold") ? "gold" : "source");
    const GecBenchmark *benchmark =
        gec_benchmark_find(gold, json_integer_value(json_object_get(method, "sentences")));
    const char *file = strstr(gold, ", ") ? gold : basename(gold);
    *set = (GecScoredSet){method,
                          benchmark ? benchmark->name : file,
                          split,
                          gec_json_text(method, "metric"),
                          .benchmark = benchmark,
                          .is_unofficial = benchmark && differs_from(benchmark, method)};
    return set;
}

// The results of 0.3.0 have no floors, so each setting is a point of the curve.
static const json_t *score_of_setting(const json_t *sweep, GecSetting setting)
{
    const char *name = gec_setting_names[setting];
    if (json_object_get(sweep, "settings"))
        return json_object_get(json_object_get(sweep, "settings"), name);
    double lambda = setting == GEC_PLAIN ? 1 : gec_json_number(json_object_get(sweep, "chosen"), name);
    const json_t *points = json_object_get(sweep, "points");
    for (size_t i = 0; i < json_array_size(points); i++)
        if (fabs(gec_json_number(json_array_get(points, i), "lambda") - lambda) < 1e-6)
            return json_array_get(points, i);
    return NULL;
}

bool gec_scored_sets(const json_t *results, GecArena *arena, GecScoredSets *sets, GecError *err)
{
    const json_t *listed = json_object_get(results, "sets"), *sweep = json_object_get(results, "sweep");
    const json_t *test = json_object_get(results, "test"), *ged = json_object_get(results, "ged");
    GecScoredSet *set;
    *sets = (GecScoredSets){0};
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const json_t *entry = json_array_get(listed, i);
        if (!(set = add_set(sets, entry, gec_json_text(entry, "split"), arena, err)))
            return false;
        for (int s = 0; s < GEC_N_SETTINGS; s++)
            set->scores[s] = json_object_get(entry, gec_setting_names[s]);
    }
    if (!listed && test) {
        if (!(set = add_set(sets, test, "test", arena, err)))
            return false;
        set->scores[sweep ? GEC_BALANCE : GEC_PLAIN] = test;
    }
    if (sweep) {
        if (!(set = add_set(sets, sweep, "dev", arena, err)))
            return false;
        for (int s = 0; s < GEC_N_SETTINGS; s++)
            set->scores[s] = score_of_setting(sweep, s);
    }
    if (ged) {
        if (!(set = add_set(sets, ged, "dev", arena, err)))
            return false;
        set->metric = "ged";
        set->scores[GEC_PLAIN] = ged;
    }
    return true;
}

const char *gec_metric_title(const char *metric)
{
    static const char *const TITLES[][2] = {
        {"m2", "M2"}, {"errant", "ERRANT"}, {"gleu", "GLEU"}, {"ged", "detection"}};
    for (size_t i = 0; i < GEC_COUNT(TITLES); i++)
        if (strcmp(metric, TITLES[i][0]) == 0)
            return TITLES[i][1];
    return metric;
}

double gec_headline_of(const json_t *score)
{
    return gec_json_number(score, json_object_get(score, "gleu") ? "gleu" : "f");
}
