#include "data/fetch/install.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "base/digest.h"
#include "data/corpus/m2.h"
#include "io/archive.h"
#include "io/download.h"

typedef struct {
    const GecCorpusFile *file;
    GecPath path, draft;
} Missing;

typedef GEC_LIST(Missing) MissingFiles;

static bool check_file(const GecCorpusFile *file, const char *path, GecArena *arena, GecError *err)
{
    GecDigest digest;
    GecM2 m2;
    if ((file->sha256 && !gec_digest_file(path, &digest, err)) ||
        (file->min_sentences && !gec_m2_read(path, arena, &m2, err)))
        return false;
    if (file->sha256 && strcmp(digest.hex, file->sha256) != 0)
        return gec_fail(err, "the SHA-256 of %s is not that of the official file", file->path);
    if (file->min_sentences && m2.blocks.count < file->min_sentences)
        return gec_fail(err, "%s has %zu sentences, but the official file has %zu", file->path,
                        m2.blocks.count, file->min_sentences);
    return true;
}

static bool find_missing(const GecInstall *install, GecArena *arena, MissingFiles *missing, GecError *err)
{
    bool is_usable = true;
    for (const GecCorpusFile *file = install->corpus->files; file->path; file++) {
        Missing item = {.file = file};
        GecPath stem;
        if (!gec_path_format(&item.path, err, "%s/%s", install->folder, file->path) ||
            !gec_path_format(&stem, err, "%s/%zu", install->folder, missing->count) ||
            !gec_draft_path(&item.draft, stem.text, err))
            return false;
        if (gec_file_exists(item.path.text)) {
            if (!check_file(file, item.path.text, arena, err))
                return gec_fail_blaming(err, "move %s away to fetch it again: %s", item.path.text,
                                        err->message);
            continue;
        }
        Missing *slot = GEC_PUSH(arena, missing, err);
        if (!slot)
            return false;
        *slot = item;
        is_usable &= file->is_optional;
    }
    if (is_usable)
        missing->count = 0;
    return true;
}

// One that the user names may have been packed anew.
static bool check_archive(const GecInstall *install, const char *path, GecError *err)
{
    const GecKnownCorpus *corpus = install->corpus;
    GecDigest digest;
    return !corpus->sha256 || strcmp(install->source, corpus->url) != 0 ||
           (gec_digest_file(path, &digest, err) &&
            (strcmp(digest.hex, corpus->sha256) == 0 ||
             gec_fail(err, "the SHA-256 of %s is not the known one", corpus->url)));
}

// For a corpus without an archive. The user's source is a folder, or the address of one.
static bool get_loose_file(const GecInstall *install, const Missing *item, GecArena *arena, GecError *err)
{
    const char *from = install->source
                           ? gec_arena_printf(arena, err, "%s/%s", install->source, item->file->member)
                           : item->file->url;
    return from && gec_file_remove(item->draft.text, err) &&
           (strstr(from, "://") ? gec_download(&(GecDownload){.url = from, .progress = install->progress},
                                               item->draft.text, err)
                                : gec_file_copy(from, item->draft.text, err)) &&
           (check_file(item->file, item->draft.text, arena, err) || gec_fail_within(err, "%s", from));
}

static bool extract(const GecInstall *install, GecArchiveMember *members, size_t count, GecError *err)
{
    const char *source = install->source;
    if (!strstr(source, "://"))
        return gec_archive_extract(source, source, members, count, err);
    GecPath stem, archive;
    if (!gec_path_format(&stem, err, "%s/archive", install->folder) ||
        !gec_draft_path(&archive, stem.text, err) || !gec_file_remove(archive.text, err))
        return false;
    bool ok = gec_download(&(GecDownload){.url = source, .progress = install->progress}, archive.text, err) &&
              check_archive(install, archive.text, err) &&
              gec_archive_extract(archive.text, source, members, count, err);
    unlink(archive.text);
    return ok;
}

static bool write_drafts(const GecInstall *install, const MissingFiles *missing, GecArena *arena,
                         GecError *err)
{
    GecArchiveMember *members = GEC_NEW(arena, GecArchiveMember, missing->count, err);
    for (size_t i = 0; members && i < missing->count; i++)
        members[i] = (GecArchiveMember){missing->items[i].file->member, missing->items[i].draft.text, false};
    if (!members || !extract(install, members, missing->count, err))
        return false;
    for (size_t i = 0; i < missing->count; i++) {
        const GecCorpusFile *file = missing->items[i].file;
        if (!members[i].was_found && !file->is_optional)
            return gec_fail(err, "%s holds no %s", install->source, file->member);
        if (members[i].was_found && !check_file(file, members[i].destination, arena, err))
            return gec_fail_within(err, "%s", install->source);
    }
    return true;
}

static bool publish(const Missing *item, GecError *err)
{
    GecPath folder = item->path;
    return !gec_file_exists(item->draft.text) || (gec_make_folders(dirname(folder.text), err) &&
                                                  gec_draft_publish(item->draft.text, item->path.text, err));
}

bool gec_corpus_install(const GecInstall *install, GecArena *arena, GecError *err)
{
    MissingFiles missing = {0};
    if (!find_missing(install, arena, &missing, err) || !gec_make_folders(install->folder, err))
        return false;
    if (!missing.count)
        return true;
    const GecKnownCorpus *corpus = install->corpus;
    bool ok = !corpus->url || write_drafts(install, &missing, arena, err) ||
              gec_fail(err, "%s. To supply it by hand, save %s and run: gectrain fetch %s --from FILE",
                       err->message, corpus->url, corpus->name);
    for (size_t i = 0; ok && !corpus->url && i < missing.count; i++)
        ok = get_loose_file(install, &missing.items[i], arena, err) ||
             gec_fail(err, "%s. To supply it by hand, save it as %s", err->message,
                      missing.items[i].path.text);
    for (size_t i = 0; i < missing.count; i++) {
        ok = ok && publish(&missing.items[i], err);
        unlink(missing.items[i].draft.text);
    }
    if (!ok)
        rmdir(install->folder); // only if it is empty
    return ok;
}
