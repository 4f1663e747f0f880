#include "pipeline/inputs/corpora.h"

#include <string.h>

#include "base/even_sample.h"
#include "data/corpus/input.h"
#include "data/fetch/catalog.h"
#include "pipeline/inputs/dev_set.h"
#include "pipeline/inputs/files.h"
#include "pipeline/inputs/held_out.h"
#include "text/tokens.h"

// One config key's corpora.
typedef struct {
    const char *role, *key;
    GecCorpusNames corpora;
    bool needs_targets;
} Group;

static bool check_file(const GecRun *run, const Group *group, const char *path, GecError *err)
{
    if (!gec_file_exists(path))
        return gec_fail(err, "%s (%s) is missing; %s", path, group->key,
                        gec_corpus_advice(path, run->config->data.root).text);
    return gec_input_can_be_reread(path) ||
           gec_fail(err, "%s is a folder or a pipe; a corpus must be a file", path);
}

// The columns, and the first pair that has an edit; "" for a format that cannot be misread so.
static const char *describe_example(GecCorpusCounts counts, GecPairs pairs, GecArena *arena, GecError *err)
{
    enum { MAX_SHOWN_BYTES = 120 };
    if (!counts.columns && strcmp(counts.format, gec_format_name(GEC_FORMAT_TEXT)) != 0)
        return "";
    const GecPair *pair = pairs.items;
    while (pair + 1 < pairs.items + pairs.count && strcmp(pair->source, pair->target) == 0)
        pair++;
    const char *source = gec_word_start(pair->source, MAX_SHOWN_BYTES, arena, err);
    const char *target = source ? gec_word_start(pair->target, MAX_SHOWN_BYTES, arena, err) : NULL;
    return target ? gec_arena_printf(arena, err, "%s%s%ssuch as '%s' -> '%s'",
                                     counts.columns ? "columns " : "", counts.columns ? counts.columns : "",
                                     counts.columns ? ", " : "", source, target)
                  : NULL;
}

// Leaves spec->path NULL for an optional corpus that is not there.
static bool find_corpus(GecRun *run, const Group *group, GecCorpusName corpus, GecCorpusSpec *spec,
                        GecError *err)
{
    const GecConfig *config = run->config;
    *spec = (GecCorpusSpec){.annotator = config->data.annotator,
                            .drop_final_insert = config->ged.final_insert == CONFIG_FINAL_INSERT_DROP,
                            .encoding = config->data.encoding,
                            .columns = config->data.columns};
    const char *path = gec_run_locate(run, corpus.path, err);
    if (!path || (corpus.target_path && !(spec->target_path = gec_run_locate(run, corpus.target_path, err))))
        return false;
    if (!gec_file_exists(path) && corpus.optional)
        return gec_run_list_corpus(run, path, group->role, NULL, err);
    spec->path = path;
    return check_file(run, group, path, err) &&
           (!spec->target_path || check_file(run, group, spec->target_path, err)) &&
           gec_run_tokenize_rule(run, &spec->tokenize_rule, err);
}

// `start` is the corpus's first pairs.
static GecCorpusListing *list_corpus(GecRun *run, const Group *group, const GecCorpusSpec *spec,
                                     GecCorpusCounts counts, GecDigest digest, GecPairs start, GecError *err)
{
    if (group->needs_targets && !counts.has_targets) {
        gec_error_set(err, "%s has labels but no corrections, which %s needs", spec->path, group->key);
        return NULL;
    }
    GecCorpusListing *listing = gec_run_list_corpus(run, spec->path, group->role, &digest, err);
    if (!listing)
        return NULL;
    listing->target = spec->target_path ? spec->target_path : "";
    listing->format = counts.format;
    listing->sentences = (int64_t)(counts.n_read - counts.n_empty);
    listing->unchanged = (int64_t)counts.n_unchanged;
    listing->dropped_empty = (int64_t)counts.n_empty;
    listing->tokenized_here = counts.was_tokenized;
    listing->warning = counts.warning;
    return (listing->example = describe_example(counts, start, run->env->arena, err)) ? listing : NULL;
}

