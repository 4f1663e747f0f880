// Products of operands rounded to 16 bits. Packing puts two steps of depth in each word, so the tile runs as
// it does in f32 with half as many steps. The including file defines tile.h's step, and:
//
//   round_pairs(first, second, interleaves)  two vectors as one of words: in turns, or one after the other
#pragma once

#include <float.h>

#include "backend/cpu/kernels/tile.h"

enum {
    SQUARE_DEPTH = 2 * LANES, // of LANES words
    MAX_DEPTH = 1024,         // of a block
    MAX_ROWS = 2016,
    PANELS_FLOATS = 1 << 18,
    PADDED_ROWS = MAX_ROWS + 3 * LANES,
    ROWS_FLOATS = PADDED_ROWS * (MAX_DEPTH / 2 + LANES),
};
// The panels, a's rows, their scales, and those of the panels' columns.
_Static_assert(PANELS_FLOATS + ROWS_FLOATS + PADDED_ROWS + PANELS_FLOATS <= GEC_CPU_SCRATCH_FLOATS,
               "scratch is too small");

// Integers are scaled so that each row of a and column of b has this norm within a block. Rounding adds at
// most 16 to it. So no element leaves 16 bits, and by Cauchy-Schwarz no sum leaves 32.
static const float SCALED_NORM = 32700;

// Zeros outside the matrix. It also fetches what lies `n_ahead` rows below.
INLINE Vec load_within(GecMatrix x, int row, int col, int n_ahead, bool is_inside)
{
    __builtin_prefetch(row_of(x, row + n_ahead) + col, 0, 2);
    if (is_inside)
        return load(row_of(x, row) + col, LANES);
    return row < x.n_rows && col < x.n_cols ? load(row_of(x, row) + col, x.n_cols - col) : (Vec){0};
}

// What each line along the depth is multiplied by. `factors` has room for whole vectors.
INLINE void find_factors(GecMatrix x, bool depth_runs_down, float *factors)
{
    int n_lines = depth_runs_down ? x.n_cols : x.n_rows;
    for (int j = 0; j < n_lines; j += LANES)
        store(factors + j, splat(MAX_DEPTH * FLT_MIN), LANES); // stands for the squares that underflow
    for (int row = 0; row < x.n_rows; row += LANES) {
        bool has_all_rows = row + LANES <= x.n_rows;
        Vec sums[LANES] = {0};
        for (int col = 0; col < x.n_cols; col += LANES) {
            bool is_inside = has_all_rows && col + LANES <= x.n_cols;
            Vec down = {0};
            UNROLLED
            for (int i = 0; i < LANES; i++) {
                Vec values = load_within(x, row + i, col, LANES, is_inside);
                if (depth_runs_down)
                    down = multiply_add(values, values, down);
                else
                    sums[i] = multiply_add(values, values, sums[i]);
            }
            if (depth_runs_down)
                add_to(factors + col, down, LANES);
        }
        UNROLLED
        for (int i = 0; i < LANES; i++)
            if (!depth_runs_down)
                factors[row + i] += sum_lanes(sums[i]);
    }
    for (int j = 0; j < n_lines; j += LANES)
        store(factors + j, SCALED_NORM / square_root(load(factors + j, LANES)), LANES);
}

// LANES vectors of words. Where depth runs along x's rows, a vector is part of one row; where it runs down,
// a vector pairs two rows.
INLINE void load_square(GecMatrix x, int row, int col, bool depth_runs_down, bool is_inside,
                        const float *factors, Vec words[LANES])
{
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        int n_ahead = depth_runs_down ? SQUARE_DEPTH : LANES, at = row + (depth_runs_down ? 2 * i : i);
        Vec first = load_within(x, at, col, n_ahead, is_inside);
        Vec second =
            load_within(x, at + depth_runs_down, depth_runs_down ? col : col + LANES, n_ahead, is_inside);
        if (TILE_SUMS_INTEGERS) {
            Vec factor = depth_runs_down ? load(factors + col, LANES) : splat(factors[at]);
            first *= factor;
            second *= factor;
        }
        words[i] = round_pairs(first, second, depth_runs_down);
    }
}

// The odd cache line staggers rows in the cache.
INLINE int strip_stride(int n_words)
{
    return (divide_up(n_words, LANES) | 1) * LANES;
}

