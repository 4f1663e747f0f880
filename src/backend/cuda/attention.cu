// Attention within sentences. A block has one head of one sentence (x) and one tile of its rows (y), and
// walks over the other side's tiles. Weights never reach global memory; backward computes them again.
#include "backend/cuda/tile.cuh"

// The block's sentence and head. Queries and keys are counted from the start of their spans.
struct Head {
    GecSpan queries, keys;
    int index, n_heads, width;
    bool causal;
    float scale;
    Dropout dropout;

    INLINE explicit Head(const GecAttention &op)
        : queries(op.queries[blockIdx.x / op.n_heads]), keys(op.keys[blockIdx.x / op.n_heads]),
          index(blockIdx.x % op.n_heads), n_heads(op.n_heads), width(op.q.n_cols / op.n_heads),
          causal(op.causal), scale(1 / sqrtf(width)), dropout(op.dropout)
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

template <int WIDTH>
INLINE Pairs score(const Head &head, const Tile<WIDTH> &q, const Tile<WIDTH> &k, int query, int first_key)
{
    Pairs scores = dot_rows(q, k);
    FOR_PAIRS (n)
        scores.at[n] = head.sees(query, first_key + pair_col(n)) ? scores.at[n] * head.scale : -INFINITY;
    return scores;
}

// A softmax taken tile by tile. Every query sees key 0, so `top` is finite after the first.
struct RunningSoftmax {
    float top = -INFINITY, total = 0;

