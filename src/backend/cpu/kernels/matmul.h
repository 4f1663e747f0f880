// Matrix products. A block of b is packed into panels that stay in the L2 cache while the rows of a pass by.
#pragma once

#include "backend/cpu/kernels/tile.h"

enum {
    MAX_DEPTH = 512,            // of a block
    GROUP_ROWS = 8 * TILE_ROWS, // of a transposed a, gathered at a time: whole cache lines
    MATMUL_SCRATCH_FLOATS = GEC_CPU_SCRATCH_FLOATS / 2,
};

INLINE GecMatrix block_of(GecMatrix matrix, int row, int n_rows, int col, int n_cols)
{
    return gec_matrix_cols(gec_matrix_rows(matrix, row, n_rows), col, n_cols);
}

// The block of op(matrix), still as it is stored.
INLINE GecMatrix operand_block(GecMatrix matrix, bool is_transposed, int row, int n_rows, int col, int n_cols)
{
    return is_transposed ? block_of(matrix, col, n_cols, row, n_rows)
                         : block_of(matrix, row, n_rows, col, n_cols);
}

INLINE int depth_of(const GecMatmul *op)
{
    return op->transpose_a ? op->a.n_rows : op->a.n_cols;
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

static void pack_panels(GecMatrix b, float *panels)
{
    for (int k = 0; k < b.n_rows; k++)
        for (int j = 0; j < b.n_cols; j += LANES) {
            __builtin_prefetch(row_of(b, k + 4) + j);
            store(packed_column(panels, b.n_rows, j) + k * TILE_COLS, load(row_of(b, k) + j, b.n_cols - j),
                  LANES);
        }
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

// Paced to cover the block in `n_steps` steps of tiles, if a cache line a fetch is enough.
static Lookahead look_ahead(GecMatrix block, int n_steps)
{
    int row_bytes = block.n_cols * sizeof(float);
    int laps_a_row = GEC_MAX(n_steps / LAP_STEPS / block.n_rows, 1);
    int step = GEC_MIN(divide_up(row_bytes, laps_a_row * LAP_FETCHES), LINE_BYTES);
    return (Lookahead){block.data, 0, step, row_bytes, block.row_stride * sizeof(float)};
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

// `tile` holds a's strip, and goes across the panels.
INLINE void multiply_strip(const GecMatmul *op, Tile *tile, int row, float *panels)
{
    static const float zeros[TILE_COLS];
    int n_cols = op->out.n_cols;
    tile->n_rows = GEC_MIN(TILE_ROWS, op->out.n_rows - row);
    for (int col = 0; col < n_cols; col += TILE_COLS) {
        tile->n_cols = GEC_MIN(TILE_COLS, n_cols - col);
        tile->panel = packed_column(panels, tile->depth, col);
        tile->out = row_of(op->out, row) + col;
        tile->start = op->accumulate ? tile->out : op->bias.data ? row_of(op->bias, 0) + col : zeros;
        prefetch_tile(col + TILE_COLS < n_cols ? tile->out + TILE_COLS : row_of(op->out, row + TILE_ROWS),
                      tile->out_stride);
        multiply_tile(tile);
    }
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
    Tile tile = {.a_row_step = op->a.row_stride,
                 .a_depth_step = 1,
                 .depth = depth_of(op),
                 .start_stride = op->accumulate ? op->out.row_stride : 0,
                 .out_stride = op->out.row_stride,
                 .relu = op->relu,
                 .ahead = {.row = (char *)scratch}};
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

// For a b' with a tile's rows or fewer, which only waits for memory: b goes from its rows to the sums
// without being stored.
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
        const char *ahead = (char *)row_of(op->b, col + LANES);
        for (int k = 0; k < depth; k += LANES, ahead += LANES * sizeof(Vec)) {
            Vec columns[LANES];
            load_columns(op->b, col, k, columns);
            UNROLLED
            for (int j = 0; j < LANES; j++) {
                if (j * sizeof(Vec) % LINE_BYTES == 0)
                    __builtin_prefetch(ahead + j * sizeof(Vec), 0, 2);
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

// The largest multiple of `unit` up to about `limit` that cuts `size` into nearly equal blocks.
INLINE int even_block(int size, int limit, int unit)
{
    size = GEC_MAX(size, 1);
    return round_up(divide_up(size, divide_up(size, limit)), unit);
}

// A whole product on this thread.
static void multiply(const GecMatmul *op, GecPart part)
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
            GecMatmul block = *op;
            block.a = operand_block(op->a, op->transpose_a, 0, n_rows, k, length);
            block.b = operand_block(op->b, op->transpose_b, k, length, col, width);
            block.bias = gec_matrix_cols(op->bias, col, width);
            block.out = gec_matrix_cols(op->out, col, width);
            block.accumulate = op->accumulate || k > 0;
            block.relu = op->relu && is_last;
            GecMatrix next_b = {0};
            if (streams_b)
                next_b = block_of(op->b, is_last ? col + width : col, width, is_last ? 0 : k + length,
                                  block_depth);
            multiply_block(&block, next_b, part.scratch);
        }
}

// Each thread takes one rectangle of the result.
typedef struct {
    const GecMatmul *op;
    int n_rows, n_cols; // of a share
} Shares;

static void multiply_share(const void *job, GecPart part)
{
    const Shares *shares = job;
    GecMatmul op = *shares->op;
    int n_across = divide_up(op.out.n_cols, shares->n_cols);
    int row = part.index / n_across * shares->n_rows, n_rows = GEC_MIN(shares->n_rows, op.out.n_rows - row);
    int col = part.index % n_across * shares->n_cols, n_cols = GEC_MIN(shares->n_cols, op.out.n_cols - col);
    op.a = (op.transpose_a ? gec_matrix_cols : gec_matrix_rows)(op.a, row, n_rows);
    op.b = (op.transpose_b ? gec_matrix_rows : gec_matrix_cols)(op.b, col, n_cols);
    op.bias = gec_matrix_cols(op.bias, col, n_cols);
    op.out = block_of(op.out, row, n_rows, col, n_cols);
    multiply(&op, part);
}

static void matmul(GecDevice *device, const GecMatmul *op)
{
    enum {
        FETCH_COST = 16,
        THREAD_COST = 1 << 20
    }; // of an operand's element, and of a thread, in multiply-adds
    int n_rows = op->out.n_rows, n_cols = op->out.n_cols, depth = depth_of(op);
    if (!n_rows || !n_cols)
        return;
    size_t worthwhile = (size_t)(n_rows + FETCH_COST) * n_cols * depth / THREAD_COST + 1;
    int n_threads = GEC_MIN(worthwhile, (size_t)((GecCpu *)device)->n_threads);
    Shares best = {op, n_rows, n_cols};
    size_t least_cost = SIZE_MAX;
    for (int n_down = 1; n_down <= n_threads; n_down++) {
        Shares shares = {op, round_up(divide_up(n_rows, n_down), op->transpose_a ? LANES : TILE_ROWS),
                         round_up(divide_up(n_cols, n_threads / n_down), TILE_COLS)};
        size_t cost = (size_t)(shares.n_rows + FETCH_COST) * (GEC_MIN(shares.n_cols, n_cols) + FETCH_COST);
        if (cost < least_cost) {
            least_cost = cost;
            best = shares;
        }
    }
    int n_shares = divide_up(n_rows, best.n_rows) * divide_up(n_cols, best.n_cols);
    gec_cpu_run_parts(device, multiply_share, &best, n_shares, n_shares);
}
