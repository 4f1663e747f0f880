// Correctors that edit tokens directly, without a model behind them.
#pragma once

#include "api/stub_model.h"
#include "base/random.h"
#include "text/characters.h"

typedef struct Vandal {
    GecCorrector base;
    // Sets the edit's new words, and may change its tokens. It leaves them NULL to pass over the token.
    void (*edit)(struct Vandal *vandal, GecTokens tokens, GecEdit *edit);
    GecRandom random;
    const char *const *rules; // for replace_listed
    const char *seen;         // each sentence so far, a line each
} Vandal;

static inline bool vandal_propose(GecCorrector *corrector, const GecCorrectorInput *inputs, size_t count,
                                  GecArena *arena, GecCandidates **results, GecError *err)
{
    Vandal *vandal = (Vandal *)corrector;
    for (size_t i = 0; i < count; i++) {
        GecTokens tokens = inputs[i].tokens;
        GecCandidate *candidate = GEC_NEW(arena, GecCandidate, 1, err);
        *(results[i] = GEC_NEW(arena, GecCandidates, 1, err)) =
            (GecCandidates){.items = candidate, .count = 1};
        if (vandal->seen && tokens.count)
            vandal->seen =
                format("%s%s\n", vandal->seen, gec_tokens_join(tokens.items, tokens.count, arena, err));
        for (size_t t = 0; t < tokens.count;) {
            GecEdit edit = {t, t + 1, .type = "R", .confidence = 1};
            vandal->edit(vandal, tokens, &edit);
            if (edit.new_words)
                *GEC_PUSH(arena, &candidate->edits, err) = edit;
            t = GEC_MAX(t + 1, edit.end_token);
        }
    }
    return true;
}

static inline bool vandal_knows(const GecCorrector *corrector, int32_t code_point)
{
    (void)corrector, (void)code_point;
    return true;
}

// The rules are pairs of old and new tokens.
static inline void replace_listed(Vandal *vandal, GecTokens tokens, GecEdit *edit)
{
    GecError err;
    for (const char *const *rule = vandal->rules; *rule; rule += 2) {
        GecWords old;
        assert_ok(gec_words_split(*rule + (**rule == '^'), test_arena(), &old, &err));
        size_t n_same = 0, first = edit->first_token;
        while (n_same < old.count && first + n_same < tokens.count &&
               strcmp(tokens.items[first + n_same].text, old.items[n_same]) == 0)
            n_same++;
        if (n_same == old.count) {
            *edit = (GecEdit){first, first + (**rule == '^' ? 0 : n_same), rule[1], "R",
                              .confidence = 1}; // '^' inserts
            return;
        }
    }
}

static inline void edit_at_random(Vandal *vandal, GecTokens tokens, GecEdit *edit)
{
    static const char *const WORDS[] = {"",  "",   "",  "zap", "Zap", "zip zap", ",", ".", "\"",
                                        "'", "'s", "-", "(",   ")",   "!",       ":", "=", "+",
                                        "*", "_",  "&", "%",   "$",   "#",       "<", ">", "<i>",
                                        "[", "]",  "{", "}",   "\\",  "`",       "|", "~", "^"};
    if (gec_draw_below(&vandal->random, 4))
        return;
    edit->new_words = WORDS[gec_draw_below(&vandal->random, GEC_COUNT(WORDS))];
    size_t n_old = gec_draw_below(&vandal->random, 3) + !*edit->new_words;
    edit->end_token = GEC_MIN(edit->first_token + n_old, tokens.count);
}

static inline GectrainModel *vandal_model(Vandal *vandal)
{
    GecError err;
    GectrainModel *model = GEC_NEW(test_arena(), GectrainModel, 1, &err);
    vandal->base.propose = vandal_propose;
    vandal->base.knows = vandal_knows;
    *model = (GectrainModel){
        .models.corrector = &vandal->base, .balance = {1, 0}, .queue = gec_queue(&vandal->base, 64, 0)};
    return model;
}

static inline const char *vandalised(Vandal *vandal, const char *markup, const char *text)
{
    GectrainError err;
    GectrainResult *result = gectrain_correct_document(vandal_model(vandal), text, markup, NULL, &err);
    assert_ok(result);
    const char *output = format("%s", result->corrected);
    gectrain_result_free(result);
    return output;
}
