// In the cache's models--ORG--NAME/, refs/REVISION names a commit, snapshots/COMMIT/FILE links into blobs/,
// and .no_exist/COMMIT/FILE records that the commit has no such file.
#include "io/hub.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/name.h"
#include "io/download.h"
#include "io/folder.h"
#include "io/hub_names.h"
#include "io/hub_settings.h"

enum { SHA256_LENGTH = 64 };

static bool is_hex(const char *text, size_t length)
{
    return strspn(text, "0123456789abcdef") == length && !text[length];
}

static int name_length(const GecHubModel *model)
{
    return (int)strcspn(model->name, "@");
}

static const char *revision_of(const GecHubModel *model)
{
    const char *at = strchr(model->name, '@');
    return at ? at + 1 : "main";
}

static bool set_commit(GecHubModel *model, const char *commit, GecError *err)
{
    memcpy(model->commit, commit, sizeof model->commit);
    return gec_path_format(&model->folder, err, "%s/snapshots/%s", model->repository.text, commit);
}

static bool open_repository(GecHubModel *model, GecError *err)
{
    const char *name = model->name;
    int owner_length = (int)strcspn(name, "/@"), has_owner = name[owner_length] == '/';
    GecPath cache, reference;
    if (!gec_hub_cache(&cache, err) ||
        !gec_path_format(&model->repository, err, "%s/models--%.*s%s%.*s", cache.text, owner_length, name,
                         has_owner ? "--" : "", name_length(model) - owner_length - has_owner,
                         name + owner_length + has_owner) ||
        !gec_path_format(&reference, err, "%s/refs/%s", model->repository.text, revision_of(model)))
        return false;
    char line[GEC_COMMIT_LENGTH + 1];
    FILE *stream = fopen(reference.text, "re");
    const char *commit = stream && fgets(line, sizeof line, stream) ? line : revision_of(model);
    if (stream)
        fclose(stream);
    return !is_hex(commit, GEC_COMMIT_LENGTH) || set_commit(model, commit, err);
}

bool gec_hub_open(GecHubModel *model, const char *name, bool may_download, GecError *err)
{
    *model = (GecHubModel){name, may_download, .is_local = true};
    if (gec_is_folder(name))
        return gec_path_format(&model->folder, err, "%s", name);
    if (gec_file_exists(name))
        return gec_fail(err, "%s is a file; give the folder that holds the model", name);
    if (!gec_is_hub_name(name))
        return gec_fail(err, "'%s' is neither a folder nor a hub name such as google-bert/bert-base-cased",
                        name);
    return open_repository(model, err) && (*model->commit || gec_check_not_a_path(name, err));
}

bool gec_names_hub_model(const char *name)
{
    return strchr(name, '/') && gec_is_hub_name(name) && !gec_file_exists(name) &&
           gec_hub_open(&(GecHubModel){0}, name, false, &(GecError){0});
}

bool gec_hub_has_cached(const char *name)
{
    GecHubModel model;
    return gec_hub_open(&model, name, false, &(GecError){0}) && *model.commit;
}

static bool holds(const GecHubModel *model, const char *file)
{
    return *model->folder.text && gec_folder_has(model->folder.text, file);
}

static bool absence_path(const GecHubModel *model, const char *file, GecPath *path, GecError *err)
{
    return gec_path_format(path, err, "%s/.no_exist/%s/%s", model->repository.text, model->commit, file);
}

static bool is_known_absent(const GecHubModel *model, const char *file)
{
    GecPath path;
    return !*model->repository.text ||
           (*model->commit && absence_path(model, file, &path, &(GecError){0}) && gec_file_exists(path.text));
}

static bool write_note(const GecPath *path, const char *text, GecError *err)
{
    GecPath folder = *path;
    return gec_make_folders(dirname(folder.text), err) && gec_file_write_text(path->text, text, err);
}

typedef struct {
    GecPath url;
    GecHubToken token;
    bool is_only_asked;          // so the cache stays as it is
    bool is_absent, is_refused;  // the second if the hub itself denies the model
    char tag[SHA256_LENGTH + 1]; // names the blob: a large file's SHA-256, a small one's git hash
} RemoteFile;

