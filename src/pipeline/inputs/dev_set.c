#include "pipeline/inputs/dev_set.h"

#include <string.h>

#include "data/corpus/table.h"
#include "data/fetch/catalog.h"
#include "pipeline/inputs/files.h"
#include "pipeline/inputs/overlap.h"
#include "score/gold.h"
#include "score/testset.h"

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
                    (GecTableOptions){gec_input_is_json(&input) ? GEC_FORMAT_JSON_PAIRS : GEC_FORMAT_UNKNOWN,
                                      .may_be_text =
                                          !gec_input_has_columns(&input) && !gec_input_is_json(&input),
                                      .columns = run->config->data.columns},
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
    GecTokenizeRule tokenize_rule;
    bool ok = gec_run_tokenize_rule(run, &tokenize_rule, err) &&
              gec_references_tokenize(*rows, tokenize_rule, arena, &(bool){false}, err);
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
    return true;
}

bool gec_gold_of_references(GecReferences references, GecArena *arena, GecM2 *gold, GecError *err)
{
    for (size_t i = 0; i < references.count; i++)
        if (!gec_m2_add_source(gold, references.items[i].source, references.items[i].line, arena, err))
            return false;
    return gec_gold_extract(references, gec_language_of_text(gold, true), arena, gold, err);
}

// An M2 file is its own gold. Other corpora get the edits that we extract from their corrections.
static bool add_gold(GecRun *run, const GecDevSet *set, GecCorpusGold *gold, const char *path, GecError *err)
{
    GecM2 *all = &run->data->dev_gold, *own = &gold->m2;
    own->name = path;
    if (!(all->name = gec_arena_printf(run->env->arena, err, "%s%s%s", all->name ? all->name : "",
                                       all->name ? ", " : "", path)))
        return false;
    if (gold->references.count && !gec_gold_of_references(gold->references, run->env->arena, own, err))
        return false;
    for (size_t i = 0; i < own->blocks.count; i++) {
        if (gec_sentence_set_has(&set->excluded, own->blocks.items[i].source))
            continue;
        GecM2Block *slot = GEC_PUSH(run->env->arena, &all->blocks, err);
        if (!slot)
            return false;
        *slot = own->blocks.items[i];
    }
    return true;
}

bool gec_dev_set_add(GecRun *run, const GecDevSet *set, size_t first, GecCorpusGold *gold,
                     GecCorpusListing *listing, GecError *err)
{
    size_t n_read = run->data->dev.count, n_seen = 0, n_unchanged = 0;
    run->data->dev.count = first;
    for (GecPair *pair = run->data->dev.items + first; pair < run->data->dev.items + n_read; pair++) {
        GecWords sentence = {&pair->source, 1};
        if (gec_sentence_set_has(&set->excluded, sentence))
            continue;
        bool is_seen;
        if (!gec_run_trains_on(run, sentence, &is_seen, err))
            return false;
        n_seen += is_seen;
        n_unchanged += pair->target && strcmp(pair->source, pair->target) == 0;
        run->data->dev.items[run->data->dev.count++] = *pair;
    }
    const char *path = listing->path;
    if (run->data->dev.count == first)
        return gec_fail(err, "data.dev_excludes leaves nothing of %s", path);
    listing->sentences = (int64_t)(run->data->dev.count - first);
    listing->unchanged = (int64_t)n_unchanged;
    listing->in_training = (int64_t)n_seen;
    listing->excluded = (int64_t)(n_read - run->data->dev.count);
    return !gold || add_gold(run, set, gold, path, err);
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
    GecScorerOptions options = gec_run_dev_scoring(run);
    GecHasher *hasher =
        gec_scorer_check_gold(&run->data->dev_gold, &options, err) ? gec_hasher_new(err) : NULL;
    if (!hasher)
        return false;
    hash_gold(hasher, &run->data->dev_gold);
    return gec_run_set_digest(run, "sweep.gold", gec_hasher_finish(hasher), err);
}
