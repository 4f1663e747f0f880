// The innermost loop of a product: a tile of the result stays in registers while single elements of a,
// read where they lie, multiply the rows of a packed panel of b.
//
// Each result is one chain of multiply-adds in the order of depth, starting from the bias or the old value.
// So it does not depend on the other rows, or on how the product was cut into blocks and among threads.
#pragma once

#include "backend/cpu/kernels/blocks.h"

// A level that gives a float of a and a lane of b another meaning defines both of these. Sums of integers
// start from 0, and are scaled and added at the end.
#ifndef TILE_SUMS_INTEGERS
INLINE void step_row(Vec sums[TILE_VECTORS], float word, const Vec *b, int n_vectors)
{
    UNROLLED
    for (int j = 0; j < n_vectors; j++)
        sums[j] = multiply_add(splat(word), b[j], sums[j]);
}

#define TILE_SUMS_INTEGERS false
#endif

enum { LAP_STEPS = 4, LAP_FETCHES = TILE_VECTORS }; // in one turn of the loop over depth

// Walks through a block that will be needed next, so that it reaches the cache while tiles are computed.
typedef struct {
    const char *row;
    size_t at, step, row_bytes, stride_bytes;
} Lookahead;

typedef struct {
    const float *a;
    size_t a_row_step, a_depth_step;
    const float *panel; // [depth, TILE_COLS]
    int n_rows, n_cols, depth;
    const float *start; // what the sums start from
    size_t start_stride;
    float *out;
    size_t out_stride;
    bool relu;
    const float *a_scales,
        *b_scales; // of integers: one for each row of the strip, and each column of the panels
    int col;       // within the panels
    Lookahead ahead;
} Tile;

INLINE void advance(Lookahead *ahead)
{
    UNROLLED
    for (int i = 0; i < LAP_FETCHES; i++, ahead->at += ahead->step)
        __builtin_prefetch(ahead->row + ahead->at, 0, 2);
    if (__builtin_expect(ahead->at >= ahead->row_bytes, 0)) {
        ahead->at = 0;
        ahead->row += ahead->stride_bytes;
    }
}

INLINE void step_tile(Vec sums[TILE_ROWS][TILE_VECTORS], const float *a[TILE_ROWS], size_t at, const Vec *b,
                      int n_rows, int n_vectors)
{
    UNROLLED
    for (int i = 0; i < n_rows; i++)
        step_row(sums[i], a[i][at], b, n_vectors);
}

INLINE Vec load_start(const Tile *tile, size_t row, int vector, int n_left)
{
    return load(tile->start + row * tile->start_stride + vector * LANES, n_left);
}

// Rows past the tile's last repeat it, and store the same values again.
INLINE void multiply_tile_of(Tile *tile, int n_rows, int n_vectors)
{
    Vec sums[TILE_ROWS][TILE_VECTORS];
    const float *a[TILE_ROWS];
    int n_last = tile->n_cols - (n_vectors - 1) * LANES;
    UNROLLED
    for (int i = 0; i < n_rows; i++) {
        size_t row = GEC_MIN(i, tile->n_rows - 1);
        a[i] = tile->a + row * tile->a_row_step;
        UNROLLED
        for (int j = 0; j < n_vectors; j++)
            sums[i][j] =
                TILE_SUMS_INTEGERS ? (Vec){0} : load_start(tile, row, j, j < n_vectors - 1 ? LANES : n_last);
    }

    Lookahead ahead = tile->ahead;
    const Vec *b = (const Vec *)tile->panel;
    size_t at = 0, step = tile->a_depth_step;
    for (int n_left = tile->depth / LAP_STEPS; n_left > 0; n_left--) {
        UNROLLED
        for (int k = 0; k < LAP_STEPS; k++, b += TILE_VECTORS, at += step)
            step_tile(sums, a, at, b, n_rows, n_vectors);
        advance(&ahead);
    }
    for (int k = 0; k < tile->depth % LAP_STEPS; k++, b += TILE_VECTORS, at += step)
        step_tile(sums, a, at, b, n_rows, n_vectors);
    tile->ahead = ahead;

    UNROLLED
    for (int i = 0; i < (TILE_SUMS_INTEGERS ? n_rows : 0); i++) {
        size_t row = GEC_MIN(i, tile->n_rows - 1);
        UNROLLED
        for (int j = 0; j < n_vectors; j++)
            sums[i][j] = multiply_add(__builtin_convertvector((Ints)sums[i][j], Vec) * tile->a_scales[row],
                                      load(tile->b_scales + tile->col + j * LANES, LANES),
                                      load_start(tile, row, j, j < n_vectors - 1 ? LANES : n_last));
    }

    Vec lowest = splat(tile->relu ? 0 : -INFINITY);
    UNROLLED
    for (int i = 0; i < n_rows; i++) {
        float *out = tile->out + GEC_MIN(i, tile->n_rows - 1) * tile->out_stride;
        UNROLLED
        for (int j = 0; j < n_vectors; j++)
            store(out + j * LANES, larger(lowest, sums[i][j]), j < n_vectors - 1 ? LANES : n_last);
    }
}