static bool make_url(const GecHubModel *model, const char *file, GecPath *url, GecError *err)
{
    GecPath revision;
    char *end = revision.text;
    for (const char *at = *model->commit ? model->commit : revision_of(model); *at; at++)
        end = *at == '/' ? stpcpy(end, "%2F") : mempcpy(end, at, 1);
    *end = '\0';
    const char *endpoint = gec_hub_endpoint();
    int endpoint_length = (int)strlen(endpoint) - (endpoint[strlen(endpoint) - 1] == '/');
    return gec_path_format(url, err, "%.*s/%.*s/resolve/%s/%s", endpoint_length, endpoint, name_length(model),
                           model->name, revision.text, file);
}

// The hub answers 401 for a model that does not exist, so as not to reveal private ones.
static bool explain_refusal(const GecHubModel *model, long status, const char *code, bool has_token,
                            GecError *err)
{
    const char *login =
        has_token ? "your token gives no access to it" : "needs a token, from HF_TOKEN or hf auth login";
    if (strcmp(code, "RevisionNotFound") == 0)
        return gec_fail_within(err, "the hub's %.*s has no revision %s", name_length(model), model->name,
                               revision_of(model));
    if (strcmp(code, "GatedRepo") == 0)
        return gec_fail_within(err, "%s is gated: accept its terms on the hub; it also %s", model->name,
                               has_token ? "needs a token with access to it" : login);
    if (status == 401 || status == 403 || strcmp(code, "RepoNotFound") == 0)
        return gec_fail_within(
            err, "there is no folder %s, and the hub has no such model, or it is private and %s", model->name,
            login);
    return gec_fail_within(err, "%s", model->name);
}

// Asks the hub about a file. The first answer fixes the commit that all files come from.
static bool look_up(GecHubModel *model, const char *file, RemoteFile *remote, GecError *err)
{
    enum { COMMIT, LINKED_ETAG, ETAG, ERROR_CODE, N_HEADERS };
    GecHeader headers[N_HEADERS + 1] = {[COMMIT] = {.name = "X-Repo-Commit"},
                                        [LINKED_ETAG] = {.name = "X-Linked-Etag"},
                                        [ETAG] = {.name = "ETag"},
                                        [ERROR_CODE] = {.name = "X-Error-Code"}};
    const char *commit = headers[COMMIT].value, *code = headers[ERROR_CODE].value;
    GecDownload download = {remote->url.text, gec_hub_token(&remote->token), .headers = headers,
                            .stops_at_redirect = true};
    GecPath note;
    if (!make_url(model, file, &remote->url, err))
        return false;
    model->has_asked = true;
    bool ok = gec_download_headers(&download, err);
    if (ok && download.status != 200 && !*headers[LINKED_ETAG].value) { // as for a model that was renamed
        download.stops_at_redirect = false;
        ok = gec_download_headers(&download, err);
    }
    // A proxy may answer 404 too, so only the hub's own word is kept.
    bool is_surely_absent = strcmp(code, "EntryNotFound") == 0;
    if ((remote->is_absent = download.status == 404 && (is_surely_absent || !*code)))
        return remote->is_only_asked || !is_surely_absent || !*model->commit ||
               strcmp(commit, model->commit) != 0 ||
               (absence_path(model, file, &note, err) && write_note(&note, "", err));
    remote->is_refused = !ok && (download.status == 401 || *code);
    if (!ok)
        return explain_refusal(model, download.status, code, download.token, err);
    const char *tag = headers[*headers[LINKED_ETAG].value ? LINKED_ETAG : ETAG].value;
    if (!is_hex(commit, GEC_COMMIT_LENGTH) || !(is_hex(tag, GEC_COMMIT_LENGTH) || is_hex(tag, SHA256_LENGTH)))
        return gec_fail(err, "the answer from %s names no commit and hash, so it is not the hub's",
                        download.url);
    memcpy(remote->tag, tag, strlen(tag) + 1);
    return remote->is_only_asked || *model->commit ||
           (set_commit(model, commit, err) &&
            gec_path_format(&note, err, "%s/refs/%s", model->repository.text, revision_of(model)) &&
            write_note(&note, commit, err));
}

static bool check_download(const RemoteFile *remote, const char *draft, GecError *err)
{
    GecDigest digest;
    return (is_hex(remote->tag, SHA256_LENGTH) ? gec_digest_file : gec_digest_git_blob)(draft, &digest,
                                                                                        err) &&
           (strcmp(remote->tag, digest.hex) == 0 ||
            gec_fail(err, "%s arrived damaged: its hash is not what the hub states", remote->url.text));
}