// b becomes panels, and a becomes rows of words. x is read in the order in which it is stored.
INLINE void pack(GecMatrix x, bool depth_runs_down, bool as_panels, float *packed, float *scales)
{
    if (TILE_SUMS_INTEGERS)
        find_factors(x, depth_runs_down, scales);
    int n_words = divide_up(depth_runs_down ? x.n_rows : x.n_cols, 2);
    int height = depth_runs_down ? SQUARE_DEPTH : LANES, width = depth_runs_down ? LANES : SQUARE_DEPTH;
    size_t stride = as_panels ? TILE_COLS : strip_stride(n_words);
    for (int row = 0; row < x.n_rows; row += height)
        for (int col = 0; col < x.n_cols; col += width) {
            Vec words[LANES];
            if (row + height <= x.n_rows && col + width <= x.n_cols)
                load_square(x, row, col, depth_runs_down, true, scales, words);
            else
                load_square(x, row, col, depth_runs_down, false, scales, words);
            if (depth_runs_down != as_panels)
                transpose(words);
            int word = (depth_runs_down ? row : col) / 2, across = depth_runs_down ? col : row;
            float *to = as_panels ? packed_column(packed, n_words, across) + word * stride
                                  : packed + across * stride + word;
            UNROLLED
            for (int i = 0; i < LANES; i++)
                store(to + i * stride, words[i], LANES);
        }
    for (int j = 0; TILE_SUMS_INTEGERS && j < (depth_runs_down ? x.n_cols : x.n_rows); j += LANES)
        store(scales + j, 1 / load(scales + j, LANES), LANES);
}

static void pack_a(GecMatrix a, bool is_transposed, float *rows, float *scales)
{
    if (is_transposed)
        pack(a, true, false, rows, scales);
    else
        pack(a, false, false, rows, scales);
}

static void pack_b(GecMatrix b, bool is_transposed, float *panels, float *scales)
{
    if (is_transposed)
        pack(b, false, true, panels, scales);
    else
        pack(b, true, true, panels, scales);
}

// a is packed once, and passes by each block of b while that stays in the L2 cache.
static void multiply_block(const GecMatmul *whole, GecWorkPart part)
{
    int n_words = divide_up(depth_of(whole), 2), n_rows = whole->out.n_rows, n_cols = whole->out.n_cols;
    float *panels = part.scratch;
    GecMatrix a = {panels + PANELS_FLOATS, n_rows, GEC_MAX(n_words, 1), strip_stride(n_words), GEC_F32};
    float *a_scales = panels + PANELS_FLOATS + ROWS_FLOATS, *b_scales = a_scales + PADDED_ROWS;
    pack_a(whole->a, whole->transpose_a, a.data, a_scales);
    int n_panels = GEC_MAX(part.cpu->cache_floats / (int)panel_floats(n_words), 1);
    int block_cols = even_block(n_cols, n_panels * TILE_COLS, TILE_COLS);
    Tile tile = start_tile(whole, n_words);
    tile.a_row_step = a.row_stride;
    tile.b_scales = b_scales;
    for (int col = 0; col < n_cols; col += block_cols) {
        GecMatmul op =
            cut_product(whole, (GecOutputBlock){0, n_rows, col, GEC_MIN(block_cols, n_cols - col)});
        pack_b(op.b, op.transpose_b, panels, b_scales);
        for (int row = 0; row < n_rows; row += TILE_ROWS) {
            tile.a = row_of(a, row);
            tile.a_scales = a_scales + row;
            tile.ahead =
                look_ahead(gec_matrix_rows(a, row + TILE_ROWS, TILE_ROWS), count_strip_steps(&op) / 2);
            multiply_strip(&op, &tile, row, panels);
        }
    }
}

static void multiply_share(const GecMatmul *whole, GecOutputBlock share, GecWorkPart part)
{
    int depth = depth_of(whole), block_depth = even_block(depth, MAX_DEPTH, SQUARE_DEPTH);
    int block_rows = even_block(share.n_rows, MAX_ROWS, TILE_ROWS), end = share.row + share.n_rows;
    for (; share.row < end; share.row += block_rows) {
        share.n_rows = GEC_MIN(block_rows, end - share.row);
        GecMatmul op = cut_product(whole, share);
        for (int k = 0; k == 0 || k < depth; k += block_depth) {
            GecMatmul block = cut_depth(&op, k, block_depth);
            multiply_block(&block, part);
        }
    }
}

static void narrow_matmul(GecDevice *device, const GecMatmul *op)
{
    gec_cpu_split_product(device, multiply_share, op, op->transpose_a ? LANES : TILE_ROWS, TILE_COLS);
}
