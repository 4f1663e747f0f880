#include "data/labels.h"

#include <string.h>

// Past this, as for two unrelated texts of 2,000 words, all that lies between the common ends is one edit.
enum { MAX_TABLE_CELLS = 1 << 22 };

void gec_labels_mark_edit(const GecLabels *labels, size_t start, size_t end)
{
    if (start < labels->n_words)
        memset(labels->is_wrong + start, true, GEC_MAX(end - start, 1));
    else if (!labels->drop_final_insert)
        labels->is_wrong[labels->n_words - 1] = true;
}

static bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

// Cell [i][j] counts the words that a[i…] and b[j…] share.
static uint16_t *count_shared(GecWords a, GecWords b, GecArena *scratch, GecError *err)
{
    size_t width = b.count + 1;
    uint16_t *shared = GEC_NEW(scratch, uint16_t, (a.count + 1) * width, err);
    for (size_t i = a.count; shared && i-- > 0;) {
        uint16_t *row = shared + i * width, *below = row + width;
        for (size_t j = b.count; j-- > 0;)
            row[j] = same(a.items[i], b.items[j]) ? below[j + 1] + 1 : GEC_MAX(below[j], row[j + 1]);
    }
    return shared;
}

bool gec_labels_mark_differences(const GecLabels *labels, GecWords source, GecWords target, GecArena *scratch,
                                 GecError *err)
{
    size_t skipped = 0;
    while (skipped < GEC_MIN(source.count, target.count) &&
           same(source.items[skipped], target.items[skipped]))
        skipped++;
    GecWords a = {source.items + skipped, source.count - skipped};
    GecWords b = {target.items + skipped, target.count - skipped};
    for (; a.count && b.count && same(a.items[a.count - 1], b.items[b.count - 1]); b.count--)
        a.count--;

    size_t start_a = 0, start_b = 0; // of the edit that is still open
    if (a.count * b.count <= MAX_TABLE_CELLS) {
        const uint16_t *shared = count_shared(a, b, scratch, err);
        if (!shared)
            return false;
        for (size_t i = 0, j = 0, width = b.count + 1; i < a.count && j < b.count;) {
            if (same(a.items[i], b.items[j])) {
                if (start_a < i || start_b < j)
                    gec_labels_mark_edit(labels, skipped + start_a, skipped + i);
                start_a = ++i;
                start_b = ++j;
            } else if (shared[(i + 1) * width + j] >= shared[i * width + j + 1]) {
                i++;
            } else {
                j++;
            }
        }
    }
    if (start_a < a.count || start_b < b.count)
        gec_labels_mark_edit(labels, skipped + start_a, skipped + a.count);
    return true;
}
