#include "pipeline/inputs/eval_sets.h"

#include <ctype.h>
#include <string.h>

#include "data/fetch/catalog.h"
#include "pipeline/inputs/dev_set.h"
#include "pipeline/inputs/files.h"
#include "pipeline/inputs/held_out.h"
#include "pipeline/inputs/overlap.h"
#include "report/published.h"

typedef struct {
    GecName key;
    const GecMetric *metric;
    const GecCorpusName *corpora;
    size_t count;
} Group;

// `path` may be the NULL of a failure.
static bool name_one_file(const GecRun *run, const char *path, GecWords *paths, GecError *err)
{
    *paths = (GecWords){path ? GEC_NEW(run->env->arena, const char *, 1, err) : NULL, 1};
    if (paths->items)
        paths->items[0] = path;
    return paths->items;
}

// The file `name`; failing that `name`0, `name`1 and so on, as JFLEG has its references.
static bool find_references(const GecRun *run, const char *name, GecWords *paths, GecError *err)
{
    GEC_LIST(const char *) found = {0};
    const char *plain = gec_run_locate(run, name, err);
    if (!plain)
        return false;
    while (!gec_file_exists(plain)) {
        const char *numbered = gec_arena_printf(run->env->arena, err, "%s%zu", name, found.count), **slot;
        if (!numbered || !(numbered = gec_run_locate(run, numbered, err)))
            return false;
        if (!gec_file_exists(numbered))
            break;
        if (!(slot = GEC_PUSH(run->env->arena, &found, err)))
            return false;
        *slot = numbered;
    }
    if (!found.count)
        return name_one_file(run, plain, paths, err);
    *paths = (GecWords){found.items, found.count};
    return true;
}

static bool find_files(const GecRun *run, GecCorpusName corpus, GecEvalSet *set, GecError *err)
{
    if (set->metric && set->metric->uses_references && !corpus.target_path)
        return gec_fail(err, "%s needs SOURCE:REFERENCE, but there is only %s", set->metric->label,
                        corpus.path);
    if (!set->metric && corpus.target_path)
        return gec_fail(err, "expected sources alone, but there is also %s", corpus.target_path);
    if ((!set->metric || corpus.target_path) && !(set->source_path = gec_run_locate(run, corpus.path, err)))
        return false;
    if (corpus.target_path)
        return find_references(run, corpus.target_path, &set->gold_paths, err);
    return !set->metric || name_one_file(run, gec_run_locate(run, corpus.path, err), &set->gold_paths, err);
}

static const char *main_path(const GecEvalSet *set)
{
    return set->source_path ? set->source_path : set->gold_paths.items[0];
}

static const char *naming_path(const GecEvalSet *set)
{
    return set->metric ? set->gold_paths.items[0] : set->source_path;
}

// A benchmark keeps its own tokens, whatever data.tokenize says: published figures are made so.
static bool read_files(const GecRun *run, GecEvalSet *set, GecWarnings *warnings, GecError *err)
{
    GecTokenizeRule tokenize_rule;
    GecTestSetSpec spec = {.metric = set->metric ? set->metric : &gec_metric_gleu, // which takes bare sources
                           .language = GEC_LANGUAGE_FROM_SCRIPT,
                           .gold_paths = set->gold_paths,
                           .source_path = set->source_path,
                           .encoding = run->config->data.encoding,
                           .columns = run->config->data.columns,
                           .tokenize_rule = &tokenize_rule};
    if (!gec_run_tokenize_rule(run, &tokenize_rule, err))
        return false;
    tokenize_rule.leaves_chinese = true;
    if (!gec_test_set_read(&spec, warnings, run->env->arena, &set->set, err))
        return false;
    spec.tokenize_rule = NULL;
    return !set->set.was_tokenized || !gec_benchmark_find(naming_path(set), set->set.gold.blocks.count) ||
           gec_test_set_read(&spec, &(GecWarnings){0}, run->env->arena, &set->set, err);
}

static bool read_gold(const GecRun *run, GecEvalSet *set, GecError *err)
{
    GecWarnings warnings = {0};
    if (!read_files(run, set, &warnings, err))
        return false;
    for (size_t i = 0; i < warnings.count; i++)
        fprintf(stderr, "gectrain: warning: %s\n", warnings.items[i]);
    return !set->set.metric->judge ||
           gec_scorer_check_gold(&set->set.gold,
                                 &(GecScorerOptions){set->set.metric, .language = set->set.language}, err);
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strcasestr(at, word)); at++)
        if ((at == text || !isalpha((unsigned char)at[-1])) && !isalpha((unsigned char)at[strlen(word)]))
            return true;
    return false;
}

// A set is "dev" if the run is tuned on it, or if its name says so.
static const char *split_of(const GecRun *run, const char *path, GecDigest digest)
{
    for (size_t i = 0; i < run->data->listings.count; i++) {
        const GecCorpusListing *corpus = &run->data->listings.items[i];
        if (strcmp(corpus->role, "dev") == 0 &&
            (strcmp(corpus->digest, digest.hex) == 0 || strcmp(corpus->path, path) == 0))
            return "dev";
    }
    return has_word(basename(path), "dev") || has_word(basename(path), "valid") ? "dev" : "test";
}

