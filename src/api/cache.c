#include "api/cache.h"

#include <string.h>

static bool own_edits(GecEdits *edits, GecArena *arena, GecError *err)
{
    *edits = (GecEdits){GEC_COPY(arena, edits->items, edits->count, err), edits->count, edits->count};
    for (GecEdit *edit = edits->items; edit && edit < edits->items + edits->count; edit++)
        if (!(edit->new_words = gec_arena_strndup(arena, edit->new_words, strlen(edit->new_words), err)) ||
            !(edit->type = gec_arena_strndup(arena, edit->type, strlen(edit->type), err)) ||
            (edit->votes && !(edit->votes = GEC_COPY(arena, edit->votes, GEC_MAX_COMBINED, err))))
            return false;
    return edits->items;
}

GecCandidates *gec_candidates_copy(const GecCandidates *candidates, size_t n_tokens, GecArena *arena,
                                   GecError *err)
{
    GecCandidates *copy = GEC_COPY(arena, candidates, 1, err);
    bool ok =
        copy && (copy->items = GEC_COPY(arena, copy->items, copy->count, err)) &&
        (copy->cuts = GEC_COPY(arena, copy->cuts, copy->n_cuts, err)) &&
        (!copy->labels || (copy->labels = GEC_COPY(arena, copy->labels, n_tokens * copy->n_labels, err)));
    for (int i = 0; ok && i < copy->count; i++)
        ok = own_edits(&copy->items[i].edits, arena, err);
    return ok ? copy : NULL;
}

void gec_cache_free(GecSentenceCache *cache)
{
    gec_arena_free(cache->young.arena);
    gec_arena_free(cache->old.arena);
    *cache = (GecSentenceCache){.max_bytes = cache->max_bytes};
}

// A model of untokenised text sees which tokens have a space between them.
const char *gec_cache_key(const GecCorrectorInput *input, GecArena *arena, GecError *err)
{
    const GecCorrectorSettings *settings = input->settings;
    char *tokens = gec_tokens_join(input->tokens.items, input->tokens.count, arena, err), *end = tokens;
    if (!tokens)
        return NULL;
    for (size_t t = 1; t < input->tokens.count; t++) {
        const GecToken *token = &input->tokens.items[t];
        end += strlen(token[-1].text);
        *end++ = token->start > token[-1].end ? ' ' : '\t';
    }
    return gec_arena_printf(arena, err, "%a %d %d %d %d %s", settings->lambdas.items[0], settings->beam,
                            settings->n_best, gec_needs_confidence(settings), input->is_tokenized, tokens);
}

static const GecCandidates *find_in(const GecCacheGeneration *generation, const char *key)
{
    const GecTallied *entry = gec_tally_find(&generation->keys, key);
    return entry ? generation->values.items[entry - generation->keys.entries.items] : NULL;
}

bool gec_cache_add(GecSentenceCache *cache, const char *key, const GecCandidates *candidates, size_t n_tokens,
                   GecError *err)
{
    GecCacheGeneration *young = &cache->young;
    if (!cache->max_bytes || find_in(young, key))
        return true;
    // An arena doubles as it grows, and there are two.
    if (!young->arena || gec_arena_bytes(young->arena) > cache->max_bytes / 4) {
        gec_arena_free(cache->old.arena);
        cache->old = *young;
        *young = (GecCacheGeneration){.arena = gec_arena_new(err)};
    }
    const GecCandidates **value = young->arena ? GEC_PUSH(young->arena, &young->values, err) : NULL;
    if (value && (*value = gec_candidates_copy(candidates, n_tokens, young->arena, err)) &&
        gec_tally_enter(&young->keys, key, young->arena, err))
        return true;
    gec_cache_free(cache);
    return false;
}

bool gec_cache_find(GecSentenceCache *cache, const char *key, size_t n_tokens, GecArena *arena,
                    GecCandidates **found, GecError *err)
{
    const GecCandidates *known = find_in(&cache->young, key);
    known = known ? known : find_in(&cache->old, key);
    *found = known ? gec_candidates_copy(known, n_tokens, arena, err) : NULL;
    return !known || (*found && gec_cache_add(cache, key, *found, n_tokens, err));
}
