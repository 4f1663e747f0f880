// Attention within sentences. A block has one head of one sentence (x) and one tile of its rows (y), and
// walks over the other side's tiles. Weights never reach global memory; backward computes them again.
// `Cores` does the products: TensorCores where it can, else PlainCores.
#include <algorithm>

#include "backend/cuda/tensor_tile.cuh"

#define FOR_ROWS(r) UNROLLED (r, Cores::N_ROWS)
#define FOR_PAIRS(n) UNROLLED (n, N_PAIRS)

// The block's sentence and head. Queries and keys are counted from the start of their spans.
struct Head {
    GecSpan queries, keys;
    int index, n_heads, width;
    bool causal;
    float scale;
    Dropout dropout;
    GecPositionBias bias;

    INLINE explicit Head(const GecAttention &op)
        : queries(op.queries[blockIdx.x / op.n_heads]), keys(op.keys[blockIdx.x / op.n_heads]),
          index(blockIdx.x % op.n_heads), n_heads(op.n_heads), width(op.q.n_cols / op.n_heads),
          causal(op.causal), scale(op.bias.is_unscaled ? 1 : 1 / sqrtf(width)), dropout(op.dropout),
          bias(op.bias)
    {
    }

    INLINE GecMatrix part(const GecMatrix &x, GecSpan rows) const
    {
        return gec_matrix_cols(gec_matrix_rows(x, rows.start, rows.length), index * width, width);
    }

    // Those that some query of the tile sees.
    INLINE int count_keys(int first_query) const
    {
        return causal ? min(keys.length, first_query + TILE) : keys.length;
    }

    INLINE bool sees(int query, int key) const
    {
        return key < keys.length && (!causal || key <= query);
    }

    INLINE float score(float dot, int query, int key) const
    {
        return dot * scale + gec_position_bias(&bias, index, query, key);
    }

    // Among all the op's queries and heads.
    INLINE uint32_t number(int query) const
    {
        return (uint32_t)(queries.start + query) * n_heads + index;
    }

    INLINE float kept(int query, int key) const
    {
        return dropout.factor(number(query) * GEC_MAX_SEQUENCE + key);
    }
};

// One row of a softmax, taken tile by tile. Every query sees key 0, so `top` is finite after the first.
struct RunningSoftmax {
    float top = -INFINITY, total = 0;

    // Turns scores into exp(score - top), and returns what sums over earlier tiles must be multiplied by.
    INLINE float add(float (&scores)[N_PAIRS])
    {
        float new_top = top, sum = 0;
        FOR_PAIRS (n)
            new_top = fmaxf(new_top, scores[n]);
        new_top = reduce_lanes<QUAD>(new_top, Max());
        FOR_PAIRS (n) {
            scores[n] = expf(scores[n] - new_top);
            sum += scores[n];
        }
        float shrink = expf(top - new_top);
        top = new_top;
        total = total * shrink + reduce_lanes<QUAD>(sum, Sum());
        return shrink;
    }
};

template <typename Cores> struct ForwardTiles {
    typename Cores::Tile q, k, v;
    typename Cores::Exchange exchange;
};

template <typename Cores> struct BackwardTiles : ForwardTiles<Cores> {
    typename Cores::Tile d_out;
};

template <typename Cores>
INLINE void fill_keys(ForwardTiles<Cores> &tiles, const Head &head, const GecAttention &op, int first)
{
    __syncthreads(); // the last keys are still being read
    Cores::fill(tiles.k, head.part(op.k, head.keys), first);
    Cores::fill(tiles.v, head.part(op.v, head.keys), first);
    __syncthreads();
}

template <typename Cores>
INLINE auto score(const ForwardTiles<Cores> &tiles, const Head &head, int first_query, int first_key)
{
    auto scores = Cores::dot_rows(tiles.q, tiles.k);
    FOR_ROWS (r)
        FOR_PAIRS (n) {
            int query = first_query + Cores::row(r), key = first_key + Cores::col(n);
            scores.at[r][n] = head.sees(query, key) ? head.score(scores.at[r][n], query, key) : -INFINITY;
        }
    return scores;
}

