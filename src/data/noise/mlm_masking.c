#include "data/noise/mlm_masking.h"

#include <math.h>

GecMaskPicks gec_mask_pieces(GecIds ids, const GecVocab *bert_vocab, GecRandom *random)
{
    // Halves round to even, as in Google's Python.
    int n_wanted = GEC_MIN(GEC_MAX_MASK_PICKS, GEC_MAX(1, (int)lrint(0.15 * ids.count)));
    GecMaskPicks picks = {0};
    int sep_at = ids.count - 1;
    for (int at = 1; at < sep_at && picks.count < n_wanted; at++) {
        // Selection sampling: every set of positions is equally likely.
        if ((int)gec_draw_below(random, sep_at - at) >= n_wanted - picks.count)
            continue;
        picks.positions[picks.count] = at;
        picks.originals[picks.count++] = ids.items[at];
        double fate = gec_draw_uniform(random);
        if (fate < 0.8)
            ids.items[at] = gec_vocab_specials(bert_vocab).mask;
        else if (fate < 0.9)
            ids.items[at] = (int32_t)gec_draw_below(random, gec_vocab_size(bert_vocab));
    }
    return picks;
}
