// Matrix products. A block of b is packed into panels that stay in the L2 cache while the rows of a pass by.
#pragma once

#include "backend/cpu/kernels/tile.h"

enum {
    MAX_DEPTH = 512,            // of a block
    GROUP_ROWS = 8 * TILE_ROWS, // of a transposed a, gathered at a time: whole cache lines
    MATMUL_SCRATCH_FLOATS = 1 << 18,
};

static void pack_panels(GecMatrix b, float *panels)
{
    for (int k = 0; k < b.n_rows; k++)
        for (int j = 0; j < b.n_cols; j += LANES) {
            __builtin_prefetch(row_of(b, k + 4) + j);
            store(packed_column(panels, b.n_rows, j) + k * TILE_COLS, load(row_of(b, k) + j, b.n_cols - j),
                  LANES);
        }
}

static void pack_panels_transposed(GecMatrix b, float *panels)
{
    for (int j = 0; j < b.n_rows; j += LANES) {
        float *to = packed_column(panels, b.n_cols, j);
        for (int k = 0; k < b.n_cols; k += LANES) {
            Vec columns[LANES];
            load_columns(b, j, k, columns);
            UNROLLED
            for (int i = 0; i < LANES; i++)
                store(to + (k + i) * TILE_COLS, columns[i], LANES);
        }
    }
}

// Read in place, a transposed a would put every step of a tile in the same few cache sets.
static void gather_group(GecMatrix a, float *group)
{
    for (int k = 0; k < a.n_rows; k++)
        for (int j = 0; j < a.n_cols; j += LANES)
            store(group + k * GROUP_ROWS + j, load(row_of(a, k) + j, a.n_cols - j), LANES);
}

// While one group is used, each of its strips fetches and gathers a slice of the next.
static void multiply_groups(const GecMatmul *op, Tile *tile, float *panels, float *groups)
{
    int n_rows = op->out.n_rows, depth = tile->depth, slice_depth = divide_up(depth, GROUP_ROWS / TILE_ROWS);
    float *group = groups, *next_group = groups + GROUP_ROWS * MAX_DEPTH;
    tile->a_row_step = 1;
    tile->a_depth_step = GROUP_ROWS;
    gather_group(gec_matrix_cols(op->a, 0, GEC_MIN(GROUP_ROWS, n_rows)), group);
    for (int first = 0; first < n_rows; first += GROUP_ROWS) {
        int next = first + GROUP_ROWS;
        for (int row = first, k = 0; row < GEC_MIN(next, n_rows); row += TILE_ROWS, k += slice_depth) {
            GecMatrix slice =
                block_of(op->a, k, GEC_MIN(slice_depth, depth - k), next, GEC_MIN(GROUP_ROWS, n_rows - next));
            bool has_slice = slice.n_rows > 0 && slice.n_cols > 0;
            if (has_slice)
                tile->ahead = look_ahead(slice, count_strip_steps(op) / 2);
            tile->a = group + row - first;
            multiply_strip(op, tile, row, panels);
            if (has_slice)
                gather_group(slice, next_group + k * GROUP_ROWS);
        }
        float *used = group;
        group = next_group;
        next_group = used;
    }
}

// All of op's b must fit in the panels. While it works it fetches `next_b` if that is given, else more of a.
static void multiply_block(const GecMatmul *op, GecMatrix next_b, float *scratch)
{
    float *panels = scratch + 2 * GROUP_ROWS * MAX_DEPTH;
    (op->transpose_b ? pack_panels_transposed : pack_panels)(op->b, panels);
    Tile tile = start_tile(op, depth_of(op));
    if (op->transpose_a) {
        multiply_groups(op, &tile, panels, scratch);
        return;
    }
    if (next_b.data)
        tile.ahead = look_ahead(next_b, count_strip_steps(op) * divide_up(op->out.n_rows, TILE_ROWS));
    for (int row = 0; row < op->out.n_rows; row += TILE_ROWS) {
        if (!next_b.data)
            tile.ahead =
                look_ahead(gec_matrix_rows(op->a, row + TILE_ROWS, TILE_ROWS), count_strip_steps(op));
        tile.a = row_of(op->a, row);
        multiply_strip(op, &tile, row, panels);
    }
}

