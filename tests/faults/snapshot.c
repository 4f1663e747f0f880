#include "snapshot.h"

#include <fcntl.h>
#include <ftw.h>
#include <sys/sendfile.h>
#include <unistd.h>
#include <zlib.h>

#include "base/files.h"
#include "base/random.h"
#include "support/support.h"

enum { OPEN_FOLDERS = 8 };

static struct {
    size_t root_length;
    const char *to;
    uint64_t checksum;
} walk; // nftw passes no context

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void remove_folder(const char *folder)
{
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static int copy_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)place;
    GecError err;
    GecPath copy;
    assert_ok(gec_path_format(&copy, &err, "%s%s", walk.to, path + walk.root_length));
    if (kind == FTW_D)
        return mkdir(copy.text, 0777);
    if (kind == FTW_SL)
        return link(path, copy.text);
    int from = open(path, O_RDONLY), to = open(copy.text, O_WRONLY | O_CREAT, 0666);
    assert_int_equal(sendfile(to, from, NULL, status->st_size), status->st_size);
    return close(from) | close(to);
}

void copy_folder(const char *from, const char *to)
{
    remove_folder(to);
    walk.root_length = strlen(from);
    walk.to = to;
    assert_int_equal(nftw(from, copy_entry, OPEN_FOLDERS, FTW_PHYS), 0);
}

static int add_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    if (kind != FTW_F || place->level < 2 || strstr(path, "tfevents") ||
        strstr(path, "report.html")) // they hold the time
        return 0;
    const char *name = path + walk.root_length;
    uLong checksum = crc32_z(0, (const Bytef *)name, strlen(name));
    int file = open(path, O_RDONLY);
    Bytef bytes[1 << 16];
    for (ssize_t count; (count = read(file, bytes, sizeof bytes)) > 0;)
        checksum = crc32_z(checksum, bytes, count);
    walk.checksum += gec_random_key(1, checksum); // in any order
    return close(file);
}

uint64_t folder_checksum(const char *folder)
{
    walk.root_length = strlen(folder);
    walk.checksum = 0;
    assert_int_equal(nftw(folder, add_entry, OPEN_FOLDERS, FTW_PHYS), 0);
    return walk.checksum;
}

static int is_draft(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind;
    return strstr(path + place->base, ".draft") != NULL;
}

bool folder_has_draft(const char *folder)
{
    return nftw(folder, is_draft, OPEN_FOLDERS, FTW_PHYS) != 0;
}
