// Products of small f32 tiles in shared memory, for attention.
//
// A block of TILE_THREADS works on tiles of TILE rows. Each row belongs to a quad of neighbouring threads,
// so that a sum along the row takes two shuffles.
#pragma once

#include "backend/cuda/kernel.cuh"

constexpr int TILE = 32, QUAD = 4, TILE_THREADS = TILE * QUAD;

// Rows are 16 bytes longer than their data, so that eight of them cover all the banks.
template <int WIDTH> struct Tile {
    float4 at[TILE][WIDTH / 4 + 1];
};

// A thread's share of its row in a [TILE, TILE] product: the columns `pair_col(n)`.
constexpr int N_PAIRS = TILE / QUAD;

struct Pairs {
    float at[N_PAIRS];
};

#define FOR_PAIRS(n) _Pragma("unroll") for (int n = 0; n < N_PAIRS; n++)

// Where a quad's threads show each other their Pairs.
struct PairTile {
    float at[TILE][TILE + QUAD];
};

// A thread's share of its row in a [TILE, WIDTH] product: every fourth chunk.
template <int WIDTH> struct RowShare {
    static constexpr int N_CHUNKS = WIDTH / CHUNK / QUAD;
    Chunk chunks[N_CHUNKS];
};

INLINE int tile_row()
{
    return threadIdx.x / QUAD;
}

INLINE int pair_col(int n)
{
    return n * QUAD + threadIdx.x % QUAD;
}

INLINE int share_col(int chunk)
{
    return pair_col(chunk) * CHUNK;
}

// Takes the rows of x from `first` on, and is zero outside x. The caller puts barriers around it.
template <int WIDTH> INLINE void fill(Tile<WIDTH> &tile, const GecMatrix &x, int first)
{
    constexpr int PER_ROW = WIDTH / CHUNK;
#pragma unroll 2
    for (int index = threadIdx.x; index < TILE * PER_ROW; index += TILE_THREADS) {
        int row = index / PER_ROW, col = index % PER_ROW * CHUNK;
        Chunk chunk = first + row < x.n_rows ? load_chunk(x, first + row, col) : Chunk{};
        tile.at[row][col / 4] = {chunk.at[0], chunk.at[1], chunk.at[2], chunk.at[3]};
        tile.at[row][col / 4 + 1] = {chunk.at[4], chunk.at[5], chunk.at[6], chunk.at[7]};
    }
}

// a b'
template <int WIDTH> INLINE Pairs dot_rows(const Tile<WIDTH> &a, const Tile<WIDTH> &b)
{
    Pairs dots = {};
#pragma unroll 2
    for (int k = 0; k < WIDTH / 4; k++) {
        float4 x = a.at[tile_row()][k];
        FOR_PAIRS (n) {
            float4 y = b.at[pair_col(n)][k];
            dots.at[n] = dots.at[n] + x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
        }
    }
    return dots;
}

// sum += weights b, over the first `n_rows` rows of b, or all if it has fewer.
template <int WIDTH>
INLINE void add_weighted_rows(RowShare<WIDTH> &sum, const Pairs &weights, const Tile<WIDTH> &b, int n_rows,
                              PairTile &exchange)
{
    float *row_weights = exchange.at[tile_row()];
    FOR_PAIRS (n)
        row_weights[pair_col(n)] = weights.at[n];
    __syncwarp();
#pragma unroll 2
    for (int row = 0; row < min(n_rows, TILE); row++) {
#pragma unroll
        for (int chunk = 0; chunk < RowShare<WIDTH>::N_CHUNKS; chunk++) {
            float4 low = b.at[row][share_col(chunk) / 4], high = b.at[row][share_col(chunk) / 4 + 1];
            add_scaled(sum.chunks[chunk], row_weights[row],
                       {{low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}});
        }
    }
    __syncwarp(); // the next product writes the same memory
}

template <int WIDTH> INLINE void rescale(RowShare<WIDTH> &share, float factor)
{
#pragma unroll
    for (Chunk &chunk : share.chunks)
        FOR_CHUNK (i)
            chunk.at[i] *= factor;
}

// Stores factor * share, if x has that row.
template <int WIDTH> INLINE void store_share(const GecMatrix &x, int row, RowShare<WIDTH> share, float factor)
{
    if (row >= x.n_rows)
        return;
    rescale(share, factor);
#pragma unroll
    for (int chunk = 0; chunk < RowShare<WIDTH>::N_CHUNKS; chunk++)
        store_chunk(x, row, share_col(chunk), share.chunks[chunk]);
}
