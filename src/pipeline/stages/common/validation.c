#include "pipeline/stages/common/validation.h"

#include "base/even_sample.h"
#include "infer/model_corrector.h"
#include "proofread/line_edits.h"

enum { PAIRS_PER_SENTENCE = 20 };

size_t gec_dev_sample_size(const GecRun *run, const GecTrainSection *section, size_t n_pairs)
{
    size_t most = GEC_MIN((size_t)section->validation_sentences, run->data->dev_gold.blocks.count);
    return GEC_MIN(most, 1 + n_pairs / PAIRS_PER_SENTENCE);
}

bool gec_dev_sample_open(GecDevSample *sample, const GecRun *run, const GecTrainSection *section,
                         size_t n_pairs, GecArena *arena, GecError *err)
{
    const GecM2 *dev = &run->data->dev_gold;
    GecM2 *gold = &sample->gold;
    size_t n_wanted = gec_dev_sample_size(run, section, n_pairs);
    sample->batch = run->config->decode.batch;
    gold->name = dev->name;
    if (!(gold->blocks.items = GEC_NEW(arena, GecM2Block, n_wanted, err)) ||
        !(sample->sources = GEC_NEW(arena, const char *, n_wanted, err)))
        return false;
    gold->blocks.count =
        gec_sample(gold->blocks.items, dev->blocks.items, dev->blocks.count, sizeof(GecM2Block), n_wanted);
    for (size_t i = 0; i < n_wanted; i++)
        if (!(sample->sources[i] = gec_words_join(gold->blocks.items[i].source, arena, err)))
            return false;
    GecScorerOptions scoring = gec_run_dev_scoring(run);
    // The scorer finds the edits again from the text, so their types do not matter here.
    GecLanguage language =
        sample->model->text_style.by_character ? GEC_LANGUAGE_CHARACTERS : GEC_LANGUAGE_NEUTRAL;
    return (sample->annotator = gec_annotator_open(language, err)) &&
           (sample->scorer = gec_scorer_open(gold, &scoring, err));
}

void gec_dev_sample_close(GecDevSample *sample)
{
    gec_scorer_close(sample->scorer);
    gec_annotator_close(sample->annotator);
}

// The corrector is made anew, so that training has its memory in between.
bool gec_dev_sample_score(void *context, GecCounts *counts, GecError *err)
{
    const GecDevSample *sample = context;
    size_t count = sample->gold.blocks.count;
    GecArena *arena = gec_arena_new(err);
    GecModelCorrector opened = {0};
    bool is_open = arena && gec_model_corrector_open(&opened, &sample->model, 1, sample->annotator, err);
    GecLineEditJob job = {opened.corrector, .beam = 1, .batch = sample->batch};
    const GecLineEdits *all = is_open ? gec_find_line_edits(&job, (GecLambdas){&(double){1}, 1},
                                                            (GecWords){sample->sources, count}, arena, err)
                                      : NULL;
    const char **lines = all ? GEC_NEW(arena, const char *, count, err) : NULL;
    for (size_t i = 0; lines && i < count; i++)
        if (!(lines[i] = gec_line_edits_apply(&all[i], 0, sample->sources[i], arena, err)))
            lines = NULL;
    bool ok = lines && gec_scorer_count(sample->scorer, lines, count, GEC_STANDARD_BETA, counts, err);
    gec_model_corrector_close(&opened);
    gec_arena_free(arena);
    return ok;
}
