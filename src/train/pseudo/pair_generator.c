#include "train/pseudo/pair_generator.h"

#include "base/random.h"
#include "text/tokens.h"

static const char *tokenize(const GecPairGenerator *generator, const char *line, GecArena *scratch,
                            GecArena *arena, GecError *err)
{
    GecTokens tokens = {0};
    bool ok = generator->is_tokenized ? gec_tokens_at_spaces(line, scratch, &tokens, err)
                                      : gec_tokenize(generator->style, line, scratch, &tokens, err);
    return ok ? gec_tokens_join(tokens.items, tokens.count, arena, err) : NULL;
}

static GecTextStyle choose_style(GecPairs real, GecWords sample)
{
    return real.count ? gec_style_of_sources(&real.items->source, real.count, sizeof *real.items)
                      : gec_text_style_for_raw(
                            gec_style_of_sources(sample.items, sample.count, sizeof *sample.items));
}

bool gec_pair_generator_learn(GecPairGenerator *generator, const GecNoiseSettings *settings, GecPairs real,
                              GecWords sample, GecArena *arena, GecError *err)
{
    GecArena *texts = gec_arena_new(err), *scratch = gec_arena_new(err);
    GecWords tokenized = {texts && scratch ? GEC_NEW(texts, const char *, sample.count, err) : NULL,
                          sample.count};
    generator->style = choose_style(real, sample);
    bool ok = tokenized.items;
    for (size_t i = 0; ok && i < sample.count; i++, gec_arena_reset(scratch))
        ok = (tokenized.items[i] = tokenize(generator, sample.items[i], scratch, texts, err));
    ok = ok && (generator->noiser = gec_noiser_new(settings, real, tokenized, arena, err));
    gec_arena_free(texts);
    gec_arena_free(scratch);
    return ok;
}

static uint64_t key_of(const GecPairGenerator *generator, GecCleanLines clean, size_t index)
{
    return gec_random_key(gec_random_key(generator->seed, clean.epoch), clean.first + index);
}

static bool back_translate(const GecPairGenerator *generator, GecReverse *reverse, GecCleanLines clean,
                           GecPair *pairs, GecArena *arena, GecError *err)
{
    size_t count = clean.lines.count, *indices = GEC_NEW(arena, size_t, count, err);
    uint64_t *keys = GEC_NEW(arena, uint64_t, count, err);
    GecWords picked = {GEC_NEW(arena, const char *, count, err), 0};
    if (!indices || !keys || !picked.items)
        return false;
    for (size_t i = 0; i < count; i++)
        if (gec_noiser_pick(generator->noiser, key_of(generator, clean, i)) == GEC_NOISE_BACK_TRANSLATION) {
            indices[picked.count] = i;
            keys[picked.count] = ~key_of(generator, clean, i); // apart from the noiser's draws
            picked.items[picked.count++] = pairs[i].target;
        }
    if (!gec_reverse_translate(reverse, picked, keys, arena, err))
        return false;
    for (size_t i = 0; i < picked.count; i++)
        pairs[indices[i]].source = picked.items[i];
    return true;
}

GecPair *gec_generate_pairs(const GecPairGenerator *generator, GecReverse *reverse, GecCleanLines clean,
                            GecArena *arena, GecError *err)
{
    GecPair *pairs = GEC_NEW(arena, GecPair, clean.lines.count, err);
    bool ok = pairs;
    for (size_t i = 0; ok && i < clean.lines.count; i++)
        ok = (pairs[i].source = pairs[i].target =
                  tokenize(generator, clean.lines.items[i], arena, arena, err));
    ok = ok && (!reverse || back_translate(generator, reverse, clean, pairs, arena, err));
    for (size_t i = 0; ok && i < clean.lines.count; i++)
        ok = (pairs[i].source = gec_noiser_apply(generator->noiser, key_of(generator, clean, i),
                                                 pairs[i].source, arena, err));
    return ok ? pairs : NULL;
}
