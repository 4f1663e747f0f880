#include "train/pipeline/dev_set.h"

#include <string.h>

#include "data/catalog.h"
#include "data/table.h"
#include "score/gold.h"
#include "score/testset.h"
#include "train/pipeline/corpora.h"
#include "train/pipeline/eval_sets.h"

static bool collect_training_sentences(const GecRun *run, GecArena *arena, GecSentenceSet *set, GecError *err)
{
    bool ok = gec_sentence_set_add_pairs(set, run->train, arena, err);
    for (size_t i = 0; ok && i < 2 + GEC_MAX_LATER_ROUNDS; i++) {
        GecPairs pairs = i == 0 ? run->mlm : i == 1 ? run->ged : run->later[i - 2];
        ok = !pairs.count || pairs.items == run->train.items ||
             gec_sentence_set_add_pairs(set, pairs, arena, err);
    }
    return ok;
}

bool gec_run_count_seen(GecRun *run, const GecM2 *gold, size_t *n_seen, GecError *err)
{
    GecSentenceSet trained = {0};
    GecArena *arena = gec_arena_new(err);
    bool ok = arena && collect_training_sentences(run, arena, &trained, err);
    *n_seen = 0;
    for (size_t i = 0; ok && i < gold->blocks.count; i++)
        *n_seen += gec_sentence_set_has(&trained, gold->blocks.items[i].source);
    gec_arena_free(arena);
    return ok;
}

typedef GEC_LIST(const char *) Texts;

static bool add_text(Texts *texts, const char *text, GecArena *arena, GecError *err)
{
    const char **slot = text ? GEC_PUSH(arena, texts, err) : NULL;
    return slot && (*slot = text);
}

static bool add_both_sides(Texts *texts, GecPairs pairs, GecArena *arena, GecError *err)
{
    bool ok = true;
    for (const GecPair *pair = pairs.items; ok && pair < pairs.items + pairs.count; pair++)
        ok = add_text(texts, pair->source, arena, err) &&
             (!pair->target || add_text(texts, pair->target, arena, err));
    return ok;
}

// Edits that a scorer accepts may still overlap, and then give no sentence.
static bool add_corrections(Texts *texts, const GecM2 *gold, GecArena *arena, GecError *err)
{
    bool ok = true;
    for (size_t b = 0; ok && b < gold->blocks.count; b++) {
        const GecM2Block *block = &gold->blocks.items[b];
        GecM2Annotators annotators = {0};
        GecWords words;
        ok = gec_m2_annotators(block, arena, &annotators, err);
        for (size_t i = 0; ok && i < annotators.count; i++)
            ok = gec_m2_apply(block, annotators.items[i], gold->name, arena, &words, err)
                     ? add_text(texts, gec_words_join(words, arena, err), arena, err)
                     : !gec_is_out_of_memory(err);
    }
    return ok;
}

bool gec_run_collect_held_out(const GecRun *run, GecArena *arena, GecSentenceSet *set, GecError *err)
{
    Texts texts = {0};
    bool ok = add_both_sides(&texts, run->dev, arena, err) &&
              add_both_sides(&texts, run->held_out, arena, err) &&
              add_corrections(&texts, &run->dev_gold, arena, err);
    for (size_t i = 0; ok && run->eval_sets && i < run->eval_sets->all.count; i++) {
        const GecTestSet *test = &run->eval_sets->all.items[i].set;
        ok = gec_sentence_set_add_blocks(set, &test->gold, arena, err) &&
             add_corrections(&texts, &test->gold, arena, err);
        for (size_t r = 0; ok && r < test->n_references; r++)
            ok = gec_sentence_set_add_lines(
                set, (GecWords){(const char **)test->references[r].items, test->source.count}, arena, err);
    }
    return ok && gec_sentence_set_add_lines(set, (GecWords){texts.items, texts.count}, arena, err);
}

static bool exclude_file(const GecRun *run, const char *path, GecArena *arena, GecSentenceSet *set,
                         GecError *err)
{
    GecInput input;
    GecTable table = {0};
    if (!gec_input_read(path, run->config->data.encoding, arena, &input, err) ||
        !(gec_input_is_m2(&input)
              ? gec_m2_parse(input.lines, path, arena, &table.labels, err)
              : gec_table_read(
                    &input,
                    (GecTableOptions){GEC_FORMAT_UNKNOWN, .may_be_text = !gec_input_has_columns(&input)},
                    arena, &table, err)))
        return false;
    GecM2 *m2 = &table.labels;
    GecReferences *rows = &table.references;
    for (size_t i = 0; table.format == GEC_FORMAT_TEXT && i < input.lines.count; i++) {
        GecReference *row = GEC_PUSH(arena, rows, err);
        if (!row)
            return false;
        *row = (GecReference){.source = input.lines.items[i]};
    }
    GecCutting cutting;
    bool ok = gec_run_cutting(run, &cutting, err) &&
              gec_references_tokenize(*rows, cutting, arena, &(bool){false}, err);
    for (size_t i = 0; ok && i < rows->count; i++)
        ok = gec_m2_add_source(m2, rows->items[i].source, 0, arena, err);
    return ok && gec_sentence_set_add_blocks(set, m2, arena, err);
}