static bool is_taken(const GecRunData *data, const char *name)
{
    for (size_t i = 0; i < data->eval_sets.count; i++)
        if (strcmp(data->eval_sets.items[i].name, name) == 0)
            return true;
    return (data->test.count && strcmp(name, "test") == 0) || strcmp(name, "sweep") == 0 ||
           strcmp(name, "ged") == 0;
}

static bool name_set(const GecRun *run, const GecRunData *data, GecEvalSet *set, GecError *err)
{
    const char *file = set->name = basename(main_path(set));
    for (size_t copy = 2; set->name && is_taken(data, set->name); copy++)
        set->name = gec_arena_printf(run->env->arena, err, "%s-%zu", file, copy);
    return set->name;
}

static bool keep_set(const GecRun *run, GecRunData *data, GecEvalSet set, GecError *err)
{
    const GecM2 *gold = &set.set.gold;
    for (size_t i = 0; i < gold->blocks.count; i++) {
        GecM2Block *block = GEC_PUSH(run->env->arena, &data->eval_sources.blocks, err);
        if (!block)
            return false;
        block->source = gold->blocks.items[i].source;
    }
    GecEvalSet *slot = GEC_PUSH(run->env->arena, &data->eval_sets, err);
    if (slot)
        *slot = set;
    return slot;
}

// It has no file, so the results get a copy of its gold, as of raw text.
static bool add_split_set(GecRun *run, GecError *err)
{
    GecEvalSet set = {"test",
                      &gec_metric_errant,
                      {&gec_metric_errant, .is_extracted = true, .was_tokenized = true},
                      .listing = run->data->listings.count};
    GecReferences references;
    GecCorpusListing *listing = gec_run_list_split(run, "test", run->data->test, &references, err);
    if (!listing || !name_one_file(run, listing->path, &set.gold_paths, err) ||
        !gec_gold_of_references(references, run->env->arena, &set.set.gold, err))
        return false;
    listing->split = "test";
    set.set.gold.name = listing->path;
    set.set.language = gec_language_of_text(&set.set.gold, true);
    return keep_set(run, run->data, set, err);
}

static bool add_set(GecRun *run, GecRunData *data, GecEvalSet set, GecHasher *hasher, GecError *err)
{
    GecDigest digest;
    size_t n_seen;
    const GecM2 *gold = &set.set.gold;
    if (!read_gold(run, &set, err) ||
        !gec_corpus_digest(main_path(&set), set.source_path ? set.gold_paths : (GecWords){0}, &digest, err) ||
        !name_set(run, data, &set, err) || !gec_run_count_seen(run, gold, &n_seen, err))
        return false;
    gec_hasher_add_text(hasher, digest.hex);
    for (size_t i = 0; set.set.was_tokenized && i < gold->blocks.count; i++)
        for (size_t word = 0; word < gold->blocks.items[i].source.count; word++)
            gec_hasher_add_text(hasher, gold->blocks.items[i].source.items[word]);
    set.listing = data->listings.count;
    GecCorpusListing *listing = gec_run_list_corpus(run, main_path(&set), "test", &digest, err);
    if (!listing)
        return false;
    listing->format = set.metric ? gec_metric_name(set.metric) : "not scored";
    listing->sentences = (int64_t)gold->blocks.count;
    listing->in_training = (int64_t)n_seen;
    listing->tokenized_here = set.set.was_tokenized;
    listing->split = split_of(run, main_path(&set), digest);
    return keep_set(run, data, set, err);
}

static bool read_set(GecRun *run, GecRunData *data, const GecMetric *metric, GecCorpusName corpus,
                     GecHasher *hasher, GecError *err)
{
    GecEvalSet set = {.metric = metric};
    if (!find_files(run, corpus, &set, err))
        return false;
    const char *path = main_path(&set);
    if (gec_file_exists(path))
        return add_set(run, data, set, hasher, err);
    if (!corpus.optional)
        return gec_fail(err, "%s is missing; %s", path, gec_corpus_advice(path, run->config->data.root).text);
    return gec_run_list_corpus(run, path, "test", NULL, err);
}

static bool read_group(GecRun *run, GecRunData *data, Group group, GecError *err)
{
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < group.count; i++)
        ok = read_set(run, data, group.metric, group.corpora[i], hasher, err) ||
             gec_fail_within(err, "%s", group.key.text);
    GecDigest digest = gec_hasher_finish(hasher);
    err->is_usage = false; // a fault in a file that the config names is no fault of the command line
    return ok && gec_run_set_digest(run, group.key.text, digest, err);
}

#define GROUP(name, metric, help)                                                                            \
    {{"eval." name}, &(metric), eval->sets[metric##_index].items, eval->sets[metric##_index].count},

bool gec_run_read_eval_sets(GecRun *run, GecError *err)
{
    const GecEvalSection *eval = &run->config->eval;
    if (!eval->enabled)
        return true;
    const Group groups[] = {
        {{"eval.test"}, gec_metrics[eval->metric], &eval->test, eval->test.path != NULL},
        GEC_CORRECTION_METRICS(GROUP){{"eval.unscored"}, NULL, eval->unscored.items, eval->unscored.count}};
    size_t n_named = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < GEC_COUNT(groups); n_named += groups[i++].count)
        ok = read_group(run, run->data, groups[i], err);
    if (run->data->test.count)
        return ok && add_split_set(run, err);
    return ok &&
           (n_named || gec_fail(err, "%s: eval.test is missing: name an M2 file in [eval], or other sets",
                                run->config->path));
}
