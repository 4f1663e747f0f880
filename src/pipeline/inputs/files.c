#include "pipeline/inputs/files.h"

#include <string.h>
#include <sys/stat.h>

#include "base/installed.h"
#include "infer/model_file.h"

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *gec_run_locate(const GecRun *run, const char *name, GecError *err)
{
    const char *root = run->config->data.root;
    const char *in_root = name[0] == '/' ? name : gec_arena_printf(run->env->arena, err, "%s/%s", root, name);
    const char *zipped = in_root ? gec_arena_printf(run->env->arena, err, "%s.gz", in_root) : NULL;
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
        return gec_arena_printf(run->env->arena, err, "%s", installed.text);
    return in_root;
}

GecCorpusListing *gec_run_list_corpus(GecRun *run, const char *path, const char *role,
                                      const GecDigest *digest, GecError *err)
{
    GecArena *arena = run->env->arena;
    GecCorpusListing *listing = GEC_PUSH(arena, &run->data->listings, err);
    if (!listing)
        return NULL;
    gec_record_clear(gec_listing_fields, listing);
    listing->path = path;
    listing->used = digest;
    bool ok = (listing->role = gec_arena_printf(arena, err, "%s", role)) &&
              (!digest || (listing->digest = gec_arena_printf(arena, err, "%s", digest->hex)));
    return ok ? listing : NULL;
}

bool gec_is_used_as(const GecCorpusListing *listing, const char *role)
{
    return listing->used && strcmp(listing->role, role) == 0;
}

static bool starts_from_file(const GecRun *run)
{
    const char *init = run->config->model.init;
    return init && gec_names_model_file(init) && gec_file_exists(init);
}

static bool style_of_sample(const GecRun *run, GecPairs pairs, GecTextStyle *style, GecError *err)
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

bool gec_run_text_style(const GecRun *run, const GecTrainingSet *pairs, GecTextStyle *style, GecError *err)
{
    GecPairs sample = {0};
    GecArena *arena = gec_arena_new(err);
    bool ok = arena && (!pairs || gec_training_set_sample(pairs, GEC_STYLE_SAMPLE, arena, &sample, err)) &&
              style_of_sample(run, sample, style, err);
    gec_arena_free(arena);
    return ok;
}

bool gec_run_tokenize_rule(const GecRun *run, GecTokenizeRule *tokenize_rule, GecError *err)
{
    *tokenize_rule = (GecTokenizeRule){.tokenizing = run->config->data.tokenize,
                                       .follows_style = starts_from_file(run) || run->data->train->count};
    return gec_run_text_style(run, starts_from_file(run) ? NULL : run->data->train, &tokenize_rule->style,
                              err);
}
