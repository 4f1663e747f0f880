#include "pipeline/inputs/overlap.h"

bool gec_run_trains_on(const GecRun *run, GecWords sentence, bool *is_trained_on, GecError *err)
{
    GecArena *scratch = gec_arena_new(err);
    bool ok = scratch;
    *is_trained_on = false;
    for (size_t i = 0; ok && i < run->data->training_sets.count; i++)
        ok = gec_training_set_find(run->data->training_sets.items[i], sentence, scratch, is_trained_on, err);
    gec_arena_free(scratch);
    return ok;
}

bool gec_run_count_seen(const GecRun *run, const GecM2 *gold, size_t *n_seen, GecError *err)
{
    *n_seen = 0;
    for (size_t i = 0; i < gold->blocks.count; i++) {
        bool is_seen;
        if (!gec_run_trains_on(run, gold->blocks.items[i].source, &is_seen, err))
            return false;
        *n_seen += is_seen;
    }
    return true;
}

static bool add_both_sides(GecTextList *texts, GecPairs pairs, GecArena *arena, GecError *err)
{
    bool ok = true;
    for (const GecPair *pair = pairs.items; ok && pair < pairs.items + pairs.count; pair++)
        ok = gec_text_list_add(texts, pair->source, arena, err) &&
             (!pair->target || gec_text_list_add(texts, pair->target, arena, err));
    return ok;
}

// Edits that a scorer accepts may still overlap, and then give no sentence.
static bool add_corrections(GecTextList *texts, const GecM2 *gold, GecArena *arena, GecError *err)
{
    bool ok = true;
    for (size_t b = 0; ok && b < gold->blocks.count; b++) {
        const GecM2Block *block = &gold->blocks.items[b];
        GecM2Annotators annotators = {0};
        GecWords words;
        ok = gec_m2_annotators(block, arena, &annotators, err);
        for (size_t i = 0; ok && i < annotators.count; i++)
            ok = gec_m2_apply(block, annotators.items[i], gold->name, arena, &words, err)
                     ? gec_text_list_add(texts, gec_words_join(words, arena, err), arena, err)
                     : !gec_is_out_of_memory(err);
    }
    return ok;
}

bool gec_run_collect_held_out(const GecRun *run, GecArena *arena, GecSentenceSet *set, GecError *err)
{
    GecTextList texts = {0};
    bool ok = add_both_sides(&texts, run->data->dev, arena, err) &&
              add_both_sides(&texts, run->data->held_out, arena, err) &&
              add_corrections(&texts, &run->data->dev_gold, arena, err);
    for (size_t i = 0; ok && i < run->data->eval_sets.count; i++) {
        const GecTestSet *test = &run->data->eval_sets.items[i].set;
        ok = gec_sentence_set_add_blocks(set, &test->gold, arena, err) &&
             add_corrections(&texts, &test->gold, arena, err);
        for (size_t r = 0; ok && r < test->n_references; r++)
            ok = gec_sentence_set_add_lines(
                set, (GecWords){(const char **)test->references[r].items, test->source.count}, arena, err);
    }
    return ok && gec_sentence_set_add_lines(set, (GecWords){texts.items, texts.count}, arena, err);
}
