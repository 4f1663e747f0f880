#include "pipeline/replacement.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pipeline/folder.h"
#include "pipeline/members.h"

// A replacement's folder is named by this and a digest. Renaming it to COMMITTED is the moment that decides.
#define PREFIX ".next-"
static const char UNFILLED[] = PREFIX "new", COMMITTED[] = PREFIX "done", SPENT[] = PREFIX "spent";
static const char *const VERDICTS[] = {"report.html", "results.json"}; // they describe the model beside them

static bool join(GecPath *path, const char *folder, const char *name, GecError *err)
{
    return gec_path_format(path, err, "%s/%s", folder, name);
}

static bool rename_within(const char *dir, const char *from, const char *to, GecError *err)
{
    GecPath old, new;
    return join(&old, dir, from, err) && join(&new, dir, to, err) &&
           (rename(old.text, new.text) == 0 ||
            gec_fail(err, "cannot rename %s: %s", old.text, strerror(errno)));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_tree(const char *path)
{
    enum { MAX_OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static bool link_if_there(const char *from, const char *to, const char *name, GecError *err)
{
    GecPath source, real, target;
    if (!join(&source, from, name, err) || !join(&target, to, name, err))
        return false;
    if (!realpath(source.text, real.text))
        return errno == ENOENT || gec_fail(err, "cannot read %s: %s", source.text, strerror(errno));
    // Every other file is only ever replaced, but the log grows in place.
    return (strcmp(name, "log.jsonl") == 0 ? gec_file_copy : gec_file_link_or_copy)(real.text, target.text,
                                                                                    err);
}

static bool link_run(const char *from, const char *to, GecError *err)
{
    static const char *const COMMON[] = {"stages.json", "log.jsonl", GEC_MODEL_FILE};
    bool ok = gec_make_folders(to, err);
    for (size_t i = 0; ok && i < GEC_COUNT(COMMON); i++)
        ok = link_if_there(from, to, COMMON[i], err);
    for (const GecStage *const *row = gec_stages; ok && *row; row++)
        ok = (!(*row)->output || link_if_there(from, to, (*row)->output, err)) &&
             link_if_there(from, to, gec_name("%s.checkpoint.h5", (*row)->name).text, err);
    return ok;
}

static bool fill(const GecRun *run, const char *folder, GecError *err)
{
    const char *dir = run->config->run.dir;
    remove_tree(folder);
    bool ok = link_run(dir, folder, err);
    for (const GecMember *member = run->members; ok && member < run->members + run->n_members; member++) {
        GecPath from, to;
        const char *shelf = gec_is_folder(member->config.run.dir) ? "members" : "spare-members";
        ok = gec_path_format(&from, err, "%s/%s/%s", dir, shelf, member->name) &&
             gec_path_format(&to, err, "%s/members/%s", folder, member->name) &&
             link_run(from.text, to.text, err);
    }
    return ok;
}

// Of what it starts from and what it is to train, so that only the same job takes it up again.
static bool choose_name(const GecRun *run, const GecStageStates *states, GecName *name, GecError *err)
{
    GecPath model, records;
    GecHasher *hasher = join(&model, run->config->run.dir, GEC_MODEL_FILE, err) &&
                                join(&records, run->config->run.dir, "stages.json", err)
                            ? gec_hasher_new(err)
                            : NULL;
    if (!hasher)
        return false;
    const uint64_t origin[] = {gec_file_stamp(model.text), gec_file_stamp(records.text), run->n_members};
    gec_hasher_add(hasher, origin, sizeof origin);
    for (size_t i = 0; i < states->n_stages; i++)
        if (states->stages[i].stage->output)
            gec_hasher_add_text(hasher, states->stages[i].address.hex);
    *name = gec_name(PREFIX "%.12s", gec_hasher_finish(hasher).hex);
    return true;
}

bool gec_replacement_begin(const GecRun *run, const GecStageStates *states, GecError *err)
{
    const char *dir = run->config->run.dir;
    bool has_work = false;
    for (size_t i = 0; i < states->n_stages; i++)
        has_work |= states->stages[i].status != STAGE_DONE;
    GecPath results, folder, unfilled;
    GecName name;
    if (!join(&results, dir, "results.json", err))
        return false;
    if (!has_work || !gec_file_exists(results.text))
        return true;
    if (!choose_name(run, states, &name, err) || !join(&folder, dir, name.text, err) ||
        !join(&unfilled, dir, UNFILLED, err) ||
        !(gec_is_folder(folder.text) ||
          (fill(run, unfilled.text, err) && rename_within(dir, UNFILLED, name.text, err))))
        return false;
    run->env->replacement = name;
    return true;
}

static bool is_verdict(const char *name)
{
    return strcmp(name, VERDICTS[0]) == 0 || strcmp(name, VERDICTS[1]) == 0;
}

static bool link_tree(const char *from, const char *to, GecError *err)
{
    DIR *folder = opendir(from);
    bool ok =
        (folder || gec_fail(err, "cannot open %s: %s", from, strerror(errno))) && gec_make_folders(to, err);
    gec_remove_drafts(to);
    for (const struct dirent *entry; ok && (entry = readdir(folder));) {
        GecPath source, target;
        if (*entry->d_name != '.' && !is_verdict(entry->d_name))
            ok = join(&source, from, entry->d_name, err) && join(&target, to, entry->d_name, err) &&
                 (gec_is_folder(source.text) ? link_tree : gec_file_link_or_copy)(source.text, target.text,
                                                                                  err);
    }
    if (folder)
        closedir(folder);
    return ok;
}

// The others started from files that are gone now.
static void remove_replacements(const char *dir)
{
    DIR *folder = opendir(dir);
    GecPath path;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strncmp(entry->d_name, PREFIX, strlen(PREFIX)) == 0 &&
            join(&path, dir, entry->d_name, &(GecError){0}))
            remove_tree(path.text);
    if (folder)
        closedir(folder);
}

// It can be cut off anywhere, and done again.
static bool install(const char *dir, GecError *err)
{
    GecPath committed, path;
    bool ok = join(&committed, dir, COMMITTED, err);
    for (size_t i = 0; ok && i < GEC_COUNT(VERDICTS); i++)
        ok = join(&path, dir, VERDICTS[i], err) && gec_file_remove(path.text, err);
    ok = ok && link_tree(committed.text, dir, err);
    for (size_t i = 0; ok && i < GEC_COUNT(VERDICTS); i++)
        ok = link_if_there(committed.text, dir, VERDICTS[i], err);
    if (!ok || !join(&path, dir, SPENT, err))
        return false;
    remove_tree(path.text);
    if (!rename_within(dir, COMMITTED, SPENT, err))
        return false;
    remove_replacements(dir);
    return true;
}

bool gec_replacement_commit(const GecRun *run, GecError *err)
{
    GecName name = run->env->replacement;
    run->env->replacement = (GecName){""};
    return !*name.text ||
           (gec_members_recall(run, err) && rename_within(run->config->run.dir, name.text, COMMITTED, err) &&
            install(run->config->run.dir, err));
}

bool gec_replacement_recover(const char *dir, GecError *err)
{
    GecPath committed;
    if (!join(&committed, dir, COMMITTED, err))
        return false;
    if (!gec_is_folder(committed.text))
        return true;
    int claim = gec_folder_claim(dir, err);
    bool ok = claim >= 0 && install(dir, err);
    if (claim >= 0)
        close(claim);
    return ok;
}
