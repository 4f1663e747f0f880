#include "pipeline/inputs/held_out.h"

#include <math.h>

#include "base/even_sample.h"
#include "data/corpus/overlap.h"

// Neighbours go together, since a model that has read the rest of an essay knows its writer's errors.
enum { PASSAGE_SENTENCES = 20, MIN_PASSAGES = 20 };

bool gec_run_choose_held_out(GecRun *run, GecError *err)
{
    const GecTrainingSet *train = run->data->train;
    const GecCalibrationSection *section = &run->config->calibration;
    if (!section->enabled)
        return true;
    size_t count = section->first_corpus_only ? train->corpora.items[0].count : train->count;
    size_t n_wanted = (size_t)fmin(ceil(section->share * (double)count), section->max_sentences);
    size_t length = GEC_MAX(1, GEC_MIN(n_wanted / MIN_PASSAGES, PASSAGE_SENTENCES));
    for (size_t passage = 0; passage < count / length; passage++) {
        if (!gec_is_sampled(passage, count / length, n_wanted / length))
            continue;
        const GecPair *pairs = gec_training_set_read(train, passage * length, length, run->env->arena, err);
        for (size_t i = 0; i < length; i++) {
            GecPair *slot = pairs ? GEC_PUSH(run->env->arena, &run->data->held_out, err) : NULL;
            if (!slot)
                return false;
            *slot = pairs[i];
        }
    }
    return true;
}

bool gec_run_drop_held_out(const GecRun *run, const char *key, GecTrainingSet *pairs, GecError *err)
{
    GecSentenceSet held_out = {0};
    return gec_sentence_set_add_pairs(&held_out, run->data->held_out, run->env->arena, err) &&
           gec_training_set_close(pairs, &held_out, run->env->arena, err) &&
           (pairs->count ||
            gec_fail(err, "[calibration] holds out every sentence of %s; switch it off", key));
}
