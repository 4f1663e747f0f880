// Blocks, warps and barriers. Blocks run one after another, and each thread is a fiber.
//
// A thread runs as far ahead of the others as its barriers allow, and the order of threads and of blocks
// keeps turning round, so that a missing barrier or a race changes the result.
#include <ucontext.h>

#include "internal.h"

dim3 threadIdx, blockIdx, blockDim, gridDim;
float4 shared_memory[MAX_SHARED_BYTES / sizeof(float4)];

constexpr unsigned WARP = 32, MAX_THREADS = 1024;

enum State { AT_WARP_BARRIER, AT_BLOCK_BARRIER, DONE };

// For the compiler's own setjmp: swapcontext makes a system call at every switch.
using Place = void *[5];

struct Fiber {
    Place place;
    bool is_started;
    State state;
    int line; // of the barrier
    uint64_t offer;
};

static Fiber fibers[MAX_THREADS];
static char stacks[MAX_THREADS][(64 << 10) + 320]; // staggered, or their tops would share cache sets
static Place scheduler;
static const std::function<void()> *running_kernel;
static uint64_t warp_offers[WARP];
static bool is_reversed;

// AddressSanitizer would take a jump for the end of the frames that it leaves.
#define SWITCHES_STACKS __attribute__((noinline, no_sanitize_address))

SWITCHES_STACKS static void jump(Place to)
{
    __builtin_longjmp(to, 1);
}

SWITCHES_STACKS static void switch_to(Place to, Place from)
{
    if (!__builtin_setjmp(from))
        jump(to);
}

static void pause_thread(State state, int line)
{
    Fiber &fiber = fibers[threadIdx.x];
    fiber.state = state;
    fiber.line = line;
    switch_to(scheduler, fiber.place);
}

static void run_kernels()
{
    for (;;) {
        (*running_kernel)();
        pause_thread(DONE, 0);
    }
}

SWITCHES_STACKS static void start_fiber(unsigned thread)
{
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = {stacks[thread], 0, sizeof stacks[thread]};
    makecontext(&context, run_kernels, 0);
    if (!__builtin_setjmp(scheduler))
        setcontext(&context);
}

static void resume(unsigned thread)
{
    threadIdx.x = thread;
    if (fibers[thread].is_started) {
        switch_to(fibers[thread].place, scheduler);
    } else {
        fibers[thread].is_started = true;
        start_fiber(thread);
    }
}

void __syncthreads(int line)
{
    pause_thread(AT_BLOCK_BARRIER, line);
}

const uint64_t *meet_warp(unsigned mask, uint64_t offer, int line)
{
    require(mask == ~0u, "only whole warps meet");
    fibers[threadIdx.x].offer = offer;
    pause_thread(AT_WARP_BARRIER, line);
    return warp_offers;
}

static size_t in_turn(size_t n, size_t count)
{
    return is_reversed ? count - 1 - n : n;
}

static State common_state(const Fiber *first, unsigned count)
{
    for (const Fiber *fiber = first; fiber < first + count; fiber++)
        require(fiber->state == first->state && fiber->line == first->line,
                "all threads reach the same barrier");
    return first->state;
}

static void run_warp_to_block_barrier(unsigned first)
{
    for (;;) {
        for (unsigned n = 0; n < WARP; n++)
            resume(first + in_turn(n, WARP));
        if (common_state(fibers + first, WARP) != AT_WARP_BARRIER)
            return;
        for (unsigned lane = 0; lane < WARP; lane++)
            warp_offers[lane] = fibers[first + lane].offer;
    }
}

static void run_block()
{
    unsigned n_warps = blockDim.x / WARP;
    do {
        for (unsigned n = 0; n < n_warps; n++)
            run_warp_to_block_barrier(in_turn(n, n_warps) * WARP);
    } while (common_state(fibers, blockDim.x) != DONE);
}

void run_grid(const cudaLaunchConfig_t &config, const std::function<void()> &kernel)
{
    require(config.blockDim.x % WARP == 0 && config.blockDim.y == 1, "a block is a row of whole warps");
    static uint64_t n_launches;
    gridDim = config.gridDim;
    blockDim = config.blockDim;
    running_kernel = &kernel;
    ASAN_POISON_MEMORY_REGION(shared_memory, sizeof shared_memory);
    ASAN_UNPOISON_MEMORY_REGION(shared_memory, config.dynamicSmemBytes);

    // Parity has no period, so no kernel of a repeated op always gets the same order.
    bool backwards = __builtin_parityll(n_launches++);
    size_t n_blocks = (size_t)gridDim.x * gridDim.y;
    for (size_t n = 0; n < n_blocks; n++) {
        size_t block = backwards ? n_blocks - 1 - n : n;
        blockIdx = dim3(block % gridDim.x, block / gridDim.x);
        is_reversed = backwards ^ __builtin_parityll(block);
        memset(shared_memory, 0xFF, config.dynamicSmemBytes); // NaNs
        run_block();
    }
}
