#include "pipeline/stage_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pipeline/folder.h"
#include "train/log.h"

static const char RECORD[] = "stage.json";

bool gec_stage_cache_locate(GecRun *run, GecError *err)
{
    char *dir = gec_arena_printf(run->env->arena, err, "%s", run->config->run.dir);
    const char *parent = dir ? dirname(dir) : NULL;
    const char *folder = parent ? gec_arena_printf(run->env->arena, err, "%s/.shared", parent) : NULL;
    if (!folder)
        return false;
    // In a place such as /tmp, the folder may be another user's, whose files are not to be trusted.
    struct stat status;
    bool is_ours = stat(folder, &status) == 0 ? status.st_uid == geteuid() && access(folder, W_OK) == 0
                                              : access(parent, W_OK) == 0 || errno == ENOENT;
    run->env->cache_folder = run->config->run.share && is_ours ? folder : NULL;
    return true;
}

// The model is a run's own: it holds that run's config and its choices of lambda.
bool gec_stage_is_cached(const GecRun *run, const GecStage *stage)
{
    return run->env->cache_folder && stage->output && !gec_stage_makes_model(run, stage);
}

static bool folder_of(GecPath *folder, const GecRun *run, const GecStageState *state, GecError *err)
{
    return gec_path_format(folder, err, "%s/%s-%.32s", run->env->cache_folder, state->stage->name,
                           state->address.hex);
}

bool gec_stage_cache_has(const GecRun *run, const GecStageState *state)
{
    GecPath folder, path;
    GecError too_long;
    return gec_stage_is_cached(run, state->stage) && folder_of(&folder, run, state, &too_long) &&
           gec_path_format(&path, &too_long, "%s/%s", folder.text, RECORD) && gec_file_exists(path.text);
}

bool gec_stage_cache_open(GecCacheEntry *entry, const GecRun *run, const GecStageState *state, GecError *err)
{
    entry->lock = -1;
    if (!gec_stage_is_cached(run, state->stage))
        return true;
    const char *folder = entry->folder.text;
    if (!folder_of(&entry->folder, run, state, err) || !gec_make_folders(folder, err))
        return false;
    if ((entry->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return gec_fail(err, "cannot open %s: %s", folder, strerror(errno));
    if (flock(entry->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        fprintf(stderr, "%s: waiting for another run that is doing the same work\n", state->stage->name);
        flock(entry->lock, LOCK_EX);
    }
    gec_remove_drafts(folder);
    return true;
}

void gec_stage_cache_close(const GecCacheEntry *entry)
{
    if (entry->lock >= 0)
        close(entry->lock);
}

typedef struct {
    GecPath record, shared, own, log;
} Paths;

static bool find_paths(Paths *paths, const GecCacheEntry *entry, const GecRun *run, const GecStage *stage,
                       GecError *err)
{
    GecPath folder = gec_run_folder(run);
    const char *dir = folder.text;
    return gec_path_format(&paths->record, err, "%s/%s", entry->folder.text, RECORD) &&
           gec_path_format(&paths->shared, err, "%s/%s", entry->folder.text, stage->output) &&
           gec_path_format(&paths->own, err, "%s/%s", dir, stage->output) &&
           gec_path_format(&paths->log, err, "%s/log.jsonl", dir);
}

static bool take_if_sound(const Paths *paths, const GecStage *stage, json_t *stored, json_t **record,
                          GecError *err)
{
    const char *expected;
    double seconds;
    json_t *summary, *log;
    GecDigest digest = {""};
    if (gec_file_exists(paths->shared.text) && !gec_digest_file(paths->shared.text, &digest, err))
        return false;
    bool is_whole = gec_json_unpack(stored, err, "{ss sF so so}", "sha256", &expected, "seconds", &seconds,
                                    "summary", &summary, "log", &log);
    if (!is_whole && gec_is_out_of_memory(err))
        return false;
    if (!is_whole || strcmp(digest.hex, expected) != 0) {
        fprintf(stderr, "%s: %s is damaged, and is made again\n", stage->name, paths->shared.text);
        return true;
    }
    return gec_file_link_or_copy(paths->shared.text, paths->own.text, err) &&
           gec_log_replace(paths->log.text, stage->name, log, err) &&
           (*record = gec_json_made(
                json_pack("{sf sO sb}", "seconds", seconds, "summary", summary, "shared", true), err));
}

bool gec_stage_cache_get(const GecCacheEntry *entry, const GecRun *run, const GecStage *stage,
                         json_t **record, GecError *err)
{
    *record = NULL;
    Paths paths;
    if (entry->lock < 0)
        return true;
    if (!find_paths(&paths, entry, run, stage, err))
        return false;
    if (!gec_file_exists(paths.record.text))
        return true;
    json_error_t problem;
    json_t *stored;
    if (!gec_json_parse_file(paths.record.text, &stored, &problem, err))
        return false;
    bool ok = stored ? take_if_sound(&paths, stage, stored, record, err)
                     : gec_fail(err, "%s:%d: %s; delete that folder", paths.record.text, problem.line,
                                problem.text);
    json_decref(stored);
    return ok;
}

bool gec_stage_cache_put(const GecCacheEntry *entry, const GecRun *run, const GecStageState *state,
                         json_t *record, GecError *err)
{
    Paths paths;
    GecDigest digest;
    if (entry->lock < 0)
        return true;
    json_t *log =
        find_paths(&paths, entry, run, state->stage, err) && gec_digest_file(paths.own.text, &digest, err)
            ? gec_log_read_stage(paths.log.text, state->stage->name, err)
            : NULL;
    json_t *stored = log ? gec_json_made(gec_json_merged(json_pack("{sO ss so}", "inputs", state->inputs,
                                                                   "sha256", digest.hex, "log", log),
                                                         json_incref(record)),
                                         err)
                         : NULL;
    bool ok = stored && gec_file_link_or_copy(paths.own.text, paths.shared.text, err) &&
              gec_json_write(paths.record.text, stored, err);
    json_decref(stored);
    return ok;
}
