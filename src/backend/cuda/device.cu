// Opening a GPU, its memory, and the op table.
#include <algorithm>
#include <new>
#include <stdio.h>
#include <string.h>

#include "backend/cuda/gpu.cuh"

constexpr int OLDEST_CAPABILITY = 8; // the first with bf16 products

bool fail(Gpu &gpu, const char *step, const char *failure)
{
    if (!gpu.failure) {
        gpu.failed_step = step;
        gpu.failure = failure;
    }
    return false;
}

bool check(Gpu &gpu, const char *step, cudaError_t status)
{
    if (status == cudaErrorMemoryAllocation)
        return fail(gpu, step, "out of memory; nvidia-smi shows what else is using the card");
    return status == cudaSuccess ? !gpu.failure : fail(gpu, step, cudaGetErrorString(status));
}

Gpu &enter(GecDevice *device)
{
    Gpu &gpu = *static_cast<Gpu *>(device);
    check(gpu, "choosing the device", cudaSetDevice(gpu.index));
    gpu.is_idle = false;
    return gpu;
}

// A kernel's fault is reported late, by whichever call comes next.
static bool finish_work(Gpu &gpu)
{
    gpu.is_idle = true;
    return check(gpu, "running kernels", cudaStreamSynchronize(gpu.stream));
}

static bool may_change_memory(Gpu &gpu)
{
    if (gpu.is_capturing)
        return fail(gpu, "capturing a graph", "its ops needed other memory than the first time");
    forget_graphs(gpu);
    return true;
}

static void *allocate(GecDevice *device, size_t size_bytes)
{
    Gpu &gpu = enter(device);
    void *memory = nullptr;
    if (!may_change_memory(gpu))
        return nullptr;
    cudaError_t status = cudaMalloc(&memory, std::max<size_t>(size_bytes, 1));
    if (status == cudaErrorMemoryAllocation)
        cudaGetLastError(); // the caller's to handle; left set, cuBLASLt could take it for its own
    else
        check(gpu, "allocating memory", status);
    return status == cudaSuccess ? memory : nullptr;
}

static void release(GecDevice *device, void *memory)
{
    if (!memory)
        return;
    Gpu &gpu = enter(device);
    if (!may_change_memory(gpu))
        return;
    finish_work(gpu);
    check(gpu, "releasing memory", cudaFree(memory));
}

void *scratch(Gpu &gpu, size_t size_bytes)
{
    if (!gpu.failure && size_bytes > gpu.scratch_bytes) {
        release(&gpu, gpu.scratch);
        gpu.scratch_bytes = 2 * size_bytes; // so that batches of varying size soon stop growing it
        gpu.scratch = allocate(&gpu, gpu.scratch_bytes);
        if (!gpu.scratch)
            fail(gpu, "allocating working memory",
                 "out of memory; try smaller batches, or a card with more free");
    }
    return gpu.failure ? nullptr : gpu.scratch;
}

static size_t free_bytes(GecDevice *device)
{
    size_t n_free = 0, n_total = 0;
    check(enter(device), "measuring memory", cudaMemGetInfo(&n_free, &n_total));
    return n_free;
}

static void clear(GecDevice *device, void *memory, size_t size_bytes)
{
    Gpu &gpu = enter(device);
    if (size_bytes > 0 && !gpu.failure)
        check(gpu, "clearing memory", cudaMemsetAsync(memory, 0, size_bytes, gpu.stream));
}

// This waits only if the device is a whole ring of uploads behind.
static void turn_to_next_segment(Gpu &gpu)
{
    Staging &ring = gpu.staging;
    check(gpu, "uploading", cudaEventRecord(ring.emptied[ring.segment], gpu.stream));
    ring.segment = (ring.segment + 1) % Staging::N_SEGMENTS;
    ring.used_bytes = 0;
    check(gpu, "uploading", cudaEventSynchronize(ring.emptied[ring.segment]));
}

static void upload(GecDevice *device, void *memory, const void *host, size_t size_bytes)
{
    Gpu &gpu = enter(device);
    Staging &ring = gpu.staging;
    for (size_t done = 0; done < size_bytes && !gpu.failure;) {
        char *staged = ring.memory + ring.segment * Staging::SEGMENT_BYTES + ring.used_bytes;
        size_t part = std::min(size_bytes - done, Staging::SEGMENT_BYTES - ring.used_bytes);
        memcpy(staged, (const char *)host + done, part);
        check(gpu, "uploading",
              cudaMemcpyAsync((char *)memory + done, staged, part, cudaMemcpyHostToDevice, gpu.stream));
        done += part;
        ring.used_bytes += count_parts(part, 256) * 256; // aligned copies are faster
        if (ring.used_bytes == Staging::SEGMENT_BYTES)
            turn_to_next_segment(gpu);
    }
}

