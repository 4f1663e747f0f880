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
    GecPairs *pairs;
    const GecDevSet *dev; // of data.dev
} Group;

static GecDigest digest_pairs(GecHasher *hasher, const GecPair *pairs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        gec_hasher_add_text(hasher, pairs[i].source);
        gec_hasher_add_text(hasher, pairs[i].target ? pairs[i].target : "");
        gec_hasher_add(hasher, pairs[i].is_wrong, pairs[i].n_words * sizeof(bool));
    }
    return gec_hasher_finish(hasher);
}

static bool check_file(const GecRun *run, const Group *group, const char *path, GecError *err)
{
    if (!gec_file_exists(path))
        return gec_fail(err, "%s (%s) is missing; %s", path, group->key,
                        gec_corpus_advice(path, run->config->data.root).text);
    return gec_input_can_be_reread(path) ||
           gec_fail(err, "%s is a folder or a pipe; a corpus must be a file", path);
}

// The columns, and the first pair that has an edit; "" for a format that cannot be misread so.
static const char *describe_example(GecCorpusCounts counts, GecPairs pairs, size_t first, GecArena *arena,
                                    GecError *err)
{
    enum { MAX_SHOWN_BYTES = 120 };
    if (!counts.columns && strcmp(counts.format, gec_format_name(GEC_FORMAT_TEXT)) != 0)
        return "";
    const GecPair *pair = &pairs.items[first];
    while (pair + 1 < pairs.items + pairs.count && strcmp(pair->source, pair->target) == 0)
        pair++;
    const char *source = gec_word_start(pair->source, MAX_SHOWN_BYTES, arena, err);
    const char *target = source ? gec_word_start(pair->target, MAX_SHOWN_BYTES, arena, err) : NULL;
    return target ? gec_arena_printf(arena, err, "%s%s%ssuch as '%s' -> '%s'",
                                     counts.columns ? "columns " : "", counts.columns ? counts.columns : "",
                                     counts.columns ? ", " : "", source, target)
                  : NULL;
}

static bool read_corpus(GecRun *run, const Group *group, GecCorpusName corpus, GecError *err)
{
    const GecConfig *config = run->config;
    GecCorpusGold gold = {0};
    GecCorpusSpec spec = {.annotator = config->data.annotator,
                          .drop_final_insert = config->ged.final_insert == CONFIG_FINAL_INSERT_DROP,
                          .encoding = config->data.encoding,
                          .columns = config->data.columns,
                          .tokenizing = config->data.tokenize,
                          .gold = group->dev && config->train.enabled ? &gold : NULL};
    if (!(spec.path = gec_run_locate(run, corpus.path, err)) ||
        (corpus.target_path && !(spec.target_path = gec_run_locate(run, corpus.target_path, err))))
        return false;
    if (!gec_file_exists(spec.path) && corpus.optional)
        return gec_run_list_corpus(run, spec.path, group->role, NULL, err);

    size_t first = group->pairs->count;
    GecCorpusCounts counts;
    GecDigest digest;
    GecTokenizeRule tokenize_rule;
    if (!check_file(run, group, spec.path, err) ||
        (spec.target_path && !check_file(run, group, spec.target_path, err)) ||
        !gec_run_tokenize_rule(run, &tokenize_rule, err))
        return false;
    spec.style = tokenize_rule.style;
    spec.follows_style = tokenize_rule.follows_style;
    if (!gec_corpus_read(&spec, run->env->arena, group->pairs, &counts, err) ||
        !gec_corpus_digest(spec.path, (GecWords){&spec.target_path, spec.target_path != NULL}, &digest, err))
        return false;
    if (group->needs_targets && !counts.has_targets)
        return gec_fail(err, "%s has labels but no corrections, which %s needs", spec.path, group->key);
    GecCorpusListing *listing = gec_run_list_corpus(run, spec.path, group->role, &digest, err);
    if (!listing)
        return false;
    listing->target = spec.target_path ? spec.target_path : "";
    listing->format = counts.format;
    listing->sentences = (int64_t)(group->pairs->count - first);
    listing->unchanged = (int64_t)counts.n_unchanged;
    listing->dropped_empty = (int64_t)counts.n_empty;
    listing->tokenized_here = counts.was_tokenized;
    listing->warning = counts.warning;
    if (!(listing->example = describe_example(counts, *group->pairs, first, run->env->arena, err)))
        return false;
    return !group->dev || gec_dev_set_add(run, group->dev, first, spec.gold, listing, err);
}

