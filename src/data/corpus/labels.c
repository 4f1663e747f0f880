#include "data/corpus/labels.h"

#include <string.h>

#include "text/diff.h"

void gec_labels_mark_edit(const GecLabels *labels, size_t start, size_t end)
{
    if (start < labels->n_words)
        memset(labels->is_wrong + start, true, GEC_MAX(end - start, 1));
    else if (!labels->drop_final_insert)
        labels->is_wrong[labels->n_words - 1] = true;
}

bool gec_labels_mark_differences(const GecLabels *labels, GecWords source, GecWords target, GecArena *scratch,
                                 GecError *err)
{
    GecDifferences differences;
    if (!gec_words_differences(source, target, scratch, &differences, err))
        return false;
    for (size_t i = 0; i < differences.count; i++)
        gec_labels_mark_edit(labels, differences.items[i].start, differences.items[i].end);
    return true;
}