// For a transposed b and at most TILE_ROWS rows of a. That is memory-bound, so b is not packed first.
static void multiply_few_rows(const GecMatmul *op)
{
    int depth = op->a.n_cols;
    const float *a[TILE_ROWS];
    UNROLLED
    for (int i = 0; i < TILE_ROWS; i++)
        a[i] = row_of(op->a, GEC_MIN(i, op->a.n_rows - 1));
    for (int col = 0; col < op->out.n_cols; col += LANES) {
        int n_left = op->out.n_cols - col;
        Vec sums[TILE_ROWS];
        UNROLLED
        for (int i = 0; i < TILE_ROWS; i++)
            sums[i] = op->bias.data ? load(row_of(op->bias, 0) + col, n_left) : (Vec){0};
        for (int k = 0; k < depth; k += LANES) {
            Vec columns[LANES];
            load_columns(op->b, col, k, columns);
            UNROLLED
            for (int j = 0; j < LANES; j++) {
                if (col + LANES < op->out.n_cols)
                    __builtin_prefetch(row_of(op->b, col + LANES + j) + k, 0, 2);
                UNROLLED
                for (int i = 0; i < TILE_ROWS; i++)
                    sums[i] = multiply_add(splat(a[i][k + j]), columns[j], sums[i]);
            }
        }
        UNROLLED
        for (int i = 0; i < TILE_ROWS; i++)
            if (i < op->a.n_rows)
                store(row_of(op->out, i) + col, larger(splat(op->relu ? 0 : -INFINITY), sums[i]), n_left);
    }
}

// A whole product on this thread.
static void multiply(const GecMatmul *op, GecWorkPart part)
{
    int n_rows = op->out.n_rows, n_cols = op->out.n_cols, depth = depth_of(op);
    if (n_rows <= 0)
        return;
    if (n_rows <= TILE_ROWS && op->transpose_b && !op->transpose_a && !op->accumulate && depth % LANES == 0) {
        multiply_few_rows(op);
        return;
    }
    int cache_floats = part.cpu->cache_floats;
    int block_depth = even_block(depth, op->transpose_a ? 256 : MAX_DEPTH, LANES);
    // With few rows it is a that stays in the cache, and b passes by one panel at a time.
    bool streams_b = op->transpose_b && !op->transpose_a && (size_t)n_rows * depth <= (size_t)cache_floats;
    int block_cols =
        streams_b
            ? TILE_COLS
            : even_block(n_cols, GEC_MAX(cache_floats / block_depth / TILE_COLS, 1) * TILE_COLS, TILE_COLS);

    for (int col = 0; col < n_cols; col += block_cols)
        for (int k = 0; k == 0 || k < depth; k += block_depth) {
            int width = GEC_MIN(block_cols, n_cols - col), length = GEC_MIN(block_depth, depth - k);
            bool is_last = k + length == depth;
            GecMatmul columns = cut_product(op, (GecOutputBlock){0, n_rows, col, width}),
                      block = cut_depth(&columns, k, length);
            GecMatrix next_b = {0};
            if (streams_b)
                next_b = block_of(op->b, is_last ? col + width : col, width, is_last ? 0 : k + length,
                                  block_depth);
            multiply_block(&block, next_b, part.scratch);
        }
}

static void multiply_share(const GecMatmul *whole, GecOutputBlock share, GecWorkPart part)
{
    GecMatmul op = cut_product(whole, share);
    multiply(&op, part);
}

static void matmul(GecDevice *device, const GecMatmul *op)
{
    gec_cpu_split_product(device, multiply_share, op, op->transpose_a ? LANES : TILE_ROWS, TILE_COLS);
}
