#include "io/hdf5_blocks.h"

#include <string.h>

#include "io/checksum.h"
#include "io/ranges.h"

enum { LINK_INFO = 2, CONTINUATION = 16, MAX_HEADER_CHUNKS = 64, CHECKSUM_BYTES = 4 };
static const uint64_t NO_ADDRESS = UINT64_MAX;

GecCursor gec_cursor_take(GecCursor *cursor, uint64_t n_bytes)
{
    if (n_bytes > cursor->n_left)
        return *cursor = (GecCursor){cursor->at, .has_overrun = true};
    GecCursor part = {cursor->at, .n_left = n_bytes};
    cursor->at += n_bytes;
    cursor->n_left -= n_bytes;
    return part;
}

uint64_t gec_cursor_number(GecCursor *cursor, int n_bytes)
{
    GecCursor part = gec_cursor_take(cursor, n_bytes);
    uint64_t number = 0;
    while (part.n_left)
        number = number << 8 | part.at[--part.n_left];
    return number;
}

bool gec_cursor_starts_with(GecCursor cursor, const void *bytes, size_t n_bytes)
{
    return cursor.n_left >= n_bytes && memcmp(cursor.at, bytes, n_bytes) == 0;
}

static uint32_t rotate(uint32_t word, int n_bits)
{
    return word << n_bits | word >> (32 - n_bits);
}

// Jenkins's lookup3.
static uint32_t checksum(const uint8_t *bytes, size_t n_bytes)
{
    static const int MIX[] = {4, 6, 8, 16, 19, 4}, FINAL[] = {14, 11, 25, 16, 4, 14, 24};
    uint32_t seed = 0xDEADBEEF + (uint32_t)n_bytes, state[3] = {seed, seed, seed};
    for (size_t at = 0; at < n_bytes; at += sizeof state) {
        for (int i = 0; at && i < 6; i++) {
            uint32_t *last = &state[(i + 2) % 3];
            state[i % 3] = (state[i % 3] - *last) ^ rotate(*last, MIX[i]);
            *last += state[(i + 1) % 3];
        }
        uint32_t words[3] = {0};
        memcpy(words, bytes + at, GEC_MIN(sizeof words, n_bytes - at));
        for (int i = 0; i < 3; i++)
            state[i] += words[i];
    }
    for (int i = 0; i < 7; i++)
        state[(i + 2) % 3] = (state[(i + 2) % 3] ^ state[(i + 1) % 3]) - rotate(state[(i + 1) % 3], FINAL[i]);
    return state[2];
}

static uint8_t *read_bytes(GecHdf5File *file, uint64_t offset, uint64_t n_bytes)
{
    if (offset > file->size_bytes || n_bytes > file->size_bytes - offset || n_bytes > file->budget_bytes)
        return NULL;
    file->budget_bytes -= n_bytes;
    uint8_t *bytes = GEC_NEW(file->arena, uint8_t, n_bytes, file->err);
    file->is_out_of_memory |= !bytes;
    return bytes && gec_range_read(file->descriptor, offset, bytes, n_bytes) ? bytes : NULL;
}

// `block` gets what lies between the signature and the checksum at the end.
static bool read_block(GecHdf5File *file, uint64_t offset, uint64_t n_bytes, const char *signature,
                       GecCursor *block)
{
    size_t signature_bytes = strlen(signature);
    const uint8_t *bytes =
        n_bytes >= signature_bytes + CHECKSUM_BYTES ? read_bytes(file, offset, n_bytes) : NULL;
    if (!bytes || memcmp(bytes, signature, signature_bytes) != 0)
        return false;
    GecCursor rest = {bytes + signature_bytes, .n_left = n_bytes - signature_bytes};
    *block = gec_cursor_take(&rest, rest.n_left - CHECKSUM_BYTES);
    return gec_checksums_agree(gec_cursor_number(&rest, CHECKSUM_BYTES),
                               checksum(bytes, n_bytes - CHECKSUM_BYTES));
}

bool gec_hdf5_root(GecHdf5File *file, uint64_t *header_offset)
{
    GecCursor block; // of version 2, with addresses and lengths of 8 bytes
    if (!read_block(file, 0, 48, "\x89HDF\r\n\x1A\n\x02\x08\x08", &block))
        return false;
    gec_cursor_take(&block, 1 + 8 + 8);
    uint64_t stated_bytes = gec_cursor_number(&block, 8);
    *header_offset = gec_cursor_number(&block, 8);
    return stated_bytes <= file->size_bytes;
}

// A folder of more than eight entries keeps its links in a "fractal heap": a table whose rows hold ever
// larger blocks, and then further tables.
typedef struct {
    GecHdf5File *file;
    GecHdf5Visitor *visit;
    void *context;
    uint64_t n_links_left, width, first_bytes, largest_bytes;
    size_t prefix_bytes; // of a block or table
} Heap;

