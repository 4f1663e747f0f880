// The open GPU, as the host side of each op sees it.
#pragma once

#include <cuda_runtime.h>

extern "C" {
#include "backend/ops.h"
}

struct Graphs;
struct Products;

// Pinned memory that uploads pass through. A segment is filled again only once its copies have left it.
struct Staging {
    static constexpr int N_SEGMENTS = 8;
    static constexpr size_t SEGMENT_BYTES = 4 << 20;

    char *memory; // with one more segment at its end, for downloads
    cudaEvent_t emptied[N_SEGMENTS];
    int segment;
    size_t used_bytes;
};

struct Gpu : GecDevice {
    int index;
    cudaStream_t stream;
    Staging staging;
    Products *products;
    Graphs *graphs; // NULL while there are none
    bool is_capturing;
    bool is_idle; // nothing has been queued since the last wait
    void *scratch;
    size_t scratch_bytes;
    const char *failed_step, *failure; // the first; after it, ops do nothing
};

// Every op starts here: the runtime's current device belongs to the thread, and a GecDevice may change
// threads.
Gpu &enter(GecDevice *device);

// Each remembers the first failure, and is true only while there has been none.
bool fail(Gpu &gpu, const char *step, const char *failure);
bool check(Gpu &gpu, const char *step, cudaError_t status);

// Device memory that is one op's until that op ends. NULL after a failure.
void *scratch(Gpu &gpu, size_t size_bytes);

static inline __host__ __device__ size_t count_parts(size_t total, size_t part)
{
    return (total + part - 1) / part;
}

// Tensor cores, ours and cuBLASLt's, read 16 bytes at a time.
static inline bool has_aligned_rows(const GecMatrix &x)
{
    return ((uintptr_t)x.data | x.row_stride * gec_dtype_bytes(x.dtype)) % 16 == 0;
}

struct Grid {
    size_t x, y;

    Grid(size_t x, size_t y = 1) : x(x), y(y)
    {
    }
};

struct Launch {
    const char *name;
    Grid blocks;
    int n_threads;
    size_t shared_bytes = 0;
};

// An empty grid is no work, where the runtime would call it an error.
template <typename... Parameters, typename... Arguments>
void launch(Gpu &gpu, const Launch &shape, void (*kernel)(Parameters...), Arguments... arguments)
{
    constexpr size_t DEFAULT_SHARED_BYTES = 48 << 10;
    if (gpu.failure || shape.blocks.x == 0 || shape.blocks.y == 0)
        return;
    if (shape.shared_bytes > DEFAULT_SHARED_BYTES)
        check(gpu, shape.name,
              cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shape.shared_bytes));
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(shape.blocks.x, shape.blocks.y);
    config.blockDim = dim3(shape.n_threads);
    config.dynamicSmemBytes = shape.shared_bytes;
    config.stream = gpu.stream;
    check(gpu, shape.name, cudaLaunchKernelEx(&config, kernel, arguments...));
}

bool replay(GecDevice *device, uint64_t key, bool (*issue)(void *, GecError *), void *context, GecError *err);
void forget_graphs(Gpu &gpu); // whenever memory comes or goes, since they hold addresses

bool open_products(Gpu &gpu);
void close_products(Gpu &gpu);

// The entries of GecOps.
#define DECLARE_OP(name, Arguments, n_cases) void name(GecDevice *device, const Arguments *op);
GEC_OPS(DECLARE_OP)
