// Reads Linux's figures for this process, from /proc and its control groups.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define GEC_GROUP_MEMBERSHIP "/proc/self/cgroup"
#define GEC_GROUP_MOUNT "/sys/fs/cgroup"

// The number that follows `key` at the start of a line; in bytes, if its unit is kB.
size_t gec_kernel_number(const char *folder, const char *name, const char *key, size_t if_absent);

// The least limit among the process's groups of that controller, and the groups above them. SIZE_MAX is none.
typedef size_t GecGroupLimit(const char *folder, bool is_version_1);
size_t gec_least_of_groups(const char *membership_path, const char *mount, const char *controller,
                           GecGroupLimit *limit);