template <typename Cores>
INLINE void drop(typename Cores::Pairs &x, const Head &head, int first_query, int first_key)
{
    if (head.dropout.rate > 0)
        FOR_ROWS (r)
            FOR_PAIRS (n)
                x.at[r][n] *= head.kept(first_query + Cores::row(r), first_key + Cores::col(n));
}

// Stores factor * the thread's row r of the block's tile, if x has it.
template <typename Cores>
INLINE void store_row(const GecMatrix &x, const typename Cores::Share &share, int r, float factor)
{
    int row = blockIdx.y * TILE + Cores::row(r);
    if (row < x.n_rows)
        Cores::store(x, row, share.at[r], factor);
}

template <typename Cores>
static __global__ void __launch_bounds__(Cores::N_THREADS, 2) attention_kernel(GecAttention op)
{
    ForwardTiles<Cores> &tiles = *shared<ForwardTiles<Cores>>();
    Head head(op);
    int first_query = blockIdx.y * TILE, n_keys = head.count_keys(first_query);
    if (first_query >= head.queries.length)
        return;
    Cores::fill(tiles.q, head.part(op.q, head.queries), first_query);
    RunningSoftmax softmax[Cores::N_ROWS];
    typename Cores::Share out = {};
    for (int first_key = 0; first_key < n_keys; first_key += TILE) {
        fill_keys(tiles, head, op, first_key);
        auto weights = score(tiles, head, first_query, first_key);
        FOR_ROWS (r) {
            float shrink = softmax[r].add(weights.at[r]);
#pragma unroll
            for (float &sum : out.at[r])
                sum *= shrink;
        }
        drop<Cores>(weights, head, first_query, first_key);
        Cores::add_weighted_rows(out, weights, tiles.v, n_keys - first_key, tiles.exchange);
    }
    FOR_ROWS (r)
        store_row<Cores>(head.part(op.out, head.queries), out, r, 1 / softmax[r].total);
}

// What the queries' kernel leaves for the keys', by `Head::number`.
struct alignas(8) QueryFacts {
    float log_total; // weight = exp(score - log_total)
    float expected;  // the sum of weight * d_weight; d_score = weight * (d_weight - expected)
};

