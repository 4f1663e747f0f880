// How many cores this process can keep busy.
#pragma once

#include <stddef.h>

int gec_count_cores(void); // that it may run on

// OMP_NUM_THREADS, which batch systems set; or else the cores, within any CPU quota such as a container's.
int gec_default_threads(void);

// The quota, in cores and rounded up, given /proc/self/cgroup and /sys/fs/cgroup. SIZE_MAX without one.
size_t gec_cores_allowed_by_groups(const char *membership_path, const char *mount);
