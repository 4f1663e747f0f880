#include "infer/search/align.h"

#include <stdbool.h>

// The source counts as starting with GEC_ID_END, as hypotheses do.
static bool precedes(const int32_t *gram, int n, GecIds source, int position)
{
    for (int i = 0; i < n; i++) {
        int at = position - n + i;
        if (gram[i] != (at < 0 ? GEC_ID_END : source.items[at]))
            return false;
    }
    return true;
}

int32_t gec_align(GecIds source, GecIds hypothesis, int max_gram)
{
    for (int n = 1; n <= max_gram && n <= hypothesis.count; n++) {
        const int32_t *gram = hypothesis.items + hypothesis.count - n;
        int n_matches = 0;
        int32_t follower = GEC_UNALIGNED;
        for (int position = n - 1; position < source.count && n_matches < 2; position++) {
            if (precedes(gram, n, source, position)) {
                n_matches++;
                follower = source.items[position];
            }
        }
        if (n_matches < 2)
            return follower;
    }
    return GEC_UNALIGNED;
}
