#include "infer/shortcut_choice.h"

enum { WIDENING = 4 };

// In the arithmetic of `exact`. If that is also the arithmetic of `fastest`, its own margin has lost already.
static bool choose_pruning(const GecShortcutJudge *judge, GecDecodeSettings exact, GecDecodeSettings fastest,
                           GecDecodeSettings *chosen, GecError *err)
{
    *chosen = exact;
    bool loses = true;
    for (int is_wide = fastest.int8 == exact.int8; loses && fastest.margin > 0 && is_wide < 2; is_wide++) {
        GecDecodeSettings trial = exact;
        trial.margin = is_wide ? WIDENING * fastest.margin : fastest.margin;
        trial.shortlist = is_wide ? 0 : fastest.shortlist;
        if (!judge->try_on_sample(judge->context, trial, &loses, err))
            return false;
        if (!loses)
            *chosen = trial;
    }
    return true;
}

bool gec_choose_shortcuts(const GecShortcutJudge *judge, GecDecodeSettings exact, GecDecodeSettings fastest,
                          GecDecodeSettings *chosen, GecError *err)
{
    bool loses = false;
    *chosen = fastest;
    if (!judge->try_on_sample(judge->context, fastest, &loses, err))
        return false;
    if (!loses)
        return true;
    if (!choose_pruning(judge, exact, fastest, chosen, err))
        return false;
    if (fastest.int8 == exact.int8)
        return true;
    // int8 turns so many ties that it can seem to lose a point on the sample, and it saves two thirds of the
    // time.
    chosen->int8 = true;
    bool ok = judge->retry_int8(judge->context, *chosen, &loses, err);
    chosen->int8 = !loses;
    return ok;
}
