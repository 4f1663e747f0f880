// Products in bf16 with f32 sums, for AVX-512 with BF16. Packing rounds both operands, and puts two steps of
// depth in each word, so the tile runs as it does in f32 with half as many steps.
#include "backend/cpu/kernels/prelude.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,avx512bw,avx512bf16,fma"))),            \
                             apply_to = function)
#else
#pragma GCC target("avx512f,avx512dq,avx512bw,avx512bf16,fma")
#endif

#include "backend/cpu/avx512.h"

#define TILE_STEP(word, b, sum) _mm512_dpbf16_ps(sum, (__m512bh)_mm512_set1_ps(word), (__m512bh)(b))
#include "backend/cpu/kernels/tile.h"

enum {
    SQUARE_DEPTH = 2 * LANES, // of LANES words
    MAX_DEPTH = 1024,         // of a block
    MAX_ROWS = 2016,
    PANELS_FLOATS = 1 << 18,
};
_Static_assert(PANELS_FLOATS + (MAX_ROWS + 3 * LANES) * (MAX_DEPTH / 2 + LANES) <= GEC_CPU_SCRATCH_FLOATS,
               "scratch is too small");

// Zeros outside the matrix. It also fetches what lies `n_ahead` rows below.
INLINE Vec load_within(GecMatrix x, int row, int col, int n_ahead, bool is_inside)
{
    __builtin_prefetch(row_of(x, row + n_ahead) + col, 0, 2);
    if (is_inside)
        return load(row_of(x, row) + col, LANES);
    return row < x.n_rows && col < x.n_cols ? load(row_of(x, row) + col, x.n_cols - col) : (Vec){0};
}

// LANES vectors of words. Where depth runs along x's rows, a vector is part of one row; where it runs down,
// a vector pairs two rows.
INLINE void load_square(GecMatrix x, int row, int col, bool depth_runs_down, bool is_inside, Vec words[LANES])
{
    static const uint16_t pairing[] = {0, 16, 1, 17, 2,  18, 3,  19, 4,  20, 5,  21, 6,  22, 7,  23,
                                       8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31};
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        int n_ahead = depth_runs_down ? SQUARE_DEPTH : LANES, at = row + (depth_runs_down ? 2 * i : i);
        Vec first = load_within(x, at, col, n_ahead, is_inside);
        Vec second =
            load_within(x, at + depth_runs_down, depth_runs_down ? col : col + LANES, n_ahead, is_inside);
        __m512i halves = (__m512i)_mm512_cvtne2ps_pbh(second, first);
        words[i] =
            (Vec)(depth_runs_down ? _mm512_permutexvar_epi16(_mm512_loadu_si512(pairing), halves) : halves);
    }
}

// The odd cache line staggers rows in the cache.
INLINE int strip_stride(int n_words)
{
    return (divide_up(n_words, LANES) | 1) * LANES;
}

// b becomes panels, and a becomes rows of words. x is read in the order in which it is stored.
INLINE void pack(GecMatrix x, bool depth_runs_down, bool as_panels, float *packed)
{
    int n_words = divide_up(depth_runs_down ? x.n_rows : x.n_cols, 2);
    int height = depth_runs_down ? SQUARE_DEPTH : LANES, width = depth_runs_down ? LANES : SQUARE_DEPTH;
    size_t stride = as_panels ? TILE_COLS : strip_stride(n_words);
    for (int row = 0; row < x.n_rows; row += height)
        for (int col = 0; col < x.n_cols; col += width) {
            Vec words[LANES];
            if (row + height <= x.n_rows && col + width <= x.n_cols)
                load_square(x, row, col, depth_runs_down, true, words);
            else
                load_square(x, row, col, depth_runs_down, false, words);
            if (depth_runs_down != as_panels)
                transpose(words);
            int word = (depth_runs_down ? row : col) / 2, across = depth_runs_down ? col : row;
            float *to = as_panels ? packed_column(packed, n_words, across) + word * stride
                                  : packed + across * stride + word;
            UNROLLED
            for (int i = 0; i < LANES; i++)
                store(to + i * stride, words[i], LANES);
        }
}

static void pack_a(GecMatrix a, bool is_transposed, float *rows)
{
    if (is_transposed)
        pack(a, true, false, rows);
    else
        pack(a, false, false, rows);
}

static void pack_b(GecMatrix b, bool is_transposed, float *panels)
{
    if (is_transposed)
        pack(b, false, true, panels);
    else
        pack(b, true, true, panels);
}

// a is packed once, and passes by each block of b while that stays in the L2 cache.
static void multiply_block(const GecMatmul *whole, GecWorkPart part)
{
    int n_words = divide_up(depth_of(whole), 2), n_rows = whole->out.n_rows, n_cols = whole->out.n_cols;
    float *panels = part.scratch;
    GecMatrix a = {panels + PANELS_FLOATS, n_rows, GEC_MAX(n_words, 1), strip_stride(n_words), GEC_F32};
    pack_a(whole->a, whole->transpose_a, a.data);
    int n_panels = GEC_MAX(part.cpu->cache_floats / (int)panel_floats(n_words), 1);
    int block_cols = even_block(n_cols, n_panels * TILE_COLS, TILE_COLS);
    Tile tile = start_tile(whole, n_words);
    tile.a_row_step = a.row_stride;
    for (int col = 0; col < n_cols; col += block_cols) {
        GecMatmul op =
            cut_product(whole, (GecOutputBlock){0, n_rows, col, GEC_MIN(block_cols, n_cols - col)});
        pack_b(op.b, op.transpose_b, panels);
        for (int row = 0; row < n_rows; row += TILE_ROWS) {
            tile.a = row_of(a, row);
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

void gec_cpu_bf16_matmul(GecDevice *device, const GecMatmul *op)
{
    gec_cpu_split_product(device, multiply_share, op, op->transpose_a ? LANES : TILE_ROWS, TILE_COLS);
}

GecMatrix gec_cpu_round_to_bf16(GecMatrix x, void *memory)
{
    uint16_t *to = memory;
    for (int i = 0; i < x.n_rows; i++, to += x.n_cols)
        for (int j = 0; j < x.n_cols; j += LANES) {
            int count = GEC_MIN(x.n_cols - j, LANES);
            __m512i halves = (__m512i)_mm512_cvtne2ps_pbh((Vec){0}, load(row_of(x, i) + j, count));
            _mm512_mask_storeu_epi16(to + j, (1u << count) - 1, halves);
        }
    return gec_matrix(memory, x.n_rows, x.n_cols, GEC_BF16);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