static bool add_training_corpus(GecRun *run, const Group *group, GecCorpusName corpus, GecTrainingSet *set,
                                GecError *err)
{
    GecArena *arena = run->env->arena;
    GecCorpusSpec spec;
    GecPairFile file;
    if (!find_corpus(run, group, corpus, &spec, err))
        return false;
    if (!spec.path)
        return true;
    if (!gec_pair_file_open(&spec, &set->storage, arena, &file, err))
        return false;
    GecPair first_pairs[200];
    GecPairs start = {.items = first_pairs, .count = GEC_MIN(file.count, GEC_COUNT(first_pairs))};
    return gec_pair_file_read(&file, 0, start.count, arena, start.items, err) &&
           list_corpus(run, group, &spec, file.counts, file.digest, start, err) &&
           gec_training_set_add(set, file, arena, err);
}

static bool add_dev_corpus(GecRun *run, const Group *group, GecCorpusName corpus, const GecDevSet *set,
                           GecError *err)
{
    GecPairs *dev = &run->data->dev;
    size_t first = dev->count;
    GecCorpusSpec spec;
    GecCorpusGold gold = {0};
    GecCorpusCounts counts;
    GecDigest digest;
    if (!find_corpus(run, group, corpus, &spec, err))
        return false;
    if (!spec.path)
        return true;
    spec.gold = gec_config_makes_corrector(run->config) ? &gold : NULL;
    if (!gec_corpus_read(&spec, run->env->arena, dev, &counts, err) ||
        !gec_corpus_digest(spec.path, (GecWords){&spec.target_path, spec.target_path != NULL}, &digest, err))
        return false;
    GecCorpusListing *listing = list_corpus(run, group, &spec, counts, digest,
                                            (GecPairs){dev->items + first, dev->count - first, 0}, err);
    return listing && gec_dev_set_add(run, set, first, spec.gold, listing, err);
}

static bool add_split_dev(GecRun *run, const GecDevSet *set, GecError *err)
{
    GecCorpusGold gold = {0};
    GecCorpusListing *listing = gec_run_list_split(run, "dev", run->data->dev, &gold.references, err);
    return listing &&
           gec_dev_set_add(run, set, 0, gec_config_makes_corrector(run->config) ? &gold : NULL, listing, err);
}

static bool set_digest(GecRun *run, const char *key, GecPairs pairs, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    const GecTrainingSet *set = arena ? gec_training_set_of(pairs, 1, arena, err) : NULL;
    bool ok = set && gec_run_set_digest(run, key, set->totals.digest, err);
    gec_arena_free(arena);
    return ok;
}

static bool sample_dev(GecRun *run, GecError *err)
{
    size_t limit = run->config->data.max_dev_sentences;
    GecPair *pairs = run->data->dev.items;
    GecM2Block *blocks = run->data->dev_gold.blocks.items;
    // A run of 0.3.0 took the first sentences, and its digest shows that.
    if (limit < run->data->dev.count && !set_digest(run, "data.dev", (GecPairs){pairs, limit, 0}, err))
        return false;
    if (json_equal(json_object_get(run->settings, "data.dev"),
                   json_object_get(run->earlier_settings, "data.dev"))) {
        run->data->dev.count = GEC_MIN(run->data->dev.count, limit);
        run->data->dev_gold.blocks.count = GEC_MIN(run->data->dev_gold.blocks.count, limit);
    }
    run->data->dev.count = gec_sample(pairs, pairs, run->data->dev.count, sizeof *pairs, limit);
    run->data->dev_gold.blocks.count =
        gec_sample(blocks, blocks, run->data->dev_gold.blocks.count, sizeof *blocks, limit);
    return true;
}

static bool check_not_empty(size_t n_pairs, const Group *group, GecError *err)
{
    return n_pairs || gec_fail(err, "none of the corpora in %s is there", group->key);
}

// *pairs is set from the start, since the later corpora of data.train are tokenised as the earlier ones are.
static bool read_group(GecRun *run, Group group, const GecTrainingSet **pairs, GecError *err)
{
    GecTrainingSet *set = GEC_NEW(run->env->arena, GecTrainingSet, 1, err);
    const GecTrainingSet **listed = set ? GEC_PUSH(run->env->arena, &run->data->training_sets, err) : NULL;
    if (!listed)
        return false;
    *pairs = *listed = set;
    set->storage = run->env->storage;
    for (size_t i = 0; i < group.corpora.count; i++)
        if (!add_training_corpus(run, &group, group.corpora.items[i], set, err))
            return false;
    return check_not_empty(set->count, &group, err) &&
           (set != run->data->train || (gec_run_choose_held_out(run, err) &&
                                        set_digest(run, "calibration.held_out", run->data->held_out, err))) &&
           gec_run_drop_held_out(run, group.key, set, err) &&
           gec_run_set_digest(run, group.key, set->totals.digest, err);
}

