#include "infer/search/search.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "infer/search/rerank.h"
#include "infer/search/scheduler.h"

int gec_length_cap(const GecDecodeSettings *decode, int n_source_pieces)
{
    double cap = decode->max_length_a * n_source_pieces + decode->max_length_b;
    return (int)GEC_MAX(1, GEC_MIN(cap, GEC_MAX_PIECES - 1));
}

static bool prepare_sentence(GecSearchSentence *sentence, const GecPredictor *predictor,
                             const GecDecodeSettings *decode, const int *forced_length, GecArena *arena,
                             GecError *err)
{
    const GecExample *example = sentence->examples;
    GecIds source = sentence->source = example->unprefixed.count ? example->unprefixed : example->source;
    sentence->min_length = 1 + (source.items[0] == GEC_ID_START);
    sentence->max_length = GEC_MAX(gec_length_cap(decode, source.count - 1), sentence->min_length);
    if (forced_length) {
        assert(*forced_length >= sentence->min_length && *forced_length <= GEC_MAX_PIECES);
        sentence->min_length = sentence->max_length = *forced_length - 1;
    }
    if (!predictor->is_right_to_left)
        return true;
    if (!(sentence->source.items = GEC_NEW(arena, int32_t, source.count, err)))
        return false;
    memcpy(sentence->source.items, source.items, source.count * sizeof *source.items);
    gec_reverse_pieces(sentence->source);
    return true;
}

GecHypotheses *gec_search(GecPredictor *predictor, const GecSearch *search, const GecExample *sources,
                          size_t n_sources, const int *forced_lengths, GecArena *arena, GecError *err)
{
    if (search->decode.beam < 1 || search->decode.beam > GEC_MAX_BEAM) {
        gec_error_set(err, "the beam must be from 1 to %d, not %d", GEC_MAX_BEAM, search->decode.beam);
        return NULL;
    }
    GecHypotheses *results = GEC_NEW(arena, GecHypotheses, n_sources * search->n_lambdas, err);
    GecArena *scratch = results ? gec_arena_new(err) : NULL;
    GecSearchSentence *sentences = scratch ? GEC_NEW(scratch, GecSearchSentence, n_sources, err) : NULL;
    bool ok = sentences;
    for (size_t i = 0; ok && i < n_sources; i++) {
        sentences[i] =
            (GecSearchSentence){.examples = sources + i * predictor->n_members,
                                .lambdas = search->own_lambdas ? search->own_lambdas[i] : search->lambdas,
                                .noise_key = search->noise > 0 ? search->noise_keys[i] : 0,
                                .results = results + i * search->n_lambdas};
        ok = prepare_sentence(&sentences[i], predictor, &search->decode,
                              forced_lengths ? &forced_lengths[i] : NULL, scratch, err);
    }
    GecSearch first = *search;
    first.n_best = predictor->reranker ? search->decode.beam : GEC_MAX(search->n_best, 1);
    if (first.n_best > 1 || search->noise > 0) // which are after the hypotheses that pruning drops
        first.decode.margin = 0;
    ok = ok && gec_schedule_search(predictor, &first, sentences, n_sources, arena, err) &&
         (!predictor->reranker || gec_rerank(predictor->reranker, search, sources, n_sources, results, err));
    gec_arena_free(scratch);
    return ok ? results : NULL;
}
