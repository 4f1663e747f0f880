#include "pipeline/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"

int gec_folder_claim(const char *path, GecError *err)
{
    if (!gec_make_folders(path, err))
        return -1;
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) {
        gec_error_set(err, "cannot open %s: %s", path, strerror(errno));
        return -1;
    }
    if (flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        gec_error_set(err, "another run is using %s; wait for it, or set another run.dir", path);
        close(folder);
        return -1;
    }
    return folder;
}
