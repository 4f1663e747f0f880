#include "pipeline/inputs/held_out.h"

#include <math.h>
#include <string.h>

#include "base/even_sample.h"
#include "data/corpus/overlap.h"
#include "pipeline/inputs/files.h"

// Neighbours go together, since a model that has read the rest of an essay knows its writer's errors.
enum { PASSAGE_SENTENCES = 20, MIN_PASSAGES = 20 };
enum { SPLIT_PARTS = 10, MAX_SPLIT_SENTENCES = 3000 };

static size_t passage_length(size_t n_wanted)
{
    return GEC_MAX(1, GEC_MIN(n_wanted / MIN_PASSAGES, PASSAGE_SENTENCES));
}

static bool take_passage(const GecRun *run, size_t first, size_t length, const GecSentenceSet *taken,
                         GecPairs *into, GecError *err)
{
    const GecPair *pairs = gec_training_set_read(run->data->train, first, length, run->env->arena, err);
    for (size_t i = 0; pairs && i < length; i++) {
        if (gec_sentence_set_has(taken, (GecWords){(const char **)&pairs[i].source, 1}))
            continue;
        GecPair *slot = GEC_PUSH(run->env->arena, into, err);
        if (!slot)
            return false;
        *slot = pairs[i];
    }
    return pairs;
}

// A passage of each from every stretch, and not from its middle, where [calibration] takes its own. It
// depends on the pairs alone, so that configs can be compared.
static bool split(const GecRun *run, GecSentenceSet *taken, GecError *err)
{
    GecRunData *data = run->data;
    size_t count = data->train->count, n_wanted = GEC_MIN(count / SPLIT_PARTS, MAX_SPLIT_SENTENCES);
    if (!n_wanted)
        return gec_fail(err,
                        "data.train has only %zu pairs, too few to split off a dev set; name one in data.dev",
                        count);
    size_t length = passage_length(n_wanted), n_stretches = n_wanted / length, stretch = count / n_stretches;
    for (int is_test = 0; is_test < 2; is_test++) {
        GecPairs *pairs = is_test ? &data->test : &data->dev;
        for (size_t i = 0; i < n_stretches; i++)
            if (!take_passage(run, i * count / n_stretches + (is_test ? 7 : 2) * stretch / SPLIT_PARTS,
                              length, taken, pairs, err))
                return false;
        if (!gec_sentence_set_add_pairs(taken, *pairs, run->env->arena, err))
            return false;
    }
    return data->test.count ||
           gec_fail(err, "data.train repeats itself too much to be split; name a data.dev");
}

bool gec_run_choose_held_out(GecRun *run, GecError *err)
{
    const GecTrainingSet *train = run->data->train;
    const GecCalibrationSection *section = &run->config->calibration;
    GecSentenceSet taken = {0};
    if (!run->config->data.dev.count && !split(run, &taken, err))
        return false;
    if (!section->enabled)
        return true;
    size_t count = section->first_corpus_only ? train->corpora.items[0].count : train->count;
    size_t n_wanted = (size_t)fmin(ceil(section->share * (double)count), section->max_sentences);
    size_t length = passage_length(n_wanted);
    for (size_t passage = 0; passage < count / length; passage++)
        if (gec_is_sampled(passage, count / length, n_wanted / length) &&
            !take_passage(run, passage * length, length, &taken, &run->data->held_out, err))
            return false;
    return true;
}

bool gec_run_drop_held_out(const GecRun *run, const char *key, GecTrainingSet *pairs, GecError *err)
{
    const GecRunData *data = run->data;
    GecArena *arena = run->env->arena;
    GecSentenceSet held_out = {0};
    bool is_split = data->test.count;
    return gec_sentence_set_add_pairs(&held_out, data->held_out, arena, err) &&
           (!is_split || (gec_sentence_set_add_pairs(&held_out, data->dev, arena, err) &&
                          gec_sentence_set_add_pairs(&held_out, data->test, arena, err))) &&
           gec_training_set_close(pairs, &held_out, arena, err) &&
           (pairs->count || gec_fail(err,
                                     is_split ? "no sentence of %s is left to train on; name a data.dev"
                                              : "[calibration] holds out every sentence of %s; switch it off",
                                     key));
}

GecCorpusListing *gec_run_list_split(GecRun *run, const char *role, GecPairs pairs, GecReferences *references,
                                     GecError *err)
{
    GecArena *arena = run->env->arena;
    const GecTrainingSet *set = gec_training_set_of(pairs, 1, arena, err);
    const char *name =
        gec_arena_printf(arena, err, "%s part of %s", role, basename(run->config->data.train.items->path));
    const char **targets = GEC_NEW(arena, const char *, pairs.count, err);
    *references = (GecReferences){GEC_NEW(arena, GecReference, pairs.count, err), pairs.count, pairs.count};
    GecCorpusListing *listing = set && name && targets && references->items
                                    ? gec_run_list_corpus(run, name, role, &set->totals.digest, err)
                                    : NULL;
    if (!listing)
        return NULL;
    for (size_t i = 0; i < pairs.count; i++) {
        targets[i] = pairs.items[i].target;
        references->items[i] =
            (GecReference){.source = pairs.items[i].source, .corrections = {&targets[i], 1}, i + 1};
    }
    listing->target = "";
    listing->format = "split off";
    listing->sentences = (int64_t)pairs.count;
    return listing;
}
