#include "pipeline/inputs/clean_text.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "data/noise/clean_text.h"
#include "data/noise/noiser.h"
#include "pipeline/inputs/files.h"
#include "pipeline/inputs/overlap.h"

static const char *key_of(const GecConfig *config)
{
    return config->distill.enabled ? "distill.text" : "pseudo.text";
}

static const char *kind_of(const GecConfig *config)
{
    return config->distill.enabled ? "uncorrected text" : "correct text";
}

static bool is_same_path(const char *a, const char *b)
{
    GecPath first, second;
    return realpath(a, first.text) && realpath(b, second.text) && strcmp(first.text, second.text) == 0;
}

static bool add_path(GecLines *paths, const char *path, GecArena *arena, GecError *err)
{
    char **slot = GEC_PUSH(arena, paths, err);
    return slot && (*slot = gec_arena_printf(arena, err, "%s", path));
}

// Adds what `pattern` matches in `folder`, which is "" or ends in a slash.
static bool expand(const char *folder, const char *pattern, GecArena *arena, GecLines *paths, GecError *err)
{
    char *literal = gec_arena_printf(arena, err, "%s%s", folder, pattern);
    char *escaped = literal ? GEC_NEW(arena, char, 2 * strlen(literal) + 1, err) : NULL, *end = escaped;
    if (!escaped)
        return false;
    size_t n_plain = strlen(folder);
    for (size_t i = 0; literal[i]; *end++ = literal[i++])
        if (i < n_plain && strchr("*?[\\", literal[i]))
            *end++ = '\\';
    glob_t found;
    bool ok = glob(escaped, 0, NULL, &found) != GLOB_NOSPACE || gec_fail(err, "out of memory");
    for (size_t i = 0; ok && i < found.gl_pathc; i++)
        ok = add_path(paths, found.gl_pathv[i], arena, err);
    globfree(&found);
    return ok;
}

// A file is found as any corpus is, and a pattern in the data folder or the working directory.
static bool locate(const GecRun *run, const char *pattern, GecLines *paths, GecError *err)
{
    const char *file = gec_run_locate(run, pattern, err);
    if (!file || gec_file_exists(file))
        return file && add_path(paths, file, run->env->arena, err);
    const char *root = gec_arena_printf(run->env->arena, err, "%s/", run->config->data.root);
    GecLines in_root = {0};
    if (!root || !expand("", pattern, run->env->arena, paths, err) ||
        (pattern[0] != '/' && !expand(root, pattern, run->env->arena, &in_root, err)))
        return false;
    if (!paths->count)
        *paths = in_root;
    return !in_root.count || is_same_path(paths->items[0], in_root.items[0]) ||
           gec_fail(err, "%s could mean %s or %s; give its full path", pattern, paths->items[0],
                    in_root.items[0]);
}

static bool add_files(GecRun *run, GecCorpusName corpus, GecCleanFiles *text, GecError *err)
{
    GecLines paths = {0};
    if (corpus.target_path)
        return gec_fail(err, "%s and %s are a parallel corpus, not clean text", corpus.path,
                        corpus.target_path);
    if (!locate(run, corpus.path, &paths, err))
        return false;
    if (!paths.count && corpus.optional)
        return gec_run_list_corpus(run, corpus.path, "clean", NULL, err);
    if (!paths.count)
        return gec_fail(err,
                        "no file matches %s, here or in %s; put %s there, a sentence a line, or name your "
                        "own with %s=FILE",
                        corpus.path, run->config->data.root, kind_of(run->config), key_of(run->config));
    if (text->files.count + paths.count > GEC_MAX_CLEAN_FILES)
        return gec_fail(err, "there are over %d files; join some with cat, which works on gzip too",
                        GEC_MAX_CLEAN_FILES);
    for (size_t i = 0; i < paths.count; i++) {
        GecCleanFile *file = GEC_PUSH(run->env->arena, &text->files, err);
        if (!file)
            return false;
        *file = (GecCleanFile){.path = paths.items[i], .encoding = run->config->data.encoding};
    }
    return true;
}

static bool survey(GecRun *run, GecCleanFiles *text, const GecSentenceSet *held_out, GecError *err)
{
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    bool ok = true;
    for (GecCleanFile *file = text->files.items; ok && file < text->files.items + text->files.count; file++) {
        GecCorpusListing *listing = gec_clean_file_survey(file, held_out, err)
                                        ? gec_run_list_corpus(run, file->path, "clean", &file->digest, err)
                                        : NULL;
        if (!(ok = listing))
            break;
        listing->format = run->config->distill.enabled ? kind_of(run->config) : "clean text";
        listing->sentences = (int64_t)file->n_sentences;
        listing->held_out = (int64_t)file->n_held_out;
        gec_hasher_add_text(hasher, file->digest.hex);
        text->n_sentences += file->n_sentences;
    }
    GecDigest digest = gec_hasher_finish(hasher);
    int limit =
        run->config->distill.enabled ? run->config->distill.max_sentences : run->config->pseudo.max_sentences;
    if (limit != GEC_UNLIMITED)
        text->n_sentences = GEC_MIN(text->n_sentences, (size_t)limit);
    return ok && gec_run_set_digest(run, key_of(run->config), digest, err);
}

static bool find_files(GecRun *run, GecError *err)
{
    const GecConfig *config = run->config;
    GecCorpusNames corpora = config->distill.enabled ? config->distill.text : config->pseudo.text;
    GecCleanFiles *text = GEC_NEW(run->env->arena, GecCleanFiles, 1, err);
    bool ok = text;
    for (size_t i = 0; ok && i < corpora.count; i++)
        ok = add_files(run, corpora.items[i], text, err);
    bool trains_without = config->train.enabled || config->ged.enabled || config->mlm.enabled;
    if (!ok || !text->files.count) // then all of it was optional
        return ok && ((corpora.count && trains_without) ||
                      gec_fail(err, "name files of %s, a sentence a line", kind_of(config)));
    run->data->clean = text;
    GecSentenceSet held_out = {0};
    GecArena *arena = gec_arena_new(err);
    ok = arena && gec_run_collect_held_out(run, arena, &held_out, err) && survey(run, text, &held_out, err);
    gec_arena_free(arena);
    return ok;
}

bool gec_run_find_clean_text(GecRun *run, GecError *err)
{
    const GecConfig *config = run->config;
    if (config->masking.enabled && !gec_mask_settings_check(&config->masking.settings, err))
        return gec_fail_within(err, "%s: [masking]", config->path);
    if (run->data->pretrain)
        return true;
    if (config->distill.enabled)
        return find_files(run, err) || gec_fail_within(err, "distill.text");
    if (!config->pseudo.enabled)
        return !config->pretrain.enabled ||
               gec_fail(err,
                        "%s: [pretrain] needs [pseudo] to make its pairs; add it, name pairs with "
                        "pretrain.train, or set pretrain.enabled = false",
                        config->path);
    return (gec_noise_settings_check(&config->pseudo.noise, err) ||
            gec_fail_within(err, "%s: [pseudo]", config->path)) &&
           (find_files(run, err) || gec_fail_within(err, "pseudo.text"));
}
