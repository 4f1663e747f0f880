#include "pipeline/inputs/held_out.h"

#include <math.h>

#include "base/even_sample.h"
#include "data/corpus/overlap.h"

// Neighbours go together, since a model that has read the rest of an essay knows its writer's errors.
enum { PASSAGE_SENTENCES = 20, MIN_PASSAGES = 20 };

bool gec_run_choose_held_out(GecRun *run, size_t n_first, GecError *err)
{
    const GecCalibrationSection *section = &run->config->calibration;
    if (!section->enabled)
        return true;
    size_t count = section->first_corpus_only ? n_first : run->data->train.count;
    size_t n_wanted = (size_t)fmin(ceil(section->share * (double)count), section->max_sentences);
    size_t length = GEC_MAX(1, GEC_MIN(n_wanted / MIN_PASSAGES, PASSAGE_SENTENCES));
    for (size_t i = 0; i < count / length * length; i++) {
        if (!gec_is_sampled(i / length, count / length, n_wanted / length))
            continue;
        GecPair *slot = GEC_PUSH(run->env->arena, &run->data->held_out, err);
        if (!slot)
            return false;
        *slot = run->data->train.items[i];
    }
    return true;
}

bool gec_run_drop_held_out(const GecRun *run, const char *key, GecPairs *pairs, GecError *err)
{
    if (!run->data->held_out.count)
        return true;
    GecSentenceSet held_out = {0};
    if (!gec_sentence_set_add_pairs(&held_out, run->data->held_out, run->env->arena, err))
        return false;
    size_t n_kept = 0;
    for (size_t i = 0; i < pairs->count; i++)
        if (!gec_sentence_set_has(&held_out, (GecWords){&pairs->items[i].source, 1}))
            pairs->items[n_kept++] = pairs->items[i];
    pairs->count = n_kept;
    return n_kept || gec_fail(err, "[calibration] holds out every sentence of %s; switch it off", key);
}