// `expected` is also d_out . out, but `out` was rounded to bf16, and d_weight - expected often nearly
// cancels. So the keys are walked twice: forwards for the facts, then backwards, starting with the tile at
// hand.
template <typename Cores>
static __global__ void __launch_bounds__(Cores::N_THREADS)
    d_queries_kernel(GecAttentionBackward op, QueryFacts *all_facts, float *all_d_scores)
{
    BackwardTiles<Cores> &tiles = *shared<BackwardTiles<Cores>>();
    Head head(op.forward);
    int first_query = blockIdx.y * TILE, n_keys = head.count_keys(first_query);
    if (first_query >= head.queries.length)
        return;
    Cores::fill(tiles.q, head.part(op.forward.q, head.queries), first_query);
    Cores::fill(tiles.d_out, head.part(op.d_out, head.queries), first_query);

    typename Cores::Pairs scores = {}, d_weights = {};
    auto visit = [&](int first_key) {
        fill_keys(tiles, head, op.forward, first_key);
        scores = score(tiles, head, first_query, first_key);
        d_weights = Cores::dot_rows(tiles.d_out, tiles.v);
        drop<Cores>(d_weights, head, first_query, first_key);
    };

    int last_tile = (n_keys - 1) / TILE * TILE;
    RunningSoftmax softmax[Cores::N_ROWS];
    float expected[Cores::N_ROWS] = {};
    for (int first_key = 0; first_key <= last_tile; first_key += TILE) {
        visit(first_key);
        auto weights = scores;
        FOR_ROWS (r) {
            expected[r] *= softmax[r].add(weights.at[r]);
            FOR_PAIRS (n)
                expected[r] += weights.at[r][n] * d_weights.at[r][n];
        }
    }
    QueryFacts facts[Cores::N_ROWS];
    FOR_ROWS (r) {
        int query = first_query + Cores::row(r);
        facts[r] = {softmax[r].top + logf(softmax[r].total),
                    reduce_lanes<QUAD>(expected[r], Sum()) / softmax[r].total};
        if (query < head.queries.length && threadIdx.x % QUAD == 0)
            all_facts[head.number(query)] = facts[r];
    }

    typename Cores::Share d_q = {};
    for (int first_key = last_tile; first_key >= 0; first_key -= TILE) {
        if (first_key != last_tile)
            visit(first_key);
        typename Cores::Pairs d_scores;
        FOR_ROWS (r)
            FOR_PAIRS (n)
                d_scores.at[r][n] =
                    expf(scores.at[r][n] - facts[r].log_total) * (d_weights.at[r][n] - facts[r].expected);
        if (all_d_scores)
            FOR_ROWS (r)
                FOR_PAIRS (n) {
                    int query = first_query + Cores::row(r), key = first_key + Cores::col(n);
                    if (query < head.queries.length && head.sees(query, key))
                        all_d_scores[(size_t)head.number(query) * op.forward.max_keys + key] =
                            d_scores.at[r][n];
                }
        Cores::add_weighted_rows(d_q, d_scores, tiles.k, n_keys - first_key, tiles.exchange);
    }
    FOR_ROWS (r)
        store_row<Cores>(head.part(op.d_q, head.queries), d_q, r, head.scale);
}

// Here a tile's rows are keys, and its pairs queries.
template <typename Cores>
static __global__ void __launch_bounds__(Cores::N_THREADS)
    d_keys_kernel(GecAttentionBackward op, const QueryFacts *all_facts)
{
    BackwardTiles<Cores> &tiles = *shared<BackwardTiles<Cores>>();
    Head head(op.forward);
    int first_key = blockIdx.y * TILE, n_queries = head.queries.length;
    if (first_key >= head.keys.length)
        return;
    fill_keys(tiles, head, op.forward, first_key);
    typename Cores::Share d_k = {}, d_v = {};
    for (int first_query = head.causal ? first_key : 0; first_query < n_queries; first_query += TILE) {
        Cores::fill(tiles.q, head.part(op.forward.q, head.queries), first_query);
        Cores::fill(tiles.d_out, head.part(op.d_out, head.queries), first_query);
        __syncthreads();
        auto dots = Cores::dot_rows(tiles.k, tiles.q), d_kept_weights = Cores::dot_rows(tiles.v, tiles.d_out);
        typename Cores::Pairs kept_weights, d_scores;
        FOR_PAIRS (n) {
            int query = first_query + Cores::col(n);
            QueryFacts facts = all_facts[head.number(min(query, n_queries - 1))];
            FOR_ROWS (r) {
                int key = first_key + Cores::row(r);
                bool is_seen = query < n_queries && head.sees(query, key);
                float weight = is_seen ? expf(head.score(dots.at[r][n], query, key) - facts.log_total) : 0;
                float kept = head.kept(query, key);
                kept_weights.at[r][n] = weight * kept;
                d_scores.at[r][n] = weight * (d_kept_weights.at[r][n] * kept - facts.expected);
            }
        }
        Cores::add_weighted_rows(d_v, kept_weights, tiles.d_out, n_queries - first_query, tiles.exchange);
        Cores::add_weighted_rows(d_k, d_scores, tiles.q, n_queries - first_query, tiles.exchange);
        __syncthreads(); // before the next queries replace these
    }
    FOR_ROWS (r) {
        store_row<Cores>(head.part(op.d_k, head.keys), d_k, r, head.scale);
        store_row<Cores>(head.part(op.d_v, head.keys), d_v, r, 1);
    }
}

