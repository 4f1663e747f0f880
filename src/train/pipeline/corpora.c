// Finds and reads the corpora that a config names.
#include "train/pipeline/corpora.h"

#include <string.h>
#include <sys/stat.h>

#include "base/installed.h"
#include "data/catalog.h"
#include "data/sample.h"
#include "train/pipeline/dev_set.h"
#include "train/pipeline/eval_sets.h"
#include "train/pipeline/held_out.h"

// One config key's corpora.
typedef struct {
    const char *role, *key;
    GecConfigCorpora corpora;
    bool needs_targets;
    GecPairs *pairs;
    const GecDevSet *dev; // of data.dev
} Group;

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *gec_run_locate(const GecRun *run, const char *name, GecError *err)
{
    const char *root = run->config->data.root;
    const char *in_root = name[0] == '/' ? name : gec_arena_printf(run->arena, err, "%s/%s", root, name);
    const char *zipped = in_root ? gec_arena_printf(run->arena, err, "%s.gz", in_root) : NULL;
    if (!zipped)
        return NULL;
    if (gec_file_exists(name)) {
        if (!gec_file_exists(in_root) || is_same_file(name, in_root))
            return name;
        gec_error_set(err, "%s could mean that file or %s; give its full path", name, in_root);
        return NULL;
    }
    if (gec_file_exists(in_root) || gec_file_exists(zipped))
        return gec_file_exists(in_root) ? in_root : zipped;
    GecPath installed;
    if (name[0] != '/' && (gec_installed_find(in_root, &installed) || gec_installed_find(name, &installed)))
        return gec_arena_printf(run->arena, err, "%s", installed.text);
    return in_root;
}

static GecDigest digest_pairs(GecHasher *hasher, const GecPair *pairs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        gec_hasher_add_text(hasher, pairs[i].source);
        gec_hasher_add_text(hasher, pairs[i].target ? pairs[i].target : "");
        gec_hasher_add(hasher, pairs[i].is_wrong, pairs[i].n_words * sizeof(bool));
    }
    return gec_hasher_finish(hasher);
}

bool gec_run_list_corpus(GecRun *run, json_t *listing, GecError *err)
{
    return json_array_append_new(run->corpora, listing) == 0 || gec_fail(err, "out of memory");
}

bool gec_run_list_absent(GecRun *run, const char *path, const char *role, GecError *err)
{
    return gec_run_list_corpus(run, json_pack("{ss ss sb}", "path", path, "role", role, "used", false), err);
}

bool gec_corpus_digest(const char *path, GecWords others, GecDigest *digest, GecError *err)
{
    if (!gec_digest_file(path, digest, err))
        return false;
    if (!others.count)
        return true;
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i <= others.count; i++) {
        gec_hasher_add_text(hasher, digest->hex);
        ok = i == others.count || gec_digest_file(others.items[i], digest, err);
    }
    *digest = gec_hasher_finish(hasher);
    return ok;
}

static bool starts_from_file(const GecRun *run)
{
    const char *init = run->config->model.init;
    return init && gec_names_model_file(init) && gec_file_exists(init);
}

bool gec_run_text_style(const GecRun *run, GecPairs pairs, GecTextStyle *style, GecError *err)
{
    const char *const *sources = pairs.count ? &pairs.items->source : NULL;
    if (!starts_from_file(run)) {
        *style = sources ? gec_style_of_sources(sources, pairs.count, sizeof(GecPair)) : (GecTextStyle){0};
        return true;
    }
    GecStore *store = gec_store_open(run->config->model.init, gec_model_format, err);
    json_t *description = store ? gec_store_get_json(store, "corrector", err) : NULL;
    bool ok = description || gec_fail_within(err, "model.init");
    *style = gec_text_style_from_json(json_object_get(description, "text_style"));
    if (sources)
        *style = gec_style_revised(*style, sources, pairs.count, sizeof(GecPair));
    json_decref(description);
    gec_store_close(store);
    return ok;
}

bool gec_run_cutting(const GecRun *run, GecCutting *cutting, GecError *err)
{
    *cutting = (GecCutting){.tokenizing = run->config->data.tokenize,
                            .follows_style = starts_from_file(run) || run->train.count};
    return gec_run_text_style(run, starts_from_file(run) ? (GecPairs){0} : run->train, &cutting->style, err);
}

static bool check_file(const GecRun *run, const Group *group, const char *path, GecError *err)
{
    if (!gec_file_exists(path))
        return gec_fail(err, "%s (%s) is missing; %s", path, group->key,
                        gec_corpus_advice(path, run->config->data.root).text);
    return gec_input_can_be_reread(path) ||
           gec_fail(err, "%s is a folder or a pipe; a corpus must be a file", path);
}

