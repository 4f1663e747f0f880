#include "data/corpus/references.h"

#include "base/lines.h"
#include "text/tokens.h"

static size_t take_sample(const char *const *first, size_t count, size_t stride_bytes, const char **sample)
{
    size_t n_taken = GEC_MIN(count, (size_t)GEC_STYLE_SAMPLE);
    for (size_t i = 0; i < n_taken; i++)
        sample[i] = *(const char *const *)((const char *)first + i * count / n_taken * stride_bytes);
    return n_taken;
}

GecTextStyle gec_style_of_sources(const char *const *first, size_t count, size_t stride_bytes)
{
    const char *sample[GEC_STYLE_SAMPLE];
    return gec_text_style_learn(sample, take_sample(first, count, stride_bytes, sample));
}

GecTextStyle gec_style_revised(GecTextStyle known, const char *const *first, size_t count,
                               size_t stride_bytes)
{
    const char *sample[GEC_STYLE_SAMPLE];
    return gec_text_style_revise(known, sample, take_sample(first, count, stride_bytes, sample));
}

static bool tokenize(GecTextStyle style, const char **text, GecArena *scratch, GecArena *arena, GecError *err)
{
    GecTokens tokens;
    gec_arena_reset(scratch);
    return !*text || (gec_tokenize(style, *text, scratch, &tokens, err) &&
                      (*text = gec_tokens_join(tokens.items, tokens.count, arena, err)));
}

GecTokenizeRule gec_tokenize_rule_settled(GecTokenizeRule tokenize_rule, GecReferences references)
{
    if (!references.count || tokenize_rule.is_settled)
        return tokenize_rule;
    GecTextStyle found =
        gec_style_of_sources(&references.items->source, references.count, sizeof *references.items);
    GecTextStyle style = tokenize_rule.follows_style ? tokenize_rule.style : gec_text_style_for_raw(found);
    bool is_raw =
        tokenize_rule.tokenizing == GEC_TOKENIZE_ALWAYS ||
        (tokenize_rule.tokenizing == GEC_TOKENIZE_IF_RAW && found.is_untokenized && !style.is_untokenized);
    style.by_character = found.by_character;
    bool cuts = found.by_character ? !tokenize_rule.leaves_chinese : is_raw;
    return (GecTokenizeRule){cuts ? GEC_TOKENIZE_ALWAYS : GEC_TOKENIZE_NEVER, style, .is_settled = true};
}

// A table that was pasted together from files has their byte-order marks in its cells.
static void drop_boms(GecReference *row)
{
    row->source = gec_past_bom(row->source);
    for (size_t i = 0; i < row->corrections.count; i++)
        if (row->corrections.items[i])
            row->corrections.items[i] = gec_past_bom(row->corrections.items[i]);
}

bool gec_references_tokenize(GecReferences references, GecTokenizeRule tokenize_rule, GecArena *arena,
                             bool *was_tokenized, GecError *err)
{
    for (size_t i = 0; i < references.count; i++)
        drop_boms(&references.items[i]);
    tokenize_rule = gec_tokenize_rule_settled(tokenize_rule, references);
    GecTextStyle style = tokenize_rule.style;
    if (!(*was_tokenized = references.count && tokenize_rule.tokenizing == GEC_TOKENIZE_ALWAYS))
        return true;
    GecArena *scratch = gec_arena_new(err);
    bool ok = scratch;
    for (GecReference *row = references.items; ok && row < references.items + references.count; row++) {
        ok = tokenize(style, &row->source, scratch, arena, err);
        for (size_t i = 0; ok && i < row->corrections.count; i++)
            ok = tokenize(style, &row->corrections.items[i], scratch, arena, err);
    }
    gec_arena_free(scratch);
    return ok;
}