// A block per bucket (x) and head (y). `d_scores` has a row of max_keys for each `Head::number`.
static __global__ void d_table_kernel(GecAttentionBackward op, const float *d_scores)
{
    const GecAttention &forward = op.forward;
    int bucket = blockIdx.x, head = blockIdx.y;
    float sum = 0;
    for (int sentence = threadIdx.x / WARP; sentence < forward.n_sentences; sentence += BLOCK / WARP) {
        GecSpan queries = forward.queries[sentence];
        for (int query = 0; query < queries.length; query++) {
            int n_keys = forward.causal ? min(forward.keys[sentence].length, query + 1)
                                        : forward.keys[sentence].length;
            const float *row =
                d_scores + ((size_t)(queries.start + query) * forward.n_heads + head) * forward.max_keys;
            for (int key = threadIdx.x % WARP; key < n_keys; key += WARP)
                sum += gec_position_bucket(&forward.bias, query, key) == bucket ? row[key] : 0;
        }
    }
    sum = reduce_block(sum, Sum());
    if (threadIdx.x == 0)
        store(op.d_table, bucket, head, load(op.d_table, bucket, head) + sum);
}

static Grid block_per_tile(const GecAttention &op, int max_rows)
{
    return Grid(op.n_sentences * op.n_heads, count_parts(max_rows, TILE));
}

template <typename Cores> static void run_on(Gpu &gpu, const GecAttention &op)
{
    launch(gpu,
           {"attention", block_per_tile(op, op.max_queries), Cores::N_THREADS, sizeof(ForwardTiles<Cores>)},
           attention_kernel<Cores>, op);
}

template <typename Cores> static void run_on(Gpu &gpu, const GecAttentionBackward &op)
{
    const GecAttention &forward = op.forward;
    size_t n_facts = (size_t)forward.q.n_rows * forward.n_heads,
           n_scores = op.d_table.data ? n_facts * forward.max_keys : 0;
    auto *facts = (QueryFacts *)scratch(gpu, sizeof(QueryFacts) * n_facts + sizeof(float) * n_scores);
    float *d_scores = facts && n_scores ? (float *)(facts + n_facts) : nullptr;
    Launch shape = {"attention_backward", block_per_tile(forward, forward.max_queries), Cores::N_THREADS,
                    sizeof(BackwardTiles<Cores>)};
    launch(gpu, shape, d_queries_kernel<Cores>, op, facts, d_scores);
    if (d_scores)
        launch(gpu, {"attention_table", Grid(op.d_table.n_rows, forward.n_heads), BLOCK, REDUCE_BLOCK_BYTES},
               d_table_kernel, op, d_scores);
    shape.blocks = block_per_tile(forward, forward.max_keys);
    launch(gpu, shape, d_keys_kernel<Cores>, op, facts);
}

// On plain cores, heads are padded with zeros to one of two widths.
template <typename Op>
static void choose_cores(Gpu &gpu, const Op &op, int n_heads, std::initializer_list<GecMatrix> matrices)
{
    constexpr int NARROW = GEC_MAX_HEAD_WIDTH / 2;
    auto suits = [=](const GecMatrix &x) { return TensorCores::can_take(x, n_heads); };
    if (std::all_of(matrices.begin(), matrices.end(), suits))
        run_on<TensorCores>(gpu, op);
    else if (matrices.begin()->n_cols <= NARROW * n_heads)
        run_on<PlainCores<NARROW>>(gpu, op);
    else
        run_on<PlainCores<GEC_MAX_HEAD_WIDTH>>(gpu, op);
}

void attention(GecDevice *device, const GecAttention *op)
{
    choose_cores(enter(device), *op, op->n_heads, {op->q, op->k, op->v, op->out});
}

void attention_backward(GecDevice *device, const GecAttentionBackward *op)
{
    const GecAttention &forward = op->forward;
    choose_cores(enter(device), *op, forward.n_heads,
                 {forward.q, forward.k, forward.v, op->d_out, op->d_q, op->d_k, op->d_v});
}
