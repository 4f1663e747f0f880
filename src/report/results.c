#include "report/results.h"

#include <math.h>

#include "base/files.h"
#include "base/json.h"

bool gec_results_parse(json_t *json, GecArena *arena, GecResults *results, GecError *err)
{
    *results = (GecResults){.json = json};
    return json && gec_record_read(gec_results_fields, json, results, arena, err);
}

static json_t *read_json(const char *path, GecError *err)
{
    GecPath file;
    if (!gec_path_format(&file, err, gec_is_folder(path) ? "%s/results.json" : "%s", path))
        return NULL;
    json_error_t problem = {0};
    json_t *results;
    if (!gec_json_parse_file(file.text, &results, &problem, err))
        return NULL;
    if (json_is_object(json_object_get(results, "config")))
        return results;
    if (!gec_file_exists(file.text))
        gec_error_set(err, "there is no %s; expected the folder of a finished run", file.text);
    else if (!results)
        gec_error_set(err, "%s:%d: not valid JSON; expected a run's results.json", file.text, problem.line);
    else
        gec_error_set(err, "%s is not a run's results.json", file.text);
    json_decref(results);
    return NULL;
}

bool gec_results_read(const char *path, GecArena *arena, GecResults *results, GecError *err)
{
    return gec_results_parse(read_json(path, err), arena, results, err);
}

GecTrainingResult gec_training_of(const GecResults *results, const char *stage)
{
    GecTrainingResult training;
    gec_record_read(gec_training_fields, json_object_get(results->json, stage), &training, NULL,
                    NULL); // it has no lists
    return training;
}

GecMethod gec_no_method(void)
{
    GecMethod method;
    gec_record_clear(gec_method_fields, &method);
    return method;
}

GecScore gec_no_score(void)
{
    GecScore score = {0};
    gec_record_clear(gec_score_fields, &score);
    return score;
}

GecScore gec_score_of_counts(GecCounts counts)
{
    GecScore score = gec_no_score();
    score.tp = counts.tp;
    score.fp = counts.fp;
    score.fn = counts.fn;
    score.precision = gec_precision(counts);
    score.recall = gec_recall(counts);
    score.f = gec_f_score(counts, score.beta = GEC_STANDARD_BETA);
    return score;
}

double gec_headline_of(const GecScore *score)
{
    for (int i = 0; score && i < GEC_N_METRICS; i++)
        if (gec_metrics[i]->uses_references && !isnan(score->figures[i]))
            return score->figures[i];
    return score ? score->f : NAN;
}

bool gec_sweep_result_fill(GecSweepResult *result, const GecSweep *sweep, GecArena *arena, GecError *err)
{
    GecScore *settings = GEC_NEW(arena, GecScore, GEC_N_SETTINGS, err);
    if (!settings || !(result->points.items = GEC_NEW(arena, GecScore, sweep->n_points, err)))
        return false;
    result->method.metric = gec_metric_name(sweep->metric);
    result->method.sentences = (int64_t)sweep->n_lines;
    result->warning = gec_sweep_warning(sweep);
    for (const GecSweepPoint *point = sweep->points; point < sweep->points + sweep->n_points; point++) {
        GecScore *score = &result->points.items[result->points.count++];
        *score = gec_score_of_counts(point->counts[0]);
        score->lambda = point->lambda;
        score->abandoned = (int64_t)point->n_abandoned;
    }
    for (int s = 0; s < GEC_N_SETTINGS; s++) {
        const GecSweptSetting *swept = &sweep->settings[s];
        settings[s] = gec_score_of_counts(swept->counts);
        settings[s].lambda = swept->point.lambda;
        settings[s].min_confidence = swept->point.min_confidence;
        settings[s].interval = swept->interval;
        result->settings[s] = &settings[s];
        result->chosen[s] = s == GEC_PLAIN ? NAN : swept->point.lambda;
    }
    return true;
}
