// Products with int8 weights. The level defines:
//
//   INT8_TILE_ROWS                    at most 6
//   INT8_OFFSET                       what it wants added to each weight
//   add_dot_products(sums, word, b)   adds to each lane the product of a's four bytes and the lane's four
//   store_low_bytes(to, x)            one byte of each lane
//
// Integer sums are exact and the rest is never fused, so every level gives the same bits.
#pragma once

#include "backend/cpu/kernels/blocks.h"
#include "backend/rotation.h"

enum { BLOCK_WORDS = GEC_INT8_BLOCK / GEC_WORD_BYTES, STEP_BYTES = TILE_COLS * GEC_WORD_BYTES };

_Static_assert(GEC_PACKED_ROW_UNIT % TILE_COLS == 0, "a unit of rows is whole panels");

typedef struct {
    float scale;
    int32_t start; // of its sums: cancels the weights' offset
} Quantised;

INLINE float largest_magnitude(const float *x, int count)
{
    Vec magnitudes = {0};
#pragma GCC unroll 8
    for (int j = 0; j < count; j += LANES)
        magnitudes = larger(magnitudes, (Vec)((Bits)load(x + j, count - j) & INT32_MAX));
    return largest_lane(magnitudes);
}

// Writes whole vectors, padded with zeros.
INLINE Quantised quantise(const float *x, int count, float largest, int8_t *out)
{
    const float rounder = 0x1.8p23f; // leaves the nearest integer in the lowest bits
    float factor = largest > GEC_INT8_LEAST ? 127 / largest : 0;
    Vec total = {0};
#pragma GCC unroll 8
    for (int j = 0; j < count; j += LANES) {
        Vec shifted = load(x + j, count - j) * factor + rounder;
        store_low_bytes(out + j, (Ints)shifted);
        total += shifted - rounder;
    }
    // Unlike a cast, lrintf is defined for the NaN that a damaged model can give.
    return (Quantised){largest / 127, INT8_OFFSET ? (int32_t)lrintf(-INT8_OFFSET * sum_lanes(total)) : 0};
}

// Each block is a long chain of dependent steps. In two passes the processor overlaps more of them.
static void quantise_blocks(const float *row, int count, int8_t *values, Quantised *blocks)
{
    enum { BLOCK = GEC_INT8_BLOCK };
    for (int k = 0; k < count; k += BLOCK)
        blocks[k / BLOCK].scale =
            count - k >= BLOCK ? largest_magnitude(row + k, BLOCK) : largest_magnitude(row + k, count - k);
    for (int k = 0; k < count; k += BLOCK, blocks++)
        *blocks = count - k >= BLOCK ? quantise(row + k, BLOCK, blocks->scale, values + k)
                                     : quantise(row + k, count - k, blocks->scale, values + k);
}

// Rows of words in scratch, with room for what `quantise` pads. The odd cache line staggers them.
INLINE GecMatrix word_rows(float *scratch, int n_rows, int n_cols)
{
    return (GecMatrix){scratch, n_rows, divide_up(n_cols, GEC_WORD_BYTES),
                       (divide_up(n_cols, LINE_BYTES) | 1) * LINE_BYTES / GEC_WORD_BYTES, GEC_F32};
}

static void pack_int8_part(const void *job, GecWorkPart part)
{
    const GecPackInt8 *op = job;
    int n_cols = op->out.n_cols;
    GecMatrix words = word_rows(part.scratch, TILE_COLS, n_cols);
    float *scales = gec_cpu_int8_scales(op->out, TILE_COLS) + op->first_row;
    float *row = row_of(words, TILE_COLS);
    for (int first = part.first * TILE_COLS; first < part.end * TILE_COLS; first += TILE_COLS) {
        memset(words.data, 0, sizeof(float) * TILE_COLS * words.row_stride);
        memset(scales + first, 0, sizeof(float) * TILE_COLS);
        for (int i = first; i < GEC_MIN(first + TILE_COLS, op->n_rows); i++) {
            int8_t *values = (int8_t *)row_of(words, i - first);
            if (op->in.data) {
                gec_rotate_blocks(row_of(op->in, i), n_cols, row);
                scales[i] = quantise(row, n_cols, largest_magnitude(row, n_cols), values).scale;
            } else {
                scales[i] = op->quantised.scales[i];
                memcpy(values, op->quantised.values + (size_t)i * n_cols, n_cols);
            }
        }
        for (int j = 0; INT8_OFFSET && j < TILE_COLS * words.row_stride; j += LANES)
            store(part.scratch + j, (Vec)((Bits)load(part.scratch + j, LANES) ^ 0x01010101u * INT8_OFFSET),
                  LANES);
        transpose_panel(words, (float *)op->out.data + (size_t)(op->first_row + first) * words.n_cols);
    }
}

