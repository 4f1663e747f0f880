// The part of CUDA's language and runtime that the back end uses.
#pragma once

#include <algorithm>
#include <functional>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define CUDART_VERSION 13000

#define __host__
#define __device__
#define __global__
#define __grid_constant__
#define __shared__
#define __forceinline__ inline
#define __launch_bounds__(...)

using std::min;

struct alignas(16) float4 {
    float x, y, z, w;
};

struct alignas(16) uint4 {
    unsigned x, y, z, w;
};

struct dim3 {
    unsigned x, y;

    constexpr dim3(unsigned x = 1, unsigned y = 1) noexcept : x(x), y(y)
    {
    }
};

extern dim3 threadIdx, blockIdx, blockDim, gridDim;

template <typename To, typename From> To same_bits(From from)
{
    To to = {};
    memcpy(&to, &from, min(sizeof to, sizeof from));
    return to;
}

inline float __uint_as_float(unsigned bits)
{
    return same_bits<float>(bits);
}

inline unsigned __float_as_uint(float value)
{
    return same_bits<unsigned>(value);
}

inline int __ffs(unsigned bits)
{
    return __builtin_ffs(bits);
}

// `line` tells one barrier from another, so that threads which wait at different ones are caught.
void __syncthreads(int line = __builtin_LINE());

// Waits for the whole warp, and returns every lane's `offer`.
const uint64_t *meet_warp(unsigned mask, uint64_t offer, int line);

inline void __syncwarp(int line = __builtin_LINE())
{
    meet_warp(~0u, 0, line);
}

template <typename T> T __shfl_xor_sync(unsigned mask, T value, int distance, int line = __builtin_LINE())
{
    const uint64_t *offers = meet_warp(mask, same_bits<uint64_t>(value), line);
    return same_bits<T>(offers[(threadIdx.x % 32) ^ distance]);
}

inline unsigned __ballot_sync(unsigned mask, bool vote, int line = __builtin_LINE())
{
    const uint64_t *votes = meet_warp(mask, vote, line);
    unsigned ballot = 0;
    for (int lane = 0; lane < 32; lane++)
        ballot |= votes[lane] << lane;
    return ballot;
}

// The PTX instructions of backend/cuda/ptx.cuh.
uint4 load_matrices(const uint4 *row, bool transpose, int line);
void mma_m16n8k16(float *top, float *bottom, uint4 a, unsigned b_low, unsigned b_high,
                  int line = __builtin_LINE());

template <bool TRANSPOSE> uint4 ldmatrix_x4(const uint4 *row, int line = __builtin_LINE())
{
    return load_matrices(row, TRANSPOSE, line);
}

enum cudaError_t {
    cudaSuccess,
    cudaErrorInvalidValue,
    cudaErrorMemoryAllocation,
    cudaErrorInsufficientDriver,
    cudaErrorNoDevice,
    cudaErrorIllegalAddress,
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };
enum cudaStreamCaptureMode { cudaStreamCaptureModeRelaxed };
enum { cudaStreamNonBlocking = 1, cudaEventDisableTiming = 2 };

using cudaStream_t = struct Stream *;
using cudaEvent_t = struct Event *;
using cudaGraph_t = struct Graph *;
using cudaGraphExec_t = struct BuiltGraph *;

struct cudaDeviceProp {
    char name[256];
    int major, minor;
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
};

const char *cudaGetErrorString(cudaError_t status);
cudaError_t cudaGetLastError();
cudaError_t cudaDriverGetVersion(int *version);
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *card, int index);
cudaError_t cudaSetDevice(int index);

cudaError_t cudaMalloc(void **memory, size_t size_bytes);
cudaError_t cudaFree(void *memory);
cudaError_t cudaMallocHost(void **memory, size_t size_bytes);
cudaError_t cudaFreeHost(void *memory);
cudaError_t cudaMemGetInfo(size_t *n_free, size_t *n_total);
cudaError_t cudaMemsetAsync(void *memory, int byte, size_t size_bytes, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size_bytes, cudaMemcpyKind kind,
                            cudaStream_t stream);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventDestroy(cudaEvent_t event);

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *built, cudaGraph_t graph, unsigned long long flags);
cudaError_t cudaGraphLaunch(cudaGraphExec_t built, cudaStream_t stream);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t built);

cudaError_t allow_shared_bytes(const void *kernel, int size_bytes);
cudaError_t launch_kernel(const cudaLaunchConfig_t &config, const void *kernel, std::function<void()> call);

template <typename Kernel> cudaError_t cudaFuncSetAttribute(Kernel *kernel, cudaFuncAttribute, int size_bytes)
{
    return allow_shared_bytes((const void *)kernel, size_bytes);
}

template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               Arguments... arguments)
{
    return launch_kernel(*config, (const void *)kernel, [=] { kernel(arguments...); });
}
