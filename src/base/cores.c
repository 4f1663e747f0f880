#include "base/cores.h"

#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/kernel_files.h"
#include "base/name.h"
#include "base/threads.h"

int gec_count_cores(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                               : (int)sysconf(_SC_NPROCESSORS_ONLN);
}

// Version 2 has "QUOTA PERIOD" in one file.
static size_t cores_of_group(const char *folder, bool is_version_1)
{
    size_t quota = gec_kernel_number(folder, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", "", 0);
    size_t period = is_version_1 ? gec_kernel_number(folder, "cpu.cfs_period_us", "", 0)
                                 : gec_kernel_number(folder, "cpu.max", gec_name("%zu ", quota).text, 0);
    return quota && period ? (quota + period - 1) / period : SIZE_MAX;
}

size_t gec_cores_allowed_by_groups(const char *membership_path, const char *mount)
{
    return gec_least_of_groups(membership_path, mount, "cpu", cores_of_group);
}

int gec_default_threads(void)
{
    const char *setting = getenv("OMP_NUM_THREADS");
    long wanted = setting ? strtol(setting, NULL, 10) : 0;
    if (wanted > 0)
        return (int)GEC_MIN(wanted, GEC_MAX_THREADS);
    size_t n_cores = gec_count_cores(),
           quota = gec_cores_allowed_by_groups(GEC_GROUP_MEMBERSHIP, GEC_GROUP_MOUNT);
    return (int)GEC_MIN(GEC_MIN(n_cores, quota), (size_t)GEC_MAX_THREADS);
}