static void pack_int8(GecDevice *device, const GecPackInt8 *op)
{
    *gec_cpu_int8_is_unrotated(op->out) = op->quantised.is_unrotated;
    gec_cpu_run(device, pack_int8_part, op, divide_up(op->n_rows, TILE_COLS),
                (size_t)TILE_COLS * op->out.n_cols);
}

typedef struct {
    GecMatrix a;             // words
    const Quantised *blocks; // [a.n_rows, n_blocks]
    int n_blocks;
    const Ints *panel;
    const float *scales, *bias; // of the panel's columns
    GecMatrix out;
    bool relu;
    const char *ahead; // fetched meanwhile
    size_t pace;       // bytes of it for each step
} Int8Tile;

INLINE void add_block(Int8Tile *tile, int row, int n_rows, int block,
                      Vec totals[INT8_TILE_ROWS][TILE_VECTORS])
{
    typedef int32_t Word __attribute__((may_alias));
    const Quantised *blocks = tile->blocks + (size_t)row * tile->n_blocks + block;
    const Word *a = (const Word *)row_of(tile->a, row);
    const char *ahead = tile->ahead;
    size_t stride = tile->a.row_stride, pace = tile->pace;
    Ints sums[INT8_TILE_ROWS][TILE_VECTORS];
    UNROLLED
    for (int i = 0; i < n_rows; i++) {
        UNROLLED
        for (int j = 0; j < TILE_VECTORS; j++)
            sums[i][j] = (Ints){0} + blocks[i * tile->n_blocks].start;
    }
    size_t k = (size_t)block * BLOCK_WORDS, end = GEC_MIN(k + BLOCK_WORDS, (size_t)tile->a.n_cols);
    const Ints *b = tile->panel + k * TILE_VECTORS;
    do {
        __builtin_prefetch(ahead += pace, 0, 2);
        UNROLLED
        for (int i = 0; i < n_rows; i++) {
            UNROLLED
            for (int j = 0; j < TILE_VECTORS; j++)
                sums[i][j] = add_dot_products(sums[i][j], a[i * stride + k], b[j]);
        }
        b += TILE_VECTORS;
    } while (++k < end);
    tile->ahead = ahead;
    UNROLLED
    for (int i = 0; i < n_rows; i++) {
        UNROLLED
        for (int j = 0; j < TILE_VECTORS; j++)
            totals[i][j] += __builtin_convertvector(sums[i][j], Vec) * blocks[i * tile->n_blocks].scale;
    }
}

INLINE void multiply_int8_rows(Int8Tile *tile, int row, int n_rows)
{
    Vec totals[INT8_TILE_ROWS][TILE_VECTORS];
    UNROLLED
    for (int i = 0; i < n_rows; i++) {
        UNROLLED
        for (int j = 0; j < TILE_VECTORS; j++)
            totals[i][j] = (Vec){0};
    }
    __asm__("" : "+m"(totals)); // they stay in memory, which leaves the registers to the sums
    for (int block = 0; block < tile->n_blocks; block++) {
        add_block(tile, row, n_rows, block, totals);
        __asm__("" : "+m"(totals));
    }
    Vec lowest = splat(tile->relu ? 0 : -INFINITY);
    GecMatrix out = tile->out;
    for (int col = 0; col < out.n_cols; col += LANES) {
        Vec scales = load(tile->scales + col, LANES),
            bias = tile->bias ? load(tile->bias + col, out.n_cols - col) : (Vec){0};
        UNROLLED
        for (int i = 0; i < n_rows; i++)
            store(row_of(out, row + i) + col, larger(lowest, totals[i][col / LANES] * scales + bias),
                  out.n_cols - col);
    }
}