static bool visit_heap_block(Heap *heap, uint64_t offset, uint64_t n_bytes)
{
    uint8_t *bytes =
        n_bytes > heap->prefix_bytes + CHECKSUM_BYTES ? read_bytes(heap->file, offset, n_bytes) : NULL;
    if (!bytes || memcmp(bytes, "FHDB", 4) != 0)
        return false;
    GecCursor links = {bytes + heap->prefix_bytes, .n_left = n_bytes - heap->prefix_bytes};
    uint32_t stored = gec_cursor_number(&links, CHECKSUM_BYTES);
    memset(bytes + heap->prefix_bytes, 0, CHECKSUM_BYTES);
    if (!gec_checksums_agree(stored, checksum(bytes, n_bytes)))
        return false;
    for (; links.n_left && *links.at; heap->n_links_left--) // free space is zeros
        if (!heap->visit(heap->context, GEC_HDF5_LINK, &links))
            return false;
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): each level has fewer rows
static bool visit_heap_table(Heap *heap, uint64_t offset, int n_rows)
{
    GecCursor table;
    if (!read_block(heap->file, offset, heap->prefix_bytes + 8 * heap->width * n_rows + CHECKSUM_BYTES,
                    "FHIB", &table))
        return false;
    gec_cursor_take(&table, heap->prefix_bytes - 4);
    for (int row = 0; row < n_rows; row++) {
        uint64_t n_bytes = heap->first_bytes << GEC_MAX(row - 1, 0);
        for (uint64_t column = 0; column < heap->width; column++) {
            uint64_t child = gec_cursor_number(&table, 8);
            if (child != NO_ADDRESS &&
                !(n_bytes <= heap->largest_bytes ? visit_heap_block(heap, child, n_bytes)
                                                 : row > 2 && visit_heap_table(heap, child, row - 2)))
                return false;
        }
    }
    return true;
}

static bool visit_heap(Heap heap, GecCursor link_info)
{
    gec_cursor_take(&link_info, 1);
    gec_cursor_take(&link_info, gec_cursor_number(&link_info, 1) & 1 ? 8 : 0);
    uint64_t offset = gec_cursor_number(&link_info, 8);
    if (offset == NO_ADDRESS)
        return true;
    GecCursor header;
    if (!read_block(heap.file, offset, 146, "FRHP", &header))
        return false;
    gec_cursor_take(&header, 66);
    heap.n_links_left = gec_cursor_number(&header, 8);
    gec_cursor_take(&header, 32);
    heap.width = gec_cursor_number(&header, 2);
    heap.first_bytes = gec_cursor_number(&header, 8);
    heap.largest_bytes = gec_cursor_number(&header, 8);
    heap.prefix_bytes = 13 + (gec_cursor_number(&header, 2) + 7) / 8;
    gec_cursor_take(&header, 2);
    uint64_t root = gec_cursor_number(&header, 8), n_rows = gec_cursor_number(&header, 2);
    return heap.width == 4 && n_rows <= 32 &&
           (n_rows ? visit_heap_table(&heap, root, (int)n_rows)
                   : visit_heap_block(&heap, root, heap.first_bytes)) &&
           heap.n_links_left == 0;
}

static bool read_first_chunk(GecHdf5File *file, uint64_t offset, GecCursor *messages, bool *has_order)
{
    enum { LONGEST_PREFIX_BYTES = 34, HAS_ORDER = 4, HAS_LIMITS = 16, HAS_TIMES = 32 };
    GecCursor prefix = {read_bytes(file, offset, LONGEST_PREFIX_BYTES), .n_left = LONGEST_PREFIX_BYTES};
    if (!prefix.at)
        return false;
    gec_cursor_take(&prefix, 5);
    uint64_t flags = gec_cursor_number(&prefix, 1);
    gec_cursor_take(&prefix, (flags & HAS_TIMES ? 16 : 0) + (flags & HAS_LIMITS ? 4 : 0));
    uint64_t n_bytes = gec_cursor_number(&prefix, 1 << (flags & 3));
    size_t prefix_bytes = LONGEST_PREFIX_BYTES - prefix.n_left;
    *has_order = flags & HAS_ORDER;
    if (n_bytes > file->size_bytes ||
        !read_block(file, offset, prefix_bytes + n_bytes + CHECKSUM_BYTES, "OHDR\x02", messages))
        return false;
    gec_cursor_take(messages, prefix_bytes - 5);
    return true;
}

bool gec_hdf5_visit(GecHdf5File *file, uint64_t header_offset, GecHdf5Visitor *visit, void *context)
{
    GecCursor chunks[MAX_HEADER_CHUNKS];
    bool has_order, ok = read_first_chunk(file, header_offset, chunks, &has_order);
    for (int i = 0, n_chunks = 1; ok && i < n_chunks; i++) {
        size_t prefix_bytes = has_order ? 6 : 4;
        while (ok && chunks[i].n_left >= prefix_bytes) {
            GecCursor prefix = gec_cursor_take(&chunks[i], prefix_bytes);
            int type = (int)gec_cursor_number(&prefix, 1);
            GecCursor body = gec_cursor_take(&chunks[i], gec_cursor_number(&prefix, 2));
            if (type == CONTINUATION) {
                uint64_t offset = gec_cursor_number(&body, 8), n_bytes = gec_cursor_number(&body, 8);
                ok = n_chunks < MAX_HEADER_CHUNKS &&
                     read_block(file, offset, n_bytes, "OCHK", &chunks[n_chunks++]);
            } else if (type == LINK_INFO) {
                ok = visit_heap((Heap){file, visit, .context = context}, body);
            } else {
                ok = visit(context, type, &body);
            }
            ok &= !body.has_overrun;
        }
    }
    return ok;
}