static bool reuse_training_pairs(GecRun *run, Group group, const GecTrainingSet **pairs, GecError *err)
{
    *pairs = run->data->train;
    return json_object_set(run->settings, group.key, json_object_get(run->settings, "data.train")) == 0 ||
           gec_fail(err, "out of memory");
}

static bool is_left_out(const GecTuningSection *section, GecCorpusName corpus)
{
    for (size_t i = 0; i < section->leave_out.count; i++)
        if (strcmp(corpus.path, section->leave_out.items[i].path) == 0)
            return true;
    return false;
}

static bool read_tuning_group(GecRun *run, const GecTuningSection *section, Group group,
                              const GecTrainingSet **pairs, GecError *err)
{
    if (!section->enabled)
        return true;
    if (!(group.corpora.items = GEC_NEW(run->env->arena, GecCorpusName, section->train.count, err)))
        return false;
    bool is_as_trained = section->train.items == run->config->data.train.items;
    for (size_t i = 0; i < section->train.count; i++) {
        GecCorpusName corpus = section->train.items[i];
        const char *path = gec_run_locate(run, corpus.path, err);
        if (!path)
            return false;
        if (!is_left_out(section, corpus))
            group.corpora.items[group.corpora.count++] = corpus;
        else if (gec_file_exists(path))
            is_as_trained = false;
    }
    json_object_del(run->settings, gec_name("%s.leave_out", group.role).text); // the digest covers it
    return (is_as_trained ? reuse_training_pairs : read_group)(run, group, pairs, err);
}

static bool read_later_rounds(GecRun *run, GecError *err)
{
    const GecConfig *config = run->config;
    bool ok = true;
    for (int i = 0; ok && i < GEC_MAX_LATER_ROUNDS && config->later[i].enabled; i++) {
        GecName role = gec_name("train.%d", i + 2), key = gec_name("%s.train", role.text);
        Group group = {role.text, key.text, config->later[i].train, true};
        bool is_as_trained = group.corpora.items == config->data.train.items &&
                             group.corpora.count == config->data.train.count;
        ok = (is_as_trained ? reuse_training_pairs : read_group)(run, group, &run->data->later[i], err);
    }
    return ok;
}

static bool read_pretraining_group(GecRun *run, GecError *err)
{
    const GecTrainSection *section = &run->config->pretrain;
    Group group = {"pretrain", "pretrain.train", section->train, true};
    if (section->enabled && section->train.count)
        return read_group(run, group, &run->data->pretrain, err);
    json_object_del(run->settings, group.key);
    return true;
}

static bool read_dev_group(GecRun *run, bool needs_targets, GecError *err)
{
    GecDevSet set;
    Group group = {"dev", "data.dev", run->config->data.dev, needs_targets};
    GecArena *arena = gec_arena_new(err);
    bool ok = arena && gec_dev_set_open(run, arena, &set, err) &&
              (group.corpora.count || add_split_dev(run, &set, err));
    for (size_t i = 0; ok && i < group.corpora.count; i++)
        ok = add_dev_corpus(run, &group, group.corpora.items[i], &set, err);
    gec_arena_free(arena);
    return ok && check_not_empty(run->data->dev.count, &group, err) && sample_dev(run, err) &&
           set_digest(run, group.key, run->data->dev, err) &&
           (!run->config->sweep.enabled || gec_dev_set_check_gold(run, err));
}

bool gec_run_read_corpora(GecRun *run, GecError *err)
{
    const GecConfig *config = run->config;
    GecRunData *data = run->data;
    bool corrects = gec_config_makes_corrector(config) || config->vocab.enabled || config->pseudo.enabled ||
                    config->pretrain.enabled;
    bool ok =
        read_group(run, (Group){"train", "data.train", config->data.train, corrects}, &data->train, err) &&
        read_later_rounds(run, err) && read_pretraining_group(run, err) &&
        read_tuning_group(run, &config->mlm, (Group){.role = "mlm", .key = "mlm.train"}, &data->mlm, err) &&
        read_tuning_group(run, &config->ged, (Group){.role = "ged", .key = "ged.train"}, &data->ged, err) &&
        read_dev_group(run, corrects, err);
    err->is_usage = false; // a fault in a file that the config names is no fault of the command line
    return ok;
}
