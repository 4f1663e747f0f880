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

bool gec_sample_dev(const GecRun *run, size_t n_wanted, GecArena *arena, GecM2 *gold, const char ***sources,
                    GecError *err)
{
    const GecM2 *dev = &run->data->dev_gold;
    n_wanted = GEC_MIN(n_wanted, dev->blocks.count);
    *gold = (GecM2){.name = dev->name};
    if (!(gold->blocks.items = GEC_NEW(arena, GecM2Block, n_wanted, err)) ||
        !(*sources = GEC_NEW(arena, const char *, n_wanted, err)))
        return false;
    gold->blocks.count =
        gec_sample(gold->blocks.items, dev->blocks.items, dev->blocks.count, sizeof(GecM2Block), n_wanted);
    for (size_t i = 0; i < n_wanted; i++)
        if (!((*sources)[i] = gec_words_join(gold->blocks.items[i].source, arena, err)))
            return false;
    return true;
}

bool gec_dev_sample_open(GecDevSample *sample, const GecRun *run, const GecTrainSection *section,
                         size_t n_pairs, GecArena *arena, GecError *err)
{
    sample->batch = run->config->decode.batch;
    if (!gec_sample_dev(run, gec_dev_sample_size(run, section, n_pairs), arena, &sample->gold,
                        &sample->sources, err))
        return false;
    GecScorerOptions scoring = gec_run_dev_scoring(run);
    // The scorer finds the edits again from the text, so their types do not matter here.
    GecLanguage language =
        sample->model->text_style.by_character ? GEC_LANGUAGE_CHARACTERS : GEC_LANGUAGE_NEUTRAL;
    return (sample->annotator = gec_annotator_open(language, err)) &&
           (sample->scorer = gec_scorer_open(&sample->gold, &scoring, err));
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
    const char **lines =
        all ? gec_lines_with_edits((GecWords){sample->sources, count}, all, 1, 0, arena, err) : NULL;
    bool ok = lines && gec_scorer_count(sample->scorer, lines, count, GEC_STANDARD_BETA, counts, err);
    gec_model_corrector_close(&opened);
    gec_arena_free(arena);
    return ok;
}
