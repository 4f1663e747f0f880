#include "infer/calibration.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double LEAST_PROBABILITY = 1e-4; // so that log-odds are finite
enum { USUAL_SENTENCE_TOKENS = 20 };

static double log_odds(double probability)
{
    double bounded = fmin(fmax(probability, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY);
    return log(bounded / (1 - bounded));
}

static double logistic(double x)
{
    return 1 / (1 + exp(-x));
}

static size_t count_words(const char *words)
{
    size_t count = *words != 0;
    for (; *words; words++)
        count += *words == ' ';
    return count;
}

// The detector's mean probability of a label, over the words that it learnt to mark for such an edit.
static double detect(GecEditedSentence sentence, const GecEdit *edit, int label)
{
    size_t first = GEC_MIN(edit->first_token - sentence.first_token, sentence.n_tokens - 1);
    size_t count = GEC_MAX(edit->end_token - edit->first_token, 1);
    double sum = 0;
    for (size_t word = first; word < first + count; word++)
        sum += sentence.labels[word * sentence.n_labels + label];
    return sum / (double)count;
}

static void add_votes(const GecVote *votes, double *features)
{
    for (int m = 0; m < GEC_MAX_COMBINED; m++, features += GEC_N_VOTE_FEATURES) {
        features[GEC_VOTE_PROPOSED] = votes[m].is_proposed;
        features[GEC_VOTE_MADE] = votes[m].is_made;
        features[GEC_VOTE_LOG_ODDS] = votes[m].is_proposed ? log_odds(votes[m].probability) : 0;
    }
}

bool gec_edits_fill_features(GecEdits edits, GecEditedSentence sentence, GecArena *arena, GecError *err)
{
    for (size_t i = 0; i < edits.count; i++) {
        GecEdit *edit = &edits.items[i];
        double *features = GEC_NEW(arena, double, GEC_N_FEATURES, err);
        if (!(edit->features = features))
            return false;
        features[GEC_FEATURE_BIAS] = 1;
        features[GEC_FEATURE_LOG_ODDS] = log_odds(edit->confidence);
        features[GEC_FEATURE_LENGTH] = log(
            (double)GEC_MAX(GEC_MAX(edit->end_token - edit->first_token, count_words(edit->new_words)), 1));
        features[GEC_FEATURE_TOUCHES] = (i > 0 && edit[-1].end_token == edit->first_token) ||
                                        (i + 1 < edits.count && edit->end_token == edit[1].first_token);
        features[GEC_FEATURE_SENTENCE_EDITS] = log((double)edits.count);
        features[GEC_FEATURE_SENTENCE_LENGTH] = log((double)sentence.n_tokens / USUAL_SENTENCE_TOKENS);
        features[GEC_FEATURE_SPELLER] = edit->is_spellers;
        if (edit->votes)
            add_votes(edit->votes, features + GEC_FEATURE_FIRST_VOTE);
        if (sentence.labels)
            features[GEC_FEATURE_DETECTED] = log_odds(1 - detect(sentence, edit, GEC_LABEL_CORRECT));
        if (sentence.labels && sentence.n_labels > GEC_LABEL_FIRST_TYPE)
            features[GEC_FEATURE_DETECTED_TYPE] =
                log_odds(detect(sentence, edit, GEC_LABEL_FIRST_TYPE + gec_error_type_number(edit->type)));
    }
    return true;
}

double gec_calibrated_confidence(const GecCalibration *calibration, const GecEdit *edit)
{
    double sum = calibration->types[gec_error_type_number(edit->type)];
    for (int i = 0; i < GEC_N_FEATURES; i++)
        sum += calibration->features[i] * edit->features[i];
    return logistic(sum);
}

// A type's weight is learnt in two parts, so that a rare type starts from what its category shows.
enum {
    FIRST_CATEGORY = GEC_N_FEATURES,
    FIRST_TYPE = FIRST_CATEGORY + GEC_N_CATEGORIES,
    N_WEIGHTS = FIRST_TYPE + GEC_N_ERROR_TYPES
};
enum { MAX_ROUNDS = 500 };
static const double PRIOR_PRECISION = 8, CLOSE_ENOUGH = 1e-5;

static double input_of(const GecLabelledEdit *edit, int weight)
{
    return weight < FIRST_CATEGORY ? edit->features[weight]
           : weight < FIRST_TYPE   ? weight - FIRST_CATEGORY == gec_error_category(edit->type)
                                   : weight - FIRST_TYPE == edit->type;
}

// One step of coordinate descent. It takes the largest curvature that the loss can have, so it never
// overshoots. `sums` has each edit's log-odds.
static double improve(const GecLabelledEdit *edits, size_t count, int weight, double *shift, double *sums)
{
    double slope = PRIOR_PRECISION * *shift, curvature = PRIOR_PRECISION;
    for (size_t i = 0; i < count; i++) {
        double input = input_of(&edits[i], weight);
        if (input != 0)
            slope += input * (logistic(sums[i]) - edits[i].is_right);
        curvature += input * input / 4;
    }
    double step = -slope / curvature;
    *shift += step;
    for (size_t i = 0; i < count; i++)
        sums[i] += step * input_of(&edits[i], weight);
    return fabs(step);
}

bool gec_calibration_fit(const GecLabelledEdit *edits, size_t count, GecCalibration *calibration,
                         GecError *err)
{
    double shifts[N_WEIGHTS] = {0}, *sums = calloc(count + 1, sizeof *sums), largest_step = INFINITY;
    if (!sums)
        return gec_fail(err, "out of memory");
    for (size_t i = 0; i < count; i++)
        sums[i] = edits[i].features[GEC_FEATURE_LOG_ODDS];
    for (int round = 0; round < MAX_ROUNDS && largest_step > CLOSE_ENOUGH; round++) {
        largest_step = 0;
        for (int weight = 0; weight < N_WEIGHTS; weight++)
            largest_step = fmax(largest_step, improve(edits, count, weight, &shifts[weight], sums));
    }
    free(sums);
    calibration->n_edits = (int)count;
    memcpy(calibration->features, shifts, sizeof calibration->features);
    calibration->features[GEC_FEATURE_LOG_ODDS] += 1;
    for (int type = 0; type < GEC_N_ERROR_TYPES; type++)
        calibration->types[type] =
            shifts[FIRST_CATEGORY + gec_error_category(type)] + shifts[FIRST_TYPE + type];
    return true;
}