    // Turns scores into exp(score - top), and returns what sums over earlier tiles must be multiplied by.
    INLINE float add(Pairs &scores)
    {
        float new_top = top, sum = 0;
        FOR_PAIRS (n)
            new_top = fmaxf(new_top, scores.at[n]);
        new_top = reduce_lanes<QUAD>(new_top, Max());
        FOR_PAIRS (n) {
            scores.at[n] = expf(scores.at[n] - new_top);
            sum += scores.at[n];
        }
        float shrink = expf(top - new_top);
        top = new_top;
        total = total * shrink + reduce_lanes<QUAD>(sum, Sum());
        return shrink;
    }
};

template <int WIDTH> struct ForwardTiles {
    Tile<WIDTH> q, k, v;
    PairTile exchange;
};

template <typename Tiles>
INLINE void fill_keys(Tiles &tiles, const Head &head, const GecAttention &op, int first)
{
    __syncthreads(); // the last keys are still being read
    fill(tiles.k, head.part(op.k, head.keys), first);
    fill(tiles.v, head.part(op.v, head.keys), first);
    __syncthreads();
}

template <int WIDTH> static __global__ void __launch_bounds__(TILE_THREADS) attention_kernel(GecAttention op)
{
    ForwardTiles<WIDTH> &tiles = *shared<ForwardTiles<WIDTH>>();
    Head head(op);
    int first_query = blockIdx.y * TILE, query = first_query + tile_row(),
        n_keys = head.count_keys(first_query);
    if (first_query >= head.queries.length)
        return;
    fill(tiles.q, head.part(op.q, head.queries), first_query);
    RunningSoftmax softmax;
    RowShare<WIDTH> out = {};
    for (int first_key = 0; first_key < n_keys; first_key += TILE) {
        fill_keys(tiles, head, op, first_key);
        Pairs weights = score(head, tiles.q, tiles.k, query, first_key);
        rescale(out, softmax.add(weights));
        FOR_PAIRS (n)
            weights.at[n] *= head.kept(query, first_key + pair_col(n));
        add_weighted_rows(out, weights, tiles.v, n_keys - first_key, tiles.exchange);
    }
    store_share(head.part(op.out, head.queries), query, out, 1 / softmax.total);
}

// What the queries' kernel leaves for the keys', by `Head::number`.
struct QueryFacts {
    float log_total; // weight = exp(score - log_total)
    float expected;  // the sum of weight * d_weight; d_score = weight * (d_weight - expected)
};

template <int WIDTH> struct BackwardTiles {
    Tile<WIDTH> q, k, v, d_out;
    PairTile exchange;
};

// `expected` is also d_out . out, but `out` was rounded to bf16, and d_weight - expected often nearly
// cancels. So the keys are walked twice: forwards for the facts, then backwards, starting with the tile at
// hand.
template <int WIDTH>
static __global__ void __launch_bounds__(TILE_THREADS)
    d_queries_kernel(GecAttentionBackward op, QueryFacts *all_facts)
{
    BackwardTiles<WIDTH> &tiles = *shared<BackwardTiles<WIDTH>>();
    Head head(op.forward);
    int first_query = blockIdx.y * TILE, query = first_query + tile_row(),
        n_keys = head.count_keys(first_query);
    if (first_query >= head.queries.length)
        return;
    fill(tiles.q, head.part(op.forward.q, head.queries), first_query);
    fill(tiles.d_out, head.part(op.d_out, head.queries), first_query);

    Pairs scores = {}, d_weights = {};
    auto visit = [&](int first_key) {
        fill_keys(tiles, head, op.forward, first_key);
        scores = score(head, tiles.q, tiles.k, query, first_key);
        d_weights = dot_rows(tiles.d_out, tiles.v);
        FOR_PAIRS (n)
            d_weights.at[n] *= head.kept(query, first_key + pair_col(n));
    };

    int last_tile = (n_keys - 1) / TILE * TILE;
    RunningSoftmax softmax;
    float expected = 0;
    for (int first_key = 0; first_key <= last_tile; first_key += TILE) {
        visit(first_key);
        Pairs weights = scores;
        expected *= softmax.add(weights);
        FOR_PAIRS (n)
            expected += weights.at[n] * d_weights.at[n];
    }
    QueryFacts facts = {softmax.top + logf(softmax.total),
                        reduce_lanes<QUAD>(expected, Sum()) / softmax.total};
    if (query < head.queries.length && threadIdx.x % QUAD == 0)
        all_facts[head.number(query)] = facts;

    RowShare<WIDTH> d_q = {};
    for (int first_key = last_tile; first_key >= 0; first_key -= TILE) {
        if (first_key != last_tile)
            visit(first_key);
        Pairs d_scores;
        FOR_PAIRS (n)
            d_scores.at[n] = expf(scores.at[n] - facts.log_total) * (d_weights.at[n] - facts.expected);
        add_weighted_rows(d_q, d_scores, tiles.k, n_keys - first_key, tiles.exchange);
    }
    store_share(head.part(op.d_q, head.queries), query, d_q, head.scale);
}

// Here a tile's rows are keys, and its pairs queries.
template <int WIDTH>
static __global__ void __launch_bounds__(TILE_THREADS)
    d_keys_kernel(GecAttentionBackward op, const QueryFacts *all_facts)
{
    BackwardTiles<WIDTH> &tiles = *shared<BackwardTiles<WIDTH>>();
    Head head(op.forward);
    int first_key = blockIdx.y * TILE, key = first_key + tile_row(), n_queries = head.queries.length;
    if (first_key >= head.keys.length)
        return;
    fill_keys(tiles, head, op.forward, first_key);
    RowShare<WIDTH> d_k = {}, d_v = {};
    for (int first_query = head.causal ? first_key : 0; first_query < n_queries; first_query += TILE) {
        fill(tiles.q, head.part(op.forward.q, head.queries), first_query);
        fill(tiles.d_out, head.part(op.d_out, head.queries), first_query);
        __syncthreads();
        Pairs dots = dot_rows(tiles.k, tiles.q), d_kept_weights = dot_rows(tiles.v, tiles.d_out);
        Pairs kept_weights = {}, d_scores = {};
        FOR_PAIRS (n) {
            int query = first_query + pair_col(n);
            if (query >= n_queries || !head.sees(query, key))
                continue;
            QueryFacts facts = all_facts[head.number(query)];
            float weight = expf(dots.at[n] * head.scale - facts.log_total), kept = head.kept(query, key);
            kept_weights.at[n] = weight * kept;
            d_scores.at[n] = weight * (d_kept_weights.at[n] * kept - facts.expected);
        }
        add_weighted_rows(d_v, kept_weights, tiles.d_out, n_queries - first_query, tiles.exchange);
        add_weighted_rows(d_k, d_scores, tiles.q, n_queries - first_query, tiles.exchange);
        __syncthreads(); // before the next queries replace these
    }
    store_share(head.part(op.d_k, head.keys), key, d_k, head.scale);
    store_share(head.part(op.d_v, head.keys), key, d_v, 1);
}

static Launch block_per_tile(const char *name, const GecAttention &op, int max_rows, size_t shared_bytes)
{
    return {name, Grid(op.n_sentences * op.n_heads, count_parts(max_rows, TILE)), TILE_THREADS, shared_bytes};
}

template <int WIDTH> static void forward(Gpu &gpu, const GecAttention &op)
{
    launch(gpu, block_per_tile("attention", op, op.max_queries, sizeof(ForwardTiles<WIDTH>)),
           attention_kernel<WIDTH>, op);
}

template <int WIDTH> static void backward(Gpu &gpu, const GecAttentionBackward &op)
{
    const GecAttention &forward = op.forward;
    const char *name = "attention_backward";
    size_t shared_bytes = sizeof(BackwardTiles<WIDTH>);
    auto *facts = (QueryFacts *)scratch(gpu, sizeof(QueryFacts) * forward.q.n_rows * forward.n_heads);
    launch(gpu, block_per_tile(name, forward, forward.max_queries, shared_bytes), d_queries_kernel<WIDTH>, op,
           facts);
    launch(gpu, block_per_tile(name, forward, forward.max_keys, shared_bytes), d_keys_kernel<WIDTH>, op,
           facts);
}

// Narrower heads are padded with zeros, to this width or the greatest.
constexpr int USUAL_WIDTH = 64;

static bool is_wide(const GecAttention &op)
{
    return op.q.n_cols > USUAL_WIDTH * op.n_heads;
}

void attention(GecDevice *device, const GecAttention *op)
{
    (is_wide(*op) ? forward<GEC_MAX_HEAD_WIDTH> : forward<USUAL_WIDTH>)(enter(device), *op);
}

void attention_backward(GecDevice *device, const GecAttentionBackward *op)
{
    (is_wide(op->forward) ? backward<GEC_MAX_HEAD_WIDTH> : backward<USUAL_WIDTH>)(enter(device), *op);
}