// Callers may use what they get as indices before they ask `wait`, so after a failure it is zeros.
static void download(GecDevice *device, void *host, const void *memory, size_t size_bytes)
{
    Gpu &gpu = enter(device);
    char *staged = gpu.staging.memory + Staging::N_SEGMENTS * Staging::SEGMENT_BYTES;
    for (size_t done = 0, part; done < size_bytes && !gpu.failure; done += part) {
        part = std::min(size_bytes - done, Staging::SEGMENT_BYTES);
        check(gpu, "downloading",
              cudaMemcpyAsync(staged, (const char *)memory + done, part, cudaMemcpyDeviceToHost, gpu.stream));
        if (finish_work(gpu))
            memcpy((char *)host + done, staged, part);
    }
    if (gpu.failure && size_bytes > 0)
        memset(host, 0, size_bytes);
}

static bool report(const Gpu &gpu, GecError *err)
{
    return gec_fail(err, "cuda:%d failed in %s: %s", gpu.index, gpu.failed_step, gpu.failure);
}

static bool wait_for_ops(GecDevice *device, GecError *err)
{
    Gpu &gpu = *static_cast<Gpu *>(device);
    return (gpu.is_idle ? !gpu.failure : finish_work(enter(device))) || report(gpu, err);
}

static void *stream_of(GecDevice *device)
{
    return enter(device).stream;
}

static void close_gpu(GecDevice *device)
{
    Gpu &gpu = enter(device);
    finish_work(gpu);
    forget_graphs(gpu);
    close_products(gpu);
    cudaFree(gpu.scratch);
    for (cudaEvent_t event : gpu.staging.emptied)
        if (event)
            cudaEventDestroy(event);
    if (gpu.staging.memory)
        cudaFreeHost(gpu.staging.memory);
    if (gpu.stream)
        cudaStreamDestroy(gpu.stream);
    delete &gpu;
}

#define ENTRY(name, Arguments, n_cases) .name = name,

static constexpr GecOps OPS = {.close = close_gpu,
                               .allocate = allocate,
                               .release = release,
                               .free_bytes = free_bytes,
                               .clear = clear,
                               .upload = upload,
                               .download = download,
                               .wait = wait_for_ops,
                               GEC_OPS(ENTRY)};

static bool find_card(int index, cudaDeviceProp *card, GecError *err)
{
    int driver = 0, n_cards = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return gec_fail(err, "no NVIDIA driver is installed; install one, or use the CPU");
    cudaError_t status = cudaGetDeviceCount(&n_cards);
    if (status == cudaErrorInsufficientDriver)
        return gec_fail(
            err, "the NVIDIA driver is for CUDA %d.%d, but this build needs CUDA %d; update the driver",
            driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    if (status == cudaErrorNoDevice)
        return gec_fail(err, "no NVIDIA GPU is visible; see nvidia-smi and CUDA_VISIBLE_DEVICES");
    if (status != cudaSuccess)
        return gec_fail(err, "CUDA cannot start: %s", cudaGetErrorString(status));
    if (index < 0 || index >= n_cards)
        return gec_fail(err, "there is no cuda:%d; the last visible GPU is cuda:%d", index, n_cards - 1);
    status = cudaGetDeviceProperties(card, index);
    if (status != cudaSuccess)
        return gec_fail(err, "cuda:%d does not answer: %s", index, cudaGetErrorString(status));
    if (card->major < OLDEST_CAPABILITY)
        return gec_fail(err, "cuda:%d is %s (sm_%d%d), which is too old: bf16 needs sm_%d0 (Ampere) or newer",
                        index, card->name, card->major, card->minor, OLDEST_CAPABILITY);
    return true;
}

static bool start(Gpu &gpu)
{
    constexpr size_t FIRST_SCRATCH_BYTES = 1 << 20;
    const char *step = "starting";
    Staging &ring = gpu.staging;
    check(gpu, step, cudaStreamCreateWithFlags(&gpu.stream, cudaStreamNonBlocking));
    check(gpu, step,
          cudaMallocHost((void **)&ring.memory, (Staging::N_SEGMENTS + 1) * Staging::SEGMENT_BYTES));
    for (cudaEvent_t &event : ring.emptied)
        check(gpu, step, cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    return open_products(gpu) && scratch(gpu, FIRST_SCRATCH_BYTES);
}

extern "C" GecCudaOpen gec_cuda_open;

GecDevice *gec_cuda_open(int ops_version, int index, GecError *err)
{
    if (ops_version != GEC_OPS_VERSION) {
        gec_error_set(err, "libgectrain-cuda.so has op table %d, but the program has %d; build them together",
                      GEC_OPS_VERSION, ops_version);
        return nullptr;
    }
    cudaDeviceProp card;
    if (!find_card(index, &card, err))
        return nullptr;
    Gpu *gpu = new (std::nothrow) Gpu();
    if (!gpu) {
        gec_error_set(err, "out of memory");
        return nullptr;
    }
    gpu->ops = OPS;
    gpu->optional.replay = replay;
    gpu->optional.stream = stream_of;
    gpu->compute_type = GEC_BF16;
    gpu->product_type = gpu->fastest_product_type = GEC_IN_BF16;
    gpu->is_gpu = true;
    gpu->index = index;
    snprintf(gpu->description, sizeof gpu->description, "%.120s (sm_%d%d)", card.name, card.major,
             card.minor);
    if (start(enter(gpu)))
        return gpu;
    report(*gpu, err);
    close_gpu(gpu);
    return nullptr;
}