static bool read_corpus(GecRun *run, const Group *group, GecConfigCorpus corpus, GecError *err)
{
    const GecConfig *config = run->config;
    GecCorpusGold gold = {0};
    GecCorpusSpec spec = {.annotator = config->data.annotator,
                          .drop_final_insert = config->ged.final_insert == CONFIG_FINAL_INSERT_DROP,
                          .encoding = config->data.encoding,
                          .tokenizing = config->data.tokenize,
                          .gold = group->dev && config->train.enabled ? &gold : NULL};
    if (!(spec.path = gec_run_locate(run, corpus.path, err)) ||
        (corpus.target_path && !(spec.target_path = gec_run_locate(run, corpus.target_path, err))))
        return false;
    if (!gec_file_exists(spec.path) && corpus.optional)
        return gec_run_list_absent(run, spec.path, group->role, err);

    size_t first = group->pairs->count;
    GecCorpusCounts counts;
    GecDigest digest;
    GecCutting cutting;
    if (!check_file(run, group, spec.path, err) ||
        (spec.target_path && !check_file(run, group, spec.target_path, err)) ||
        !gec_run_cutting(run, &cutting, err))
        return false;
    spec.style = cutting.style;
    spec.follows_style = cutting.follows_style;
    if (!gec_corpus_read(&spec, run->arena, group->pairs, &counts, err) ||
        !gec_corpus_digest(spec.path, (GecWords){&spec.target_path, spec.target_path != NULL}, &digest, err))
        return false;
    if (group->needs_targets && !counts.has_targets)
        return gec_fail(err, "%s has labels but no corrections, which %s needs", spec.path, group->key);
    json_t *listing =
        json_pack("{ss ss sb ss sI sI sI sb ss}", "path", spec.path, "role", group->role, "used", true,
                  "format", counts.format, "sentences", (json_int_t)(group->pairs->count - first),
                  "unchanged", (json_int_t)counts.n_unchanged, "dropped_empty", (json_int_t)counts.n_empty,
                  "tokenized_here", counts.was_tokenized, "digest", digest.hex);
    if (spec.target_path)
        listing = gec_json_merged(listing, json_pack("{ss}", "target", spec.target_path));
    return gec_run_list_corpus(run, listing, err) &&
           (!group->dev || gec_dev_set_add(run, group->dev, first, spec.gold, listing, err));
}

static bool set_digest(GecRun *run, const char *key, GecPairs pairs, GecError *err)
{
    GecHasher *hasher = gec_hasher_new(err);
    return hasher && gec_run_set_digest(run, key, digest_pairs(hasher, pairs.items, pairs.count), err);
}

static bool sample_dev(GecRun *run, GecError *err)
{
    size_t limit = run->config->data.max_dev_sentences;
    GecPair *pairs = run->dev.items;
    GecM2Block *blocks = run->dev_gold.blocks.items;
    // A run of 0.3.0 took the first sentences, and its digest shows that.
    if (limit < run->dev.count && !set_digest(run, "data.dev", (GecPairs){pairs, limit, 0}, err))
        return false;
    if (json_equal(json_object_get(run->settings, "data.dev"),
                   json_object_get(run->earlier_inputs, "data.dev"))) {
        run->dev.count = GEC_MIN(run->dev.count, limit);
        run->dev_gold.blocks.count = GEC_MIN(run->dev_gold.blocks.count, limit);
    }
    run->dev.count = gec_sample(pairs, pairs, run->dev.count, sizeof *pairs, limit);
    run->dev_gold.blocks.count =
        gec_sample(blocks, blocks, run->dev_gold.blocks.count, sizeof *blocks, limit);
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
    if (group.pairs == &run->train && !(gec_run_choose_held_out(run, n_first, err) &&
                                        set_digest(run, "calibration.held_out", run->held_out, err)))
        return false;
    return (group.dev ? sample_dev(run, err) : gec_run_drop_held_out(run, group.key, group.pairs, err)) &&
           set_digest(run, group.key, *group.pairs, err);
}

static bool reuse_training_pairs(GecRun *run, Group group, GecError *err)
{
    *group.pairs = run->train;
    return json_object_set(run->settings, group.key, json_object_get(run->settings, "data.train")) == 0 ||
           gec_fail(err, "out of memory");
}

static bool is_left_out(const GecTuningSection *section, GecConfigCorpus corpus)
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
    if (!(group.corpora.items = GEC_NEW(run->arena, GecConfigCorpus, section->train.count, err)))
        return false;
    bool is_as_trained = section->train.items == run->config->data.train.items;
    for (size_t i = 0; i < section->train.count; i++) {
        GecConfigCorpus corpus = section->train.items[i];
        const char *path = gec_run_locate(run, corpus.path, err);
        if (!path)
            return false;
        if (!is_left_out(section, corpus))
            group.corpora.items[group.corpora.count++] = corpus;
        else if (gec_file_exists(path))
            is_as_trained = false;
    }
    json_object_del(run->settings, gec_scope("%s.leave_out", group.role).text); // the digest covers it
    return is_as_trained ? reuse_training_pairs(run, group, err) : read_group(run, group, err);
}

static bool read_later_rounds(GecRun *run, GecError *err)
{
    const GecConfig *config = run->config;
    bool ok = true;
    for (int i = 0; ok && i < GEC_MAX_LATER_ROUNDS && config->later[i].enabled; i++) {
        GecScope role = gec_scope("train.%d", i + 2), key = gec_scope("%s.train", role.text);
        Group group = {role.text, key.text, config->later[i].train, true, &run->later[i], NULL};
        bool is_as_trained = group.corpora.items == config->data.train.items &&
                             group.corpora.count == config->data.train.count;
        ok = is_as_trained ? reuse_training_pairs(run, group, err) : read_group(run, group, err);
    }
    return ok;
}

static bool read_dev_group(GecRun *run, bool needs_targets, GecError *err)
{
    GecDevSet set;
    Group group = {"dev", "data.dev", run->config->data.dev, needs_targets, &run->dev, &set};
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
    Group train = {"train", "data.train", config->data.train, corrects, &run->train, NULL};
    bool ok = read_group(run, train, err) && read_later_rounds(run, err) &&
              read_tuning_group(run, &config->mlm, (Group){"mlm", "mlm.train", .pairs = &run->mlm}, err) &&
              read_tuning_group(run, &config->ged, (Group){"ged", "ged.train", .pairs = &run->ged}, err) &&
              read_dev_group(run, corrects, err) && gec_run_read_eval_sets(run, err);
    err->is_usage = false; // a fault in a file that the config names is no fault of the command line
    return ok;
}
