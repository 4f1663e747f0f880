#include "infer/search/rewriting.h"

#include <math.h>
#include <string.h>

// Correctors learn from sentences, and lose their place in longer text. A sentence that loses one even so is
// tried again in short segments.
enum { MAX_SEGMENT_PIECES = 200, MAX_RETRIED_PIECES = 50 };

bool gec_keep_segment(const GecRewriting *job, const GecSegment *segment, GecDecodedText *decoded,
                      GecError *err)
{
    *decoded = (GecDecodedText){gec_words_join(segment->words, job->results, err), segment->words.count,
                                .score = NAN};
    return decoded->text &&
           (!job->wants_log_probs ||
            (decoded->log_probs = GEC_NEW(job->results, GecWordLogProbs, segment->words.count + 1, err)));
}

// Here and below, segment p's texts are texts[p * n_lambdas].
static bool join_log_probs(const GecRewriting *job, const GecDecodedTexts *texts, GecDecodedText *joined,
                           GecError *err)
{
    GecWordLogProbs *words = GEC_NEW(job->results, GecWordLogProbs, joined->n_words + 1, err);
    joined->log_probs = words;
    for (size_t p = 0; words && p < joined->n_segments; p++) {
        const GecDecodedText *segment = texts[p * job->n_lambdas].items;
        for (size_t w = 0; w <= segment->n_words; w++) { // a segment's end counts towards the next word
            words[w].first += segment->log_probs[w].first;
            words[w].whole += segment->log_probs[w].whole;
        }
        words += segment->n_words;
    }
    return joined->log_probs;
}

static bool join_segments(const GecRewriting *job, const GecSegment *segments, size_t n_segments,
                          const GecDecodedTexts *texts, GecDecodedTexts *sentence, GecError *err)
{
    GecWords strings = {GEC_NEW(job->results, const char *, n_segments, err), n_segments};
    GecSegmentSize *sizes = GEC_NEW(job->results, GecSegmentSize, n_segments, err);
    GecDecodedText *joined = GEC_NEW(job->results, GecDecodedText, 1, err);
    if (!strings.items || !sizes || !joined)
        return false;
    *sentence = (GecDecodedTexts){joined, .count = 1};
    *joined = (GecDecodedText){
        .score = n_segments ? 0 : NAN, .segments = n_segments ? sizes : NULL, .n_segments = n_segments};
    for (size_t p = 0; p < n_segments; p++) {
        const GecDecodedTexts *segment = &texts[p * job->n_lambdas];
        strings.items[p] = segment->items->text;
        sizes[p] = (GecSegmentSize){segments[p].words.count, segment->items->n_words};
        joined->n_words += segment->items->n_words;
        joined->score += segment->items->score / (double)n_segments;
        sentence->was_abandoned |= segment->was_abandoned;
    }
    return (joined->text = gec_words_join(strings, job->results, err)) &&
           (!job->wants_log_probs || join_log_probs(job, texts, joined, err));
}

// `earlier` has the sentence's texts so far, for each λ.
static bool add_segments(const GecRewriting *job, GecTokens sentence, const GecDecodedTexts *earlier,
                         GecArena *work, GecSegments *segments, GecError *err)
{
    if (!earlier->count)
        return gec_split_long(segments, sentence, job->splitter, MAX_SEGMENT_PIECES, work, err);
    bool was_abandoned = false;
    for (int l = 0; l < job->n_lambdas; l++)
        was_abandoned |= earlier[l].was_abandoned;
    size_t first = segments->count;
    if (was_abandoned && !gec_split_long(segments, sentence, job->splitter, MAX_RETRIED_PIECES, work, err))
        return false;
    if (segments->count == first + 1) // it would fail as before
        segments->count = first;
    return true;
}

// Fills the results that are empty, and replaces the abandoned ones of sentences that can be cut shorter.
static bool rewrite_pending(const GecRewriting *job, const GecTokens *sentences, size_t n_sentences,
                            GecArena *work, GecDecodedTexts *results, GecError *err)
{
    GecSegments segments = {0};
    size_t n_lambdas = job->n_lambdas,
           *starts = GEC_NEW(work, size_t, n_sentences + 1, err); // of each sentence's segments
    if (!starts)
        return false;
    for (size_t i = 0; i < n_sentences; i++) {
        if (!add_segments(job, sentences[i], results + i * n_lambdas, work, &segments, err))
            return false;
        starts[i + 1] = segments.count;
        for (size_t p = starts[i]; p < segments.count; p++)
            segments.items[p].sentence = i;
    }
    GecDecodedTexts *texts = GEC_NEW(work, GecDecodedTexts, segments.count * n_lambdas, err);
    bool ok = texts && (!segments.count || job->rewrite(job, segments, work, texts, err));
    for (size_t i = 0; ok && i < n_sentences; i++)
        for (size_t l = 0, n_own = starts[i + 1] - starts[i]; ok && l < n_lambdas; l++, results++) {
            if (results->count && !(results->was_abandoned && n_own))
                continue;
            if (n_own == 1)
                *results = texts[starts[i] * n_lambdas + l];
            else
                ok = join_segments(job, segments.items + starts[i], n_own, texts + starts[i] * n_lambdas + l,
                                   results, err);
        }
    return ok;
}

GecDecodedTexts *gec_rewrite_sentences(const GecRewriting *job, const GecTokens *sentences,
                                       size_t n_sentences, GecError *err)
{
    GecArena *work = gec_arena_new(err);
    GecDecodedTexts *results = GEC_NEW(job->results, GecDecodedTexts, n_sentences * job->n_lambdas, err);
    bool ok = work && results;
    for (int attempt = 0; ok && attempt < 2; attempt++)
        ok = rewrite_pending(job, sentences, n_sentences, work, results, err);
    gec_arena_free(work);
    return ok ? results : NULL;
}