INLINE void multiply_tile_rows(Tile *tile, int n_rows)
{
    int n_vectors = divide_up(tile->n_cols, LANES);
    if (n_vectors == TILE_VECTORS)
        multiply_tile_of(tile, n_rows, TILE_VECTORS);
    else if (n_vectors == 1 || TILE_VECTORS == 2)
        multiply_tile_of(tile, n_rows, 1);
    else if (n_vectors == 2)
        multiply_tile_of(tile, n_rows, 2);
    else
        multiply_tile_of(tile, n_rows, TILE_VECTORS - 1);
}

__attribute__((noinline)) static void multiply_tile(Tile *tile)
{
    if (tile->n_rows == TILE_ROWS - 1 && tile->n_cols == TILE_COLS) // a beam of five
        multiply_tile_of(tile, TILE_ROWS - 1, TILE_VECTORS);
    else if (tile->n_rows == 1 && tile->n_cols == TILE_COLS)
        multiply_tile_of(tile, 1, TILE_VECTORS);
    else if (tile->n_rows > TILE_ROWS / 2)
        multiply_tile_rows(tile, TILE_ROWS);
    else
        multiply_tile_rows(tile, TILE_ROWS / 2);
}

INLINE int count_strip_steps(const GecMatmul *op)
{
    return divide_up(op->out.n_cols, TILE_COLS) * depth_of(op);
}

INLINE size_t panel_floats(int depth)
{
    return (size_t)(round_up(depth, LANES) + 1) * TILE_COLS; // the odd row staggers panels in the cache
}

INLINE float *packed_column(float *panels, int depth, int col)
{
    return panels + col / TILE_COLS * panel_floats(depth) + col % TILE_COLS;
}

// Paced to cover the block in `n_steps` steps of tiles, if a cache line a fetch is enough.
static inline Lookahead look_ahead(GecMatrix block, int n_steps)
{
    int row_bytes = block.n_cols * sizeof(float);
    int laps_a_row = GEC_MAX(n_steps / LAP_STEPS / block.n_rows, 1);
    int step = GEC_MIN(divide_up(row_bytes, laps_a_row * LAP_FETCHES), LINE_BYTES);
    return (Lookahead){block.data, 0, step, row_bytes, block.row_stride * sizeof(float)};
}

INLINE Tile start_tile(const GecMatmul *op, int depth)
{
    return (Tile){.a_row_step = op->a.row_stride,
                  .a_depth_step = 1,
                  .depth = depth,
                  .start_stride = op->accumulate ? op->out.row_stride : 0,
                  .out_stride = op->out.row_stride,
                  .relu = op->relu,
                  .ahead = {.row = op->out.data}};
}

// `tile` holds a's strip, and goes across the panels.
INLINE void multiply_strip(const GecMatmul *op, Tile *tile, int row, float *panels)
{
    static const float zeros[TILE_COLS];
    int n_cols = op->out.n_cols;
    tile->n_rows = GEC_MIN(TILE_ROWS, op->out.n_rows - row);
    for (int col = 0; col < n_cols; col += TILE_COLS) {
        tile->n_cols = GEC_MIN(TILE_COLS, n_cols - col);
        tile->col = col;
        tile->panel = packed_column(panels, tile->depth, col);
        tile->out = row_of(op->out, row) + col;
        tile->start = op->accumulate ? tile->out : op->bias.data ? row_of(op->bias, 0) + col : zeros;
        prefetch_tile(col + TILE_COLS < n_cols ? tile->out + TILE_COLS : row_of(op->out, row + TILE_ROWS),
                      tile->out_stride);
        multiply_tile(tile);
    }
}