static bool set_digest(GecRun *run, const char *key, GecPairs pairs, GecError *err)
{
    GecHasher *hasher = gec_hasher_new(err);
    return hasher && gec_run_set_digest(run, key, digest_pairs(hasher, pairs.items, pairs.count), err);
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

static bool read_group(GecRun *run, Group group, GecError *err)
{
    size_t n_first = 0;
    for (size_t i = 0; i < group.corpora.count; i++) {
        if (!read_corpus(run, &group, group.corpora.items[i], err))
            return false;
        n_first = n_first ? n_first : group.pairs->count;
    }
    if (!group.pairs->count)
        return gec_fail(err, "none of the corpora in %s is there", group.key);
    if (group.pairs == &run->data->train &&
        !(gec_run_choose_held_out(run, n_first, err) &&
          set_digest(run, "calibration.held_out", run->data->held_out, err)))
        return false;
    return (group.dev ? sample_dev(run, err) : gec_run_drop_held_out(run, group.key, group.pairs, err)) &&
           set_digest(run, group.key, *group.pairs, err);
}

static bool reuse_training_pairs(GecRun *run, Group group, GecError *err)
{
    *group.pairs = run->data->train;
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

static bool read_tuning_group(GecRun *run, const GecTuningSection *section, Group group, GecError *err)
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
    return is_as_trained ? reuse_training_pairs(run, group, err) : read_group(run, group, err);
}

static bool read_later_rounds(GecRun *run, GecError *err)
{
    const GecConfig *config = run->config;
    bool ok = true;
    for (int i = 0; ok && i < GEC_MAX_LATER_ROUNDS && config->later[i].enabled; i++) {
        GecName role = gec_name("train.%d", i + 2), key = gec_name("%s.train", role.text);
        Group group = {role.text, key.text, config->later[i].train, true, &run->data->later[i], NULL};
        bool is_as_trained = group.corpora.items == config->data.train.items &&
                             group.corpora.count == config->data.train.count;
        ok = is_as_trained ? reuse_training_pairs(run, group, err) : read_group(run, group, err);
    }
    return ok;
}

static bool read_dev_group(GecRun *run, bool needs_targets, GecError *err)
{
    GecDevSet set;
    Group group = {"dev", "data.dev", run->config->data.dev, needs_targets, &run->data->dev, &set};
    GecArena *arena = gec_arena_new(err);
    bool ok = arena && gec_dev_set_open(run, arena, &set, err) && read_group(run, group, err) &&
              (!run->config->sweep.enabled || gec_dev_set_check_gold(run, err));
    gec_arena_free(arena);
    return ok;
}

bool gec_run_read_corpora(GecRun *run, GecError *err)
{
    const GecConfig *config = run->config;
    bool corrects = config->train.enabled || config->vocab.enabled || config->pseudo.enabled;
    Group train = {"train", "data.train", config->data.train, corrects, &run->data->train, NULL};
    bool ok =
        read_group(run, train, err) && read_later_rounds(run, err) &&
        read_tuning_group(run, &config->mlm, (Group){"mlm", "mlm.train", .pairs = &run->data->mlm}, err) &&
        read_tuning_group(run, &config->ged, (Group){"ged", "ged.train", .pairs = &run->data->ged}, err) &&
        read_dev_group(run, corrects, err);
    err->is_usage = false; // a fault in a file that the config names is no fault of the command line
    return ok;
}