bool gec_dev_set_open(GecRun *run, GecArena *arena, GecDevSet *set, GecError *err)
{
    const GecDataSection *data = &run->config->data;
    *set = (GecDevSet){0};
    for (size_t i = 0; i < data->dev_excludes.count; i++) {
        const char *path = gec_run_locate(run, data->dev_excludes.items[i].path, err);
        if (!path)
            return false;
        if (!gec_file_exists(path) && !data->dev_excludes.items[i].optional)
            return gec_fail(err, "%s (data.dev_excludes) is missing; %s", path,
                            gec_corpus_advice(path, data->root).text);
        if (gec_file_exists(path) && !exclude_file(run, path, arena, &set->excluded, err))
            return false;
    }
    return collect_training_sentences(run, arena, &set->trained, err);
}

// An M2 file is its own gold. Other corpora get the edits that we extract from their corrections.
static bool add_gold(GecRun *run, const GecDevSet *set, GecCorpusGold *gold, const char *path, GecError *err)
{
    GecM2 *all = &run->dev_gold, *own = &gold->m2;
    own->name = path;
    if (!(all->name = gec_arena_printf(run->arena, err, "%s%s%s", all->name ? all->name : "",
                                       all->name ? ", " : "", path)))
        return false;
    for (size_t i = 0; i < gold->references.count; i++)
        if (!gec_m2_add_source(own, gold->references.items[i].source, gold->references.items[i].line,
                               run->arena, err))
            return false;
    if (gold->references.count &&
        !gec_gold_extract(gold->references, gec_language_of_text(own, true), run->arena, own, err))
        return false;
    for (size_t i = 0; i < own->blocks.count; i++) {
        if (gec_sentence_set_has(&set->excluded, own->blocks.items[i].source))
            continue;
        GecM2Block *slot = GEC_PUSH(run->arena, &all->blocks, err);
        if (!slot)
            return false;
        *slot = own->blocks.items[i];
    }
    return true;
}

bool gec_dev_set_add(GecRun *run, const GecDevSet *set, size_t first, GecCorpusGold *gold, json_t *listing,
                     GecError *err)
{
    size_t n_read = run->dev.count, n_seen = 0, n_unchanged = 0;
    run->dev.count = first;
    for (GecPair *pair = run->dev.items + first; pair < run->dev.items + n_read; pair++) {
        GecWords sentence = {&pair->source, 1};
        if (gec_sentence_set_has(&set->excluded, sentence))
            continue;
        n_seen += gec_sentence_set_has(&set->trained, sentence);
        n_unchanged += pair->target && strcmp(pair->source, pair->target) == 0;
        run->dev.items[run->dev.count++] = *pair;
    }
    const char *path = json_string_value(json_object_get(listing, "path"));
    if (run->dev.count == first)
        return gec_fail(err, "data.dev_excludes leaves nothing of %s", path);
    json_t *counts = json_pack("{sI sI sI sI}", "sentences", (json_int_t)(run->dev.count - first),
                               "unchanged", (json_int_t)n_unchanged, "in_training", (json_int_t)n_seen,
                               "excluded", (json_int_t)(n_read - run->dev.count));
    return (json_object_update_new(listing, counts) == 0 || gec_fail(err, "out of memory")) &&
           (!gold || add_gold(run, set, gold, path, err));
}

static void hash_gold(GecHasher *hasher, const GecM2 *gold)
{
    for (size_t b = 0; b < gold->blocks.count; b++)
        for (size_t i = 0; i < gold->blocks.items[b].edits.count; i++) {
            const GecM2Edit *edit = &gold->blocks.items[b].edits.items[i];
            gec_hasher_add(hasher, (int[]){(int)b, edit->start, edit->end, edit->annotator}, 4 * sizeof(int));
            gec_hasher_add_text(hasher, edit->type);
            gec_hasher_add_text(hasher, edit->correction);
        }
}

bool gec_dev_set_check_gold(GecRun *run, GecError *err)
{
    GecScorerOptions options = gec_run_scoring(&run->dev_gold, run->config->sweep.metric);
    GecScorer *scorer = gec_scorer_open(&run->dev_gold, &options, err);
    GecHasher *hasher = scorer ? gec_hasher_new(err) : NULL;
    gec_scorer_close(scorer);
    if (!hasher)
        return false;
    hash_gold(hasher, &run->dev_gold);
    return gec_run_set_digest(run, "sweep.gold", gec_hasher_finish(hasher), err);
}
