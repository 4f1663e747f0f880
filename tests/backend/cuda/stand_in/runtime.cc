// The runtime: a card, its memory, streams, events and graphs.
#include <deque>
#include <map>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

#include "internal.h"

// Tests of the whole program choose their card through the environment.
static StandIn first_card() noexcept
{
    const char *flaw = getenv("STAND_IN_FLAW");
    auto has = [=](const char *name) { return flaw && strcmp(flaw, name) == 0; };
    StandIn card = {};
    card.driver_version = has("no driver") ? 0 : CUDART_VERSION;
    card.n_cards = 1;
    card.capability = has("old") ? 7 : 9;
    card.is_full = has("full");
    card.kernels_fault = has("faults");
    return card;
}

StandIn stand_in = first_card();

// Device memory is one mapping, which can be touched only while a stream runs: a host that reads a device
// pointer crashes, as it would beside a GPU.
constexpr size_t MEMORY_BYTES = (size_t)4 << 30, GAP_BYTES = 256;
static char *memory_start;
static std::map<char *, size_t> allocations, pinned;

static std::map<const void *, size_t> shared_allowances;

struct Graph {
    std::vector<std::function<void()>> nodes;
};

struct BuiltGraph : Graph {
};

static int n_captures;

struct Stream {
    Graph *capture = nullptr;
    std::deque<std::function<void()>> queue;
    size_t n_done = 0;
    cudaError_t fault = cudaSuccess;
};

struct Event {
    Stream *stream = nullptr;
    size_t n_before = 0;
};

const char *cudaGetErrorString(cudaError_t status)
{
    static const char *const texts[] = {"no error",       "invalid argument", "out of memory",
                                        "driver too old", "no device",        "illegal memory access"};
    return texts[status];
}

