// Products with f32 weights that were packed once. Their panels lie in the order of use, so the weights are
// read as one stream while a stays in the cache.
#pragma once

#include "backend/cpu/kernels/matmul.h"

_Static_assert(TILE_COLS *GEC_MAX_PREPACKED_COLS <= GEC_CPU_SCRATCH_FLOATS, "scratch is too small");

static void pack_f32_part(const void *job, GecWorkPart part)
{
    const GecMatrix *dense = job;
    GecMatrix copy = gec_matrix(part.scratch, TILE_COLS, dense->n_cols, GEC_F32);
    for (int panel = part.first; panel < part.end; panel++) {
        float *rows = row_of(*dense, panel * TILE_COLS);
        memcpy(copy.data, rows, sizeof(float) * TILE_COLS * copy.n_cols);
        transpose_panel(copy, rows);
    }
}

static GecMatrix pack_f32(GecDevice *device, GecMatrix dense)
{
    gec_cpu_run(device, pack_f32_part, &dense, dense.n_rows / TILE_COLS, (size_t)TILE_COLS * dense.n_cols);
    dense.dtype = GEC_PREPACKED_F32;
    return dense;
}

// All rows of a against one block of a panel, while the block after it is fetched.
static void multiply_panel(const GecMatmul *op, float *block)
{
    Tile tile = start_tile(op, depth_of(op));
    int n_strips = divide_up(op->out.n_rows, TILE_ROWS);
    size_t pace = divide_up(LAP_STEPS * TILE_COLS * sizeof(float), LAP_FETCHES * n_strips);
    if (n_strips > 1) // a single strip is one plain stream, which the processor follows by itself
        tile.ahead = (Lookahead){.row = (char *)(block + (size_t)tile.depth * TILE_COLS),
                                 .step = GEC_MIN(pace, LINE_BYTES),
                                 .row_bytes = SIZE_MAX};
    for (int row = 0; row < op->out.n_rows; row += TILE_ROWS) {
        tile.a = row_of(op->a, row);
        multiply_strip(op, &tile, row, block);
    }
}

static void multiply_packed_share(const GecMatmul *whole, GecOutputBlock share, GecWorkPart part)
{
    int depth = depth_of(whole),
        block_depth = even_block(depth, part.cpu->cache_floats / 2 / TILE_COLS, LANES);
    for (int end = share.col + share.n_cols; share.col < end; share.col += TILE_COLS) {
        share.n_cols = GEC_MIN(TILE_COLS, end - share.col);
        GecMatmul op = cut_product(whole, share);
        float *panel = row_of(op.b, share.col);
        if (share.n_cols < TILE_COLS) {
            op.b = gec_matrix(panel, share.n_cols, depth, GEC_F32);
            multiply(&op, part);
            return;
        }
        for (int k = 0; k == 0 || k < depth; k += block_depth) {
            GecMatmul block = cut_depth(&op, k, block_depth);
            multiply_panel(&block, panel + (size_t)k * TILE_COLS);
        }
    }
}

static void packed_matmul(GecDevice *device, const GecMatmul *op)
{
    gec_cpu_split_product(device, multiply_packed_share, op, TILE_ROWS, TILE_COLS);
}
