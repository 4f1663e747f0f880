// Passes of decoding as CUDA graphs. A graph is replayed just as it was captured, and never updated: an
// update can keep the old cluster shape of a cuBLASLt kernel, and yet report success.
#include <new>

#include "backend/cuda/gpu.cuh"

constexpr size_t N_GRAPHS = 1024;

struct Graphs {
    struct Entry {
        bool is_taken;
        uint64_t key;
        cudaGraphExec_t graph; // NULL until the key comes a second time
    } entries[N_GRAPHS];       // by the key; a newcomer evicts
};

// Launches that are under way are not touched by destroying their graph.
static void forget(Graphs::Entry &entry)
{
    if (entry.graph)
        cudaGraphExecDestroy(entry.graph);
    entry = {};
}

void forget_graphs(Gpu &gpu)
{
    if (gpu.graphs)
        for (Graphs::Entry &entry : gpu.graphs->entries)
            forget(entry);
    delete gpu.graphs;
    gpu.graphs = nullptr;
}

// Relaxed, because cuBLASLt may load a kernel meanwhile, and other threads may use other devices.
static bool capture(Gpu &gpu, bool (*issue)(void *, GecError *), void *context, cudaGraphExec_t &built,
                    GecError *err)
{
    const char *step = "capturing a graph";
    if (!check(gpu, step, cudaStreamBeginCapture(gpu.stream, cudaStreamCaptureModeRelaxed)))
        return true;
    gpu.is_capturing = true;
    bool is_issued = issue(context, err);
    gpu.is_capturing = false;
    cudaGraph_t graph = nullptr;
    if (check(gpu, step, cudaStreamEndCapture(gpu.stream, &graph)) && is_issued)
        check(gpu, step, cudaGraphInstantiate(&built, graph, 0));
    if (graph)
        cudaGraphDestroy(graph);
    return is_issued;
}

// The first time, the ops run one by one, and take what memory they need.
bool replay(GecDevice *device, uint64_t key, bool (*issue)(void *, GecError *), void *context, GecError *err)
{
    Gpu &gpu = enter(device);
    if (!gpu.graphs && !(gpu.graphs = new (std::nothrow) Graphs()))
        return gec_fail(err, "out of memory");
    Graphs::Entry &entry = gpu.graphs->entries[key % N_GRAPHS];
    if (!entry.is_taken || entry.key != key) {
        forget(entry);
        entry = {true, key, nullptr};
        return issue(context, err);
    }
    if (!entry.graph && !capture(gpu, issue, context, entry.graph, err))
        return false;
    if (!gpu.failure)
        check(gpu, "launching a graph", cudaGraphLaunch(entry.graph, gpu.stream));
    return true;
}
