#include "io/ranges.h"

#include <errno.h>
#include <unistd.h>

bool gec_range_read(int descriptor, size_t offset, void *bytes, size_t size_bytes)
{
    for (size_t done = 0; done < size_bytes;) {
        ssize_t n_bytes = pread(descriptor, (char *)bytes + done, size_bytes - done, (off_t)(offset + done));
        if (n_bytes == 0)
            errno = ENODATA;
        if (n_bytes <= 0 && errno != EINTR)
            return false;
        done += n_bytes > 0 ? n_bytes : 0;
    }
    return true;
}

bool gec_range_write(int descriptor, size_t offset, const void *bytes, size_t size_bytes)
{
    for (size_t done = 0; done < size_bytes;) {
        ssize_t n_bytes =
            pwrite(descriptor, (const char *)bytes + done, size_bytes - done, (off_t)(offset + done));
        if (n_bytes < 0 && errno != EINTR)
            return false;
        done += n_bytes > 0 ? n_bytes : 0;
    }
    return true;
}
