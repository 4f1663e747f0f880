#include "text/diff.h"

#include <string.h>

// Past this, as for two unrelated texts of 2,000 words, all that lies between the common ends is one
// difference.
enum { MAX_TABLE_CELLS = 1 << 22 };

static bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

// Cell [i][j] counts the words that a[i…] and b[j…] share.
static uint16_t *count_shared(GecWords a, GecWords b, GecArena *arena, GecError *err)
{
    size_t width = b.count + 1;
    uint16_t *shared = GEC_NEW(arena, uint16_t, (a.count + 1) * width, err);
    for (size_t i = a.count; shared && i-- > 0;) {
        uint16_t *row = shared + i * width, *below = row + width;
        for (size_t j = b.count; j-- > 0;)
            row[j] = same(a.items[i], b.items[j]) ? below[j + 1] + 1 : GEC_MAX(below[j], row[j + 1]);
    }
    return shared;
}

// Ends the open difference at a common pair of words, and opens the next one after them.
static bool close_at(GecDifference *open, size_t end, size_t target_end, GecArena *arena,
                     GecDifferences *differences, GecError *err)
{
    if (open->start < end || open->target_start < target_end) {
        GecDifference *slot = GEC_PUSH(arena, differences, err);
        if (!slot)
            return false;
        *slot = (GecDifference){open->start, end, open->target_start, target_end};
    }
    *open = (GecDifference){.start = end + 1, .target_start = target_end + 1};
    return true;
}

bool gec_words_differences(GecWords source, GecWords target, GecArena *arena, GecDifferences *differences,
                           GecError *err)
{
    *differences = (GecDifferences){0};
    size_t skipped = 0;
    while (skipped < GEC_MIN(source.count, target.count) &&
           same(source.items[skipped], target.items[skipped]))
        skipped++;
    GecWords a = {source.items + skipped, source.count - skipped};
    GecWords b = {target.items + skipped, target.count - skipped};
    for (; a.count && b.count && same(a.items[a.count - 1], b.items[b.count - 1]); b.count--)
        a.count--;

    GecDifference open = {.start = skipped, .target_start = skipped};
    if (a.count * b.count <= MAX_TABLE_CELLS) {
        const uint16_t *shared = count_shared(a, b, arena, err);
        if (!shared)
            return false;
        for (size_t i = 0, j = 0, width = b.count + 1; i < a.count && j < b.count;) {
            if (same(a.items[i], b.items[j])) {
                if (!close_at(&open, skipped + i++, skipped + j++, arena, differences, err))
                    return false;
            } else if (shared[(i + 1) * width + j] >= shared[i * width + j + 1]) {
                i++;
            } else {
                j++;
            }
        }
    }
    return close_at(&open, skipped + a.count, skipped + b.count, arena, differences, err);
}
