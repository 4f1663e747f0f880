// What the stand-in's parts share.
#pragma once

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>

#include "cuda_runtime.h"

extern "C" {
#include "stand_in.h"
}

constexpr size_t MAX_SHARED_BYTES = 99 << 10; // the least among the cards that are supported

// For what CUDA forbids, whether or not the real thing would say so.
inline void require(bool condition, const char *rule)
{
    if (!condition) {
        fprintf(stderr, "CUDA stand-in: broken rule: %s\n", rule);
        abort();
    }
}

bool is_device_memory(const void *start, size_t size_bytes);

// Work starts only when someone waits for it, which is as late as a GPU could leave it.
void enqueue(cudaStream_t stream, std::function<void()> work, bool is_kernel = true);

void run_grid(const cudaLaunchConfig_t &config, const std::function<void()> &kernel);