static void multiply_int8_panel(Int8Tile *tile)
{
    int n_rows = tile->out.n_rows, n_strips = divide_up(n_rows, INT8_TILE_ROWS), row = 0;
    tile->ahead = (const char *)tile->panel + (size_t)tile->a.n_cols * STEP_BYTES;
    tile->pace = n_strips > 1 ? GEC_MIN(divide_up(STEP_BYTES, n_strips), LINE_BYTES) : 0;
    for (; row + INT8_TILE_ROWS <= n_rows; row += INT8_TILE_ROWS) {
        prefetch_tile(row_of(tile->out, row + INT8_TILE_ROWS), tile->out.row_stride);
        multiply_int8_rows(tile, row, INT8_TILE_ROWS);
    }
    UNROLLED
    for (int n_left = 1; n_left < INT8_TILE_ROWS; n_left++)
        if (n_rows - row == n_left)
            multiply_int8_rows(tile, row, n_left);
}

// Rows of a that fit in the cache, against the panels from column `first_col` of b on.
static void multiply_int8_block(const GecMatmul *op, int first_col, float *scratch)
{
    int depth = op->a.n_cols, n_rows = op->a.n_rows;
    float *rotated = scratch;
    Int8Tile tile = {.a = word_rows(rotated + round_up(depth, GEC_INT8_BLOCK), n_rows, depth),
                     .n_blocks = divide_up(depth, GEC_INT8_BLOCK),
                     .relu = op->relu};
    Quantised *blocks = (Quantised *)row_of(tile.a, n_rows);
    tile.blocks = blocks;
    bool rotates = !*gec_cpu_int8_is_unrotated(op->b);
    for (int i = 0; i < n_rows; i++) {
        if (rotates)
            gec_rotate_blocks(row_of(op->a, i), depth, rotated);
        quantise_blocks(rotates ? rotated : row_of(op->a, i), depth, (int8_t *)row_of(tile.a, i),
                        blocks + (size_t)i * tile.n_blocks);
    }
    for (int col = 0; col < op->out.n_cols; col += TILE_COLS) {
        tile.panel = (const Ints *)((float *)op->b.data + (size_t)(first_col + col) * tile.a.n_cols);
        tile.scales = gec_cpu_int8_scales(op->b, TILE_COLS) + first_col + col;
        tile.bias = gec_matrix_cols(op->bias, col, TILE_COLS).data;
        tile.out = gec_matrix_cols(op->out, col, GEC_MIN(TILE_COLS, op->out.n_cols - col));
        multiply_int8_panel(&tile);
    }
}

static void multiply_int8_share(const GecMatmul *whole, GecOutputBlock share, GecWorkPart part)
{
    int most_rows = part.cpu->cache_floats / word_rows(NULL, 0, whole->a.n_cols).row_stride;
    int block_rows = even_block(share.n_rows, most_rows, INT8_TILE_ROWS);
    for (int end = share.row + share.n_rows; share.row < end; share.row += block_rows) {
        share.n_rows = GEC_MIN(block_rows, end - share.row);
        GecMatmul op = cut_product(whole, share);
        multiply_int8_block(&op, share.col, part.scratch);
    }
}

static void int8_matmul(GecDevice *device, const GecMatmul *op)
{
    gec_cpu_split_product(device, multiply_int8_share, op, INT8_TILE_ROWS, TILE_COLS);
}

static void use_int8_kernels(GecCpu *cpu)
{
    cpu->products[GEC_PREPACKED_INT8] = int8_matmul;
    cpu->int8_panel_rows = TILE_COLS;
    cpu->int8_offset = INT8_OFFSET;
    cpu->device.optional.pack_int8 = pack_int8;
}
