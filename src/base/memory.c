#include "base/memory.h"

#include <stdint.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/kernel_files.h"

static size_t less(size_t a, size_t b)
{
    return a > b ? a - b : 0;
}

// A group's count includes the page cache, which gives way to a process that needs the room.
static size_t left_by_group(const char *folder, bool is_version_1)
{
    size_t limit =
        gec_kernel_number(folder, is_version_1 ? "memory.limit_in_bytes" : "memory.max", "", SIZE_MAX);
    if (limit == SIZE_MAX)
        return limit;
    size_t used = gec_kernel_number(folder, is_version_1 ? "memory.usage_in_bytes" : "memory.current", "", 0);
    size_t cached =
        gec_kernel_number(folder, "memory.stat", is_version_1 ? "total_inactive_file" : "inactive_file", 0) +
        gec_kernel_number(folder, "memory.stat", is_version_1 ? "total_active_file" : "active_file", 0);
    return less(limit, less(used, cached));
}

size_t gec_memory_left_by_groups(const char *membership_path, const char *mount)
{
    return gec_least_of_groups(membership_path, mount, "memory", left_by_group);
}

static size_t left_by_limit(int resource, const char *used_key)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return SIZE_MAX;
    // Threads' heaps and libraries' buffers take addresses far ahead of their use.
    enum { RESERVED_BYTES = 192 << 20 };
    return less(limit.rlim_cur, gec_kernel_number("/proc/self", "status", used_key, 0) + RESERVED_BYTES) / 8 *
           7;
}

size_t gec_memory_used_bytes(void)
{
    return gec_kernel_number("/proc/self", "status", "VmRSS:", 0);
}

size_t gec_memory_free_bytes(void)
{
    size_t unused = (size_t)sysconf(_SC_AVPHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE), least = SIZE_MAX;
    const size_t bounds[] = {gec_kernel_number("/proc", "meminfo", "MemAvailable:", unused),
                             left_by_limit(RLIMIT_AS, "VmSize:"), left_by_limit(RLIMIT_DATA, "VmData:"),
                             gec_memory_left_by_groups(GEC_GROUP_MEMBERSHIP, GEC_GROUP_MOUNT)};
    for (size_t i = 0; i < GEC_COUNT(bounds); i++)
        least = GEC_MIN(least, bounds[i]);
    return least;
}
