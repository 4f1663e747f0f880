// What every kind of product needs to cut up and rearrange its operands.
#pragma once

#include "backend/cpu/kernels/vector.h"

enum { TILE_ROWS = 6, TILE_COLS = TILE_VECTORS * LANES, LINE_BYTES = 64 };

INLINE GecMatrix block_of(GecMatrix matrix, int row, int n_rows, int col, int n_cols)
{
    return gec_matrix_cols(gec_matrix_rows(matrix, row, n_rows), col, n_cols);
}

INLINE int depth_of(const GecMatmul *op)
{
    return op->transpose_a ? op->a.n_rows : op->a.n_cols;
}

// The share as a product of its own. A packed b cannot be cut, so it stays whole.
INLINE GecMatmul cut_product(const GecMatmul *whole, GecOutputBlock share)
{
    GecMatmul op = *whole;
    op.a = (op.transpose_a ? gec_matrix_cols : gec_matrix_rows)(op.a, share.row, share.n_rows);
    if (!gec_is_prepacked(op.b))
        op.b = (op.transpose_b ? gec_matrix_rows : gec_matrix_cols)(op.b, share.col, share.n_cols);
    op.bias = gec_matrix_cols(op.bias, share.col, share.n_cols);
    op.out = block_of(op.out, share.row, share.n_rows, share.col, share.n_cols);
    return op;
}

// Up to `length` steps of depth from `k` on. The later ones add to the earlier, and the last applies ReLU.
INLINE GecMatmul cut_depth(const GecMatmul *whole, int k, int length)
{
    GecMatmul op = *whole;
    length = GEC_MIN(length, depth_of(whole) - k);
    op.a = (op.transpose_a ? gec_matrix_rows : gec_matrix_cols)(op.a, k, length);
    if (!gec_is_prepacked(op.b))
        op.b = (op.transpose_b ? gec_matrix_cols : gec_matrix_rows)(op.b, k, length);
    op.accumulate |= k > 0;
    op.relu &= k + length == depth_of(whole);
    return op;
}

// The largest multiple of `unit` up to about `limit` that cuts `size` into nearly equal blocks.
INLINE int even_block(int size, int limit, int unit)
{
    size = GEC_MAX(size, 1);
    return round_up(divide_up(size, divide_up(size, limit)), unit);
}

// Columns `col` on of LANES rows, as vectors that each hold one column. Missing rows repeat the last.
INLINE void load_columns(GecMatrix matrix, int row, int col, Vec columns[LANES])
{
    const float *from = row_of(matrix, row) + col;
    if (row + LANES <= matrix.n_rows && col + LANES <= matrix.n_cols) {
        UNROLLED
        for (int i = 0; i < LANES; i++)
            columns[i] = load(from + (size_t)i * matrix.row_stride, LANES);
    } else {
        UNROLLED
        for (int i = 0; i < LANES; i++)
            columns[i] = load(from + (size_t)GEC_MIN(i, matrix.n_rows - 1 - row) * matrix.row_stride,
                              matrix.n_cols - col);
    }
    transpose(columns);
}

// Writes rows [TILE_COLS, n] as a panel [n, TILE_COLS]. It only moves bits, so a float may be any word.
static inline void transpose_panel(GecMatrix rows, float *panel)
{
    for (int k = 0; k < rows.n_cols; k += LANES)
        for (int j = 0; j < TILE_COLS; j += LANES) {
            Vec columns[LANES];
            load_columns(rows, j, k, columns);
            UNROLLED
            for (int i = 0; i < LANES; i++)
                if (k + i < rows.n_cols)
                    store(panel + (size_t)(k + i) * TILE_COLS + j, columns[i], LANES);
        }
}

INLINE void prefetch_tile(const float *out, size_t stride)
{
    UNROLLED
    for (int i = 0; i < TILE_ROWS; i++) {
        UNROLLED
        for (int j = 0; j < TILE_COLS; j += LINE_BYTES / sizeof(float))
            __builtin_prefetch(out + i * stride + j, 1, 2);
    }
}