cudaError_t cudaGetLastError()
{
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version)
{
    *version = stand_in.driver_version;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    if (stand_in.driver_version < CUDART_VERSION)
        return cudaErrorInsufficientDriver;
    *count = stand_in.n_cards;
    return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaSetDevice(int index)
{
    return index >= 0 && index < stand_in.n_cards ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *card, int index)
{
    *card = {"a host stand-in for a GPU", stand_in.capability, 0};
    return cudaSetDevice(index);
}

static bool holds(const std::map<char *, size_t> &ranges, const void *start, size_t size_bytes)
{
    auto after = ranges.upper_bound((char *)start);
    if (after == ranges.begin())
        return false;
    auto [first, size] = *--after;
    return (const char *)start + size_bytes <= first + size;
}

bool is_device_memory(const void *start, size_t size_bytes)
{
    return holds(allocations, start, size_bytes);
}

static void while_accessible(char *start, const char *end, const std::function<void()> &work)
{
    start -= (uintptr_t)start % getpagesize();
    require(mprotect(start, end - start, PROT_READ | PROT_WRITE) == 0, "the host has memory to lend");
    work();
    mprotect(start, end - start, PROT_NONE);
}

// The first fit, starting with NaNs, between poisoned gaps.
cudaError_t cudaMalloc(void **memory, size_t size_bytes)
{
    stand_in.n_allocations++;
    if (!memory_start)
        memory_start = (char *)mmap(nullptr, MEMORY_BYTES, PROT_NONE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory_start == MAP_FAILED || size_bytes > MEMORY_BYTES || stand_in.is_full)
        return cudaErrorMemoryAllocation;
    size_t needed = (size_bytes + 255) / 256 * 256 + GAP_BYTES;
    char *place = memory_start + GAP_BYTES;
    for (auto [first, size] : allocations) {
        if (place + needed <= first)
            break;
        place = first + (size + 255) / 256 * 256 + GAP_BYTES;
    }
    if (place + needed > memory_start + MEMORY_BYTES)
        return cudaErrorMemoryAllocation;
    allocations[place] = size_bytes;
    ASAN_POISON_MEMORY_REGION(place - GAP_BYTES, GAP_BYTES + needed);
    ASAN_UNPOISON_MEMORY_REGION(place, size_bytes);
    // Touching all of a large allocation would slow every later change of access.
    size_t n_filled = std::min<size_t>(size_bytes, 2 << 20);
    while_accessible(place, place + n_filled, [=] { memset(place, 0xFF, n_filled); });
    *memory = place;
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory)
{
    require(n_captures == 0, "no memory is freed while a graph that may use it is captured");
    if (memory) {
        require(allocations.count((char *)memory), "only allocations are freed");
        ASAN_POISON_MEMORY_REGION(memory, allocations[(char *)memory]);
        allocations.erase((char *)memory);
    }
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void **memory, size_t size_bytes)
{
    stand_in.n_allocations++;
    *memory = new char[size_bytes];
    pinned[(char *)*memory] = size_bytes;
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *memory)
{
    require(pinned.erase((char *)memory), "only allocations are freed");
    delete[](char *) memory;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *n_free, size_t *n_total)
{
    *n_free = *n_total = MEMORY_BYTES;
    for (auto [first, size] : allocations)
        *n_free -= size;
    return cudaSuccess;
}

void enqueue(cudaStream_t stream, std::function<void()> work, bool is_kernel)
{
    require(stream, "the default stream is not used");
    stand_in.n_launches += is_kernel && !stream->capture;
    if (stream->capture)
        stream->capture->nodes.push_back(std::move(work));
    else
        stream->queue.push_back(std::move(work));
}

static cudaError_t run_until(Stream &stream, size_t n_done)
{
    if (stream.n_done < n_done) {
        stand_in.n_waits++;
        auto [last, size] = *allocations.rbegin();
        while_accessible(memory_start, last + size, [&] {
            for (; stream.n_done < n_done; stream.n_done++, stream.queue.pop_front())
                if (!stream.fault)
                    stream.queue.front()();
        });
    }
    return stream.fault;
}

cudaError_t cudaMemsetAsync(void *memory, int byte, size_t size_bytes, cudaStream_t stream)
{
    require(is_device_memory(memory, size_bytes), "a fill stays within one allocation");
    enqueue(
        stream, [=] { memset(memory, byte, size_bytes); }, false);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size_bytes, cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    bool is_upload = kind == cudaMemcpyHostToDevice;
    require(is_device_memory(is_upload ? to : from, size_bytes), "a copy stays within one allocation");
    enqueue(
        stream, [=] { memcpy(to, from, size_bytes); }, false);
    require(!stream->capture, "no graph holds a copy, since staging memory is used again");
    bool is_pageable = !holds(pinned, is_upload ? from : to, size_bytes);
    ++(is_upload ? stand_in.n_uploads : stand_in.n_downloads);
    stand_in.n_pageable_copies += is_pageable;
    return is_pageable ? cudaStreamSynchronize(stream) : cudaSuccess; // as such a copy may
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned)
{
    *stream = new Stream;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    require(!stream || !stream->capture, "nobody waits for a stream that is being captured");
    stand_in.n_synchronizations++;
    return stream ? run_until(*stream, stream->n_done + stream->queue.size()) : cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned)
{
    *event = new Event;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    require(!stream->capture, "an event that the host waits for is not captured");
    *event = {stream, stream->n_done + stream->queue.size()};
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return event->stream ? run_until(*event->stream, event->n_before) : cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    delete event;
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode)
{
    require(!stream->capture, "captures do not nest");
    stream->capture = new Graph;
    n_captures++;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    require(stream->capture, "only a capture that has begun ends");
    *graph = stream->capture;
    stream->capture = nullptr;
    n_captures--;
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    delete graph;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *built, cudaGraph_t graph, unsigned long long)
{
    stand_in.n_graphs_built++;
    *built = new BuiltGraph{*graph};
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t built, cudaStream_t stream)
{
    require(!stream->capture, "no graph is launched into a capture");
    stand_in.n_graphs_launched++;
    stream->queue.insert(stream->queue.end(), built->nodes.begin(), built->nodes.end());
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t built)
{
    delete built;
    return cudaSuccess;
}

cudaError_t allow_shared_bytes(const void *kernel, int size_bytes)
{
    if ((size_t)size_bytes > MAX_SHARED_BYTES)
        return cudaErrorInvalidValue;
    shared_allowances[kernel] = size_bytes;
    return cudaSuccess;
}

cudaError_t launch_kernel(const cudaLaunchConfig_t &config, const void *kernel, std::function<void()> call)
{
    size_t allowance = shared_allowances.count(kernel) ? shared_allowances[kernel] : 48 << 10;
    dim3 grid = config.gridDim, block = config.blockDim;
    if (grid.x == 0 || grid.x > INT32_MAX || grid.y == 0 || grid.y > UINT16_MAX || block.x == 0 ||
        block.x > 1024 || config.dynamicSmemBytes > allowance)
        return cudaErrorInvalidValue;
    enqueue(config.stream, [config, call = std::move(call)] {
        if (stand_in.kernels_fault)
            config.stream->fault = cudaErrorIllegalAddress;
        else if (!stand_in.kernels_are_skipped)
            run_grid(config, call);
    });
    return cudaSuccess;
}
