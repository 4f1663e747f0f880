#include "infer/policy.h"

#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/choice.h"
#include "base/json.h"
#include "base/name.h"

const char *const gec_setting_names[GEC_N_SETTINGS] = {"plain", "precision", "balance", "recall"};

static const double MAX_WEIGHT = 1e6;

static GecName feature_name(int feature)
{
    static const char *const OF_EDIT[GEC_FEATURE_FIRST_VOTE] = {
        "bias",     "log_odds",      "length", "touches", "sentence_edits", "sentence_length",
        "detected", "detected_type", "speller"};
    static const char *const OF_VOTE[GEC_N_VOTE_FEATURES] = {"proposed", "made", "log_odds"};
    int vote = feature - GEC_FEATURE_FIRST_VOTE;
    return vote < 0
               ? gec_name("%s", OF_EDIT[feature])
               : gec_name("member_%d_%s", vote / GEC_N_VOTE_FEATURES, OF_VOTE[vote % GEC_N_VOTE_FEATURES]);
}

GecOperatingPoint gec_policy_point(const GecEditPolicy *policy, GecSetting setting)
{
    if (setting == GEC_PLAIN)
        return (GecOperatingPoint){1, 0};
    if (policy->is_swept)
        return policy->points[setting];
    return setting == GEC_BALANCE ? (GecOperatingPoint){1, GEC_DEFAULT_FLOOR} : (GecOperatingPoint){NAN, NAN};
}

bool gec_lambda_parse(const char *option, const char *text, double *lambda, GecError *err)
{
    char *end;
    *lambda = strtod(text, &end);
    return gec_choice_index(GEC_SETTING_CHOICES, text) >= 0 ||
           (!*end && *lambda > 0 && *lambda <= GEC_MAX_LAMBDA) ||
           gec_fail_usage(
               err,
               "%s takes precision, balance, recall, plain or a number above 0 and up to %d, not '%.40s'",
               option, GEC_MAX_LAMBDA, text);
}

static json_t *with_weight(json_t *weights, const char *name, double weight)
{
    return weight == 0 ? weights : gec_json_merged(weights, json_pack("{sf}", name, weight));
}

static json_t *calibration_json(const GecCalibration *calibration)
{
    if (!calibration->n_edits)
        return json_null();
    json_t *weights = json_object();
    for (int i = 0; i < GEC_N_FEATURES; i++)
        weights = with_weight(weights, feature_name(i).text, calibration->features[i]);
    for (int i = 0; i < GEC_N_ERROR_TYPES; i++)
        weights = with_weight(weights, gec_error_type_name(i).text, calibration->types[i]);
    return json_pack("{si so}", "edits", calibration->n_edits, "weights", weights);
}

json_t *gec_policy_json(const GecEditPolicy *policy)
{
    json_t *lambdas = policy->is_swept ? json_object() : json_null(), *floors = json_copy(lambdas);
    for (int s = GEC_PRECISION; policy->is_swept && s < GEC_N_SETTINGS; s++) {
        lambdas = gec_json_merged(lambdas, json_pack("{sf}", gec_setting_names[s], policy->points[s].lambda));
        floors = gec_json_merged(floors,
                                 json_pack("{sf}", gec_setting_names[s], policy->points[s].min_confidence));
    }
    return json_pack("{so so so}", "lambdas", lambdas, "floors", floors, "calibration",
                     calibration_json(&policy->calibration));
}

// An absent number is 0.
static bool read_number(const json_t *object, const char *key, const char *what, double min, double max,
                        double *number, GecError *err)
{
    const json_t *value = json_object_get(object, key);
    *number = json_number_value(value);
    if (value && !json_is_number(value))
        return gec_fail(err, "its %s for %s is not a number", what, key);
    return (*number >= min && *number <= max) ||
           gec_fail(err, "its %s for %s is %g, but must be from %g to %g", what, key, *number, min, max);
}

static bool read_calibration(const json_t *stored, GecCalibration *calibration, GecError *err)
{
    const json_t *weights = json_object_get(stored, "weights");
    calibration->n_edits = (int)fmin(fmax(json_number_value(json_object_get(stored, "edits")), 0), 1e9);
    bool ok = true;
    for (int i = 0; ok && i < GEC_N_FEATURES; i++)
        ok = read_number(weights, feature_name(i).text, "weight", -MAX_WEIGHT, MAX_WEIGHT,
                         &calibration->features[i], err);
    for (int i = 0; ok && i < GEC_N_ERROR_TYPES; i++)
        ok = read_number(weights, gec_error_type_name(i).text, "weight", -MAX_WEIGHT, MAX_WEIGHT,
                         &calibration->types[i], err);
    return ok;
}

// Formats 1 and 2 have no floors, and their λ values were chosen without any.
bool gec_policy_read(const json_t *object, GecEditPolicy *policy, GecError *err)
{
    const json_t *lambdas = json_object_get(object, "lambdas"), *floors = json_object_get(object, "floors");
    *policy = (GecEditPolicy){.is_swept = !json_is_null(lambdas)};
    for (int s = GEC_PRECISION; policy->is_swept && s < GEC_N_SETTINGS; s++) {
        const char *name = gec_setting_names[s];
        if (!json_is_number(json_object_get(lambdas, name)))
            return gec_fail(err, "it has no lambda for %s", name);
        if (!read_number(lambdas, name, "lambda", 0, GEC_MAX_LAMBDA, &policy->points[s].lambda, err) ||
            !read_number(floors, name, "floor", 0, 1, &policy->points[s].min_confidence, err))
            return false;
    }
    return read_calibration(json_object_get(object, "calibration"), &policy->calibration, err);
}
