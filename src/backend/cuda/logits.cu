// The loss and the likeliest pieces. Each block has one row of logits.
#include "backend/cuda/kernel.cuh"

// In two parts, because their sum would round away the differences between large logits.
struct Normaliser {
    float top, log_total;

    INLINE float log_prob(float logit) const
    {
        return (logit - top) - log_total;
    }
};

template <typename Visit> INLINE void visit_own_logits(const GecMatrix &logits, int row, Visit visit)
{
    FOR_OWN_CHUNKS (col, logits.n_cols) {
        Chunk x = load_chunk(logits, row, col);
        FOR_CHUNK (i)
            if (col + i < logits.n_cols)
                visit(x.at[i], col + i);
    }
}

INLINE Normaliser find_normaliser(const GecMatrix &logits, int row)
{
    float top = -INFINITY, total = 0;
    visit_own_logits(logits, row, [&](float logit, int) { top = fmaxf(top, logit); });
    top = reduce_block(top, Max());
    visit_own_logits(logits, row, [&](float logit, int) { total += expf(logit - top); });
    return {top, logf(reduce_block(total, Sum()))};
}

struct RowLoss {
    float loss, nll;
};

static __global__ void cross_entropy_kernel(GecCrossEntropy op, RowLoss *losses)
{
    int row = blockIdx.x, label = op.labels[row], n_classes = op.logits.n_cols;
    if (label < 0) {
        if (threadIdx.x == 0)
            losses[row] = {};
        if (op.want_gradient)
            FOR_OWN_CHUNKS (col, n_classes)
                store_chunk(op.logits, row, col, {});
        return;
    }
    // Read ahead of the reductions' barriers, after which another thread may overwrite it.
    float label_logit = load(op.logits, row, label);
    Normaliser normaliser = find_normaliser(op.logits, row);
    float share = op.smoothing / n_classes, sum_of_logs = 0;
    FOR_OWN_CHUNKS (col, n_classes) {
        Chunk x = load_chunk(op.logits, row, col);
        FOR_CHUNK (i) {
            float log_prob = normaliser.log_prob(x.at[i]);
            if (col + i < n_classes && share > 0)
                sum_of_logs += log_prob;
            x.at[i] = expf(log_prob) - share - (col + i == label ? 1 - op.smoothing : 0);
        }
        if (op.want_gradient)
            store_chunk(op.logits, row, col, x);
    }
    sum_of_logs = reduce_block(sum_of_logs, Sum());
    float nll = -normaliser.log_prob(label_logit);
    if (threadIdx.x == 0)
        losses[row] = {(1 - op.smoothing) * nll - share * sum_of_logs, nll};
}

// One block.
static __global__ void add_losses_kernel(const RowLoss *losses, int n_rows, GecLossSums *sums)
{
    double loss = 0, nll = 0;
    for (int row = threadIdx.x; row < n_rows; row += BLOCK) {
        loss += losses[row].loss;
        nll += losses[row].nll;
    }
    loss = reduce_block(loss, Sum());
    nll = reduce_block(nll, Sum());
    if (threadIdx.x == 0) {
        sums->loss += loss;
        sums->nll += nll;
    }
}

void cross_entropy(GecDevice *device, const GecCrossEntropy *op)
{
    Gpu &gpu = enter(device);
    int n_rows = op->logits.n_rows;
    if (n_rows == 0)
        return;
    auto *losses = (RowLoss *)scratch(gpu, n_rows * sizeof(RowLoss));
    launch(gpu, {"cross_entropy", n_rows, BLOCK, REDUCE_BLOCK_BYTES}, cross_entropy_kernel, *op, losses);
    launch(gpu, {"add_losses", 1, BLOCK, REDUCE_BLOCK_BYTES}, add_losses_kernel, losses, n_rows, op->sums);
}

// log(exp(a) + exp(b))
INLINE float add_logs(float a, float b)
{
    float top = Max()(a, b);
    return top == -INFINITY ? top : top + log1pf(expf(-fabsf(a - b)));
}

// Leaves the log of the members' summed probabilities in the first member's row.
INLINE void sum_members(const GecTopPieces &op, int row)
{
    for (int member = 0; member < op.n_members; member++) {
        int member_row = member * gridDim.x + row;
        Normaliser normaliser = find_normaliser(op.logits, member_row);
        FOR_OWN_CHUNKS (col, op.logits.n_cols) {
            Chunk x = load_chunk(op.logits, member_row, col), sum = load_chunk(op.logits, row, col);
            FOR_CHUNK (i)
                sum.at[i] = add_logs(member > 0 ? sum.at[i] : -INFINITY, normaliser.log_prob(x.at[i]));
            store_chunk(op.logits, row, col, sum);
        }
    }
    __syncthreads(); // from here on, threads read each other's columns
}

// Greater for the better piece, and never 0: the logit's bits in an order-keeping form, then the id inverted.
// Even NaN has a place, so the ids are always valid and distinct.
using Rank = unsigned long long;

INLINE Rank rank_of(float logit, int id)
{
    uint32_t bits = logit == 0 ? 0 : __float_as_uint(logit); // -0 ties with 0
    return (Rank)(bits >> 31 ? ~bits : bits | 1u << 31) << 32 | ~(uint32_t)id;
}

// Each thread offers its best piece, and only the winner of a round looks for its next.
static __global__ void top_pieces_kernel(GecTopPieces op)
{
    int row = blockIdx.x;
    if (op.n_members > 1)
        sum_members(op, row);
    Normaliser normaliser =
        op.n_members > 1 ? Normaliser{0, logf((float)op.n_members)} : find_normaliser(op.logits, row);

    for (int n = threadIdx.x; n < op.n_asked; n += BLOCK) {
        size_t at = (size_t)row * op.n_asked + n;
        op.asked_log_probs[at] = normaliser.log_prob(load(op.logits, row, op.asked_ids[at]));
    }

    Rank offer = ~0ull, winner = offer;
    for (int n = 0; n < op.n_top; n++) {
        if (offer == winner) {
            offer = 0;
            visit_own_logits(op.logits, row, [&](float logit, int id) {
                Rank rank = rank_of(logit, id);
                if ((n == 0 || rank < winner) && rank > offer)
                    offer = rank;
            });
        }
        winner = reduce_block(offer, Max());
        if (offer == winner) {
            size_t at = (size_t)row * op.n_top + n;
            int id = ~(uint32_t)winner;
            op.top_ids[at] = id;
            op.top_log_probs[at] = normaliser.log_prob(load(op.logits, row, id));
        }
    }
}

void top_pieces(GecDevice *device, const GecTopPieces *op)
{
    launch(enter(device), {"top_pieces", op->logits.n_rows / op->n_members, BLOCK, REDUCE_BLOCK_BYTES},
           top_pieces_kernel, *op);
}