// What an interrupted download got stays under one name, for the next to complete.
static bool complete_part(const GecHubModel *model, RemoteFile *remote, const char *part, const char *blob,
                          GecError *err)
{
    GecDownload download = {remote->url.text, gec_hub_token(&remote->token),
                            .progress = gec_progress_on_terminal(model->name, "MB")};
    bool ok = gec_download(&download, part, err);
    gec_progress_end(download.progress);
    if (!ok)
        return gec_fail_within(err, "%s", model->name);
    if (check_download(remote, part, err))
        return gec_draft_publish(part, blob, err);
    unlink(part);
    return false;
}

static bool download_blob(const GecHubModel *model, RemoteFile *remote, GecPath *blob, GecError *err)
{
    GecPath blobs, part;
    if (!gec_path_format(&blobs, err, "%s/blobs", model->repository.text) ||
        !gec_make_folders(blobs.text, err) || !gec_path_format(blob, err, "%s/%s", blobs.text, remote->tag) ||
        !gec_path_format(&part, err, "%s.part", blob->text))
        return false;
    int lock =
        open(blobs.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC); // another process may be getting the same file
    if (lock < 0)
        return gec_fail(err, "cannot open %s: %s", blobs.text, strerror(errno));
    flock(lock, LOCK_EX);
    bool ok = gec_file_exists(blob->text) || complete_part(model, remote, part.text, blob->text, err);
    close(lock);
    return ok;
}

static bool link_blob(const GecHubModel *model, const RemoteFile *remote, const char *blob, const char *file,
                      GecError *err)
{
    GecPath link;
    if (!gec_path_format(&link, err, "%s/%s", model->folder.text, file) ||
        !gec_make_folders(model->folder.text, err))
        return false;
    if (!gec_file_exists(link.text))
        unlink(link.text); // it may dangle
    // Where links cannot be made, the hub's client too keeps the file itself in the snapshot.
    return symlink(gec_name("../../blobs/%s", remote->tag).text, link.text) == 0 || errno == EEXIST ||
           gec_draft_publish(blob, link.text, err);
}

// It succeeds if the model has no such file.
static bool fetch_file(GecHubModel *model, const char *file, GecError *err)
{
    RemoteFile remote = {0};
    GecPath blob;
    return look_up(model, file, &remote, err) &&
           (remote.is_absent ||
            (download_blob(model, &remote, &blob, err) && link_blob(model, &remote, blob.text, file, err)));
}

bool gec_hub_want(GecHubModel *model, const char *file, GecError *err)
{
    return holds(model, file) || is_known_absent(model, file) || !model->may_download ||
           gec_hub_is_offline() || fetch_file(model, file, err);
}

static bool fail_for_lack_of(const GecHubModel *model, const char *const *files, GecError *err)
{
    char list[256] = "";
    for (const char *const *file = files; *file; file++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s",
                 file == files ? ""
                 : file[1]     ? ", "
                               : " or ",
                 *file);
    if (!*model->repository.text)
        return gec_fail(err, "the folder %s has no %s", model->name, list);
    if (gec_hub_is_offline())
        return gec_fail(err,
                        "%s is no folder, its %s is not in %s, and HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE "
                        "forbids a download",
                        model->name, list, model->repository.text);
    return gec_fail(err,
                    *model->commit
                        ? "the hub's %s has no %s"
                        : "there is no folder %s, and the hub has no such model, or none with a %s",
                    model->name, list);
}

bool gec_hub_check(GecHubModel *model, const char *const *files, GecError *err)
{
    GecError cause;
    RemoteFile config = {.is_only_asked = true};
    if (!look_up(model, "config.json", &config, &cause) || config.is_absent)
        return !config.is_refused || gec_fail(err, "%s", cause.message);
    for (const char *const *file = files; *file; file++) {
        RemoteFile remote = {.is_only_asked = true};
        if (!look_up(model, *file, &remote, &cause) || !remote.is_absent)
            return true;
    }
    return gec_fail(err, "the hub's %s has no %s, nor the like", model->name, *files);
}

bool gec_hub_need(GecHubModel *model, const char *const *files, const char **found, GecError *err)
{
    bool could_be_there = false;
    for (const char *const *file = files; (*found = *file); file++) {
        if (holds(model, *file))
            return true;
        could_be_there |= !is_known_absent(model, *file);
    }
    if (could_be_there && !model->may_download && !gec_hub_is_offline()) {
        model->is_local = false;
        return true;
    }
    for (const char *const *file = files; (*found = *file); file++) {
        if (!gec_hub_want(model, *file, err))
            return false;
        if (holds(model, *file))
            return true;
    }
    return fail_for_lack_of(model, files, err);
}
