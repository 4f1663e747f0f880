#include "infer/search/decode_text.h"

#include <string.h>

#include "infer/search/faithful.h"

typedef struct {
    GecRewriting rewriting;
    const GecTextDecoder *decoder;
    const GecSearch *search;
    GecArena *scratch; // lasts for one hypothesis
} Job;

static bool are_equal(GecIds a, GecIds b)
{
    return a.count == b.count && memcmp(a.items, b.items, a.count * sizeof *a.items) == 0;
}

// A piece counts towards the word in which it starts, or else the next. A piece may hold just a space, or
// some bytes of a character, so whole prefixes are decoded rather than single pieces.
static bool add_word_log_probs(const Job *job, const GecHypothesis *hypothesis, GecTokens tokens,
                               GecDecodedText *decoded, GecError *err)
{
    GecWordLogProbs *words = GEC_NEW(job->rewriting.results, GecWordLogProbs, tokens.count + 1, err);
    if (!(decoded->log_probs = words))
        return false;
    size_t word = 0;
    for (int i = 0; i <= hypothesis->pieces.count; i++) {
        const char *before = job->decoder->codec.decode(
            &job->decoder->codec, (GecIds){hypothesis->pieces.items, i}, job->scratch, err);
        if (!before)
            return false;
        size_t n_bytes = strlen(before);
        while (word < tokens.count && tokens.items[word].end <= n_bytes)
            word++;
        if (word == tokens.count || n_bytes <= tokens.items[word].start)
            words[word].first += hypothesis->log_probs[i];
        words[word].whole += hypothesis->log_probs[i];
    }
    return true;
}

// Leaves the decoded empty if the hypothesis is not faithful.
static bool decode_hypothesis(const Job *job, const GecSegment *segment, const GecHypothesis *hypothesis,
                              GecDecodedText *decoded, GecError *err)
{
    gec_arena_reset(job->scratch);
    GecTextStyle style = job->decoder->style;
    const char *text =
        job->decoder->codec.decode(&job->decoder->codec, hypothesis->pieces, job->scratch, err);
    GecTokens tokens;
    GecWords words;
    if (!text ||
        !(style.is_untokenized || style.by_character
              ? gec_tokenize(style, text, job->scratch, &tokens, err)
              : gec_tokens_at_spaces(text, job->scratch, &tokens, err)) ||
        !gec_tokens_words(tokens.items, tokens.count, job->scratch, &words, err))
        return false;
    if (!gec_is_faithful(segment->words, words))
        return true;
    *decoded = (GecDecodedText){gec_words_join(words, job->rewriting.results, err), words.count,
                                .score = hypothesis->score};
    return decoded->text &&
           (!job->rewriting.wants_log_probs || add_word_log_probs(job, hypothesis, tokens, decoded, err));
}

static bool is_listed(const GecDecodedTexts *texts, const char *text)
{
    for (int i = 0; i < texts->count; i++)
        if (strcmp(texts->items[i].text, text) == 0)
            return true;
    return false;
}

// If the best hypothesis was cut short or is not faithful, the model is lost, and the others are no better.
static bool decode_segment(const Job *job, const GecSegment *segment, GecHypotheses hypotheses,
                           GecDecodedTexts *texts, GecError *err)
{
    if (!(texts->items = GEC_NEW(job->rewriting.results, GecDecodedText, GEC_MAX(hypotheses.count, 1), err)))
        return false;
    for (int i = 0; i < hypotheses.count; i++) {
        GecDecodedText decoded = {0};
        if (!hypotheses.items[i].is_truncated &&
            !decode_hypothesis(job, segment, &hypotheses.items[i], &decoded, err))
            return false;
        if (decoded.n_words && !is_listed(texts, decoded.text))
            texts->items[texts->count++] = decoded;
        if (!texts->count)
            break;
    }
    texts->was_abandoned = !texts->count;
    return texts->count || gec_keep_segment(&job->rewriting, segment, &texts->items[texts->count++], err);
}

// `hypotheses` has a list for each λ, or is NULL. Neighbouring values mostly agree, and then share the text.
static bool decode_at_each_lambda(const Job *job, const GecSegment *segment, const GecHypotheses *hypotheses,
                                  GecDecodedTexts *texts, GecError *err)
{
    for (int l = 0; l < job->search->n_lambdas; l++) {
        GecHypotheses now = hypotheses ? hypotheses[l] : (GecHypotheses){0};
        if (l && now.count == 1 && hypotheses[l - 1].count == 1 && !texts[l - 1].was_abandoned &&
            are_equal(now.items->pieces, hypotheses[l - 1].items->pieces)) {
            texts[l] = (GecDecodedTexts){GEC_NEW(job->rewriting.results, GecDecodedText, 1, err), .count = 1};
            if (!texts[l].items)
                return false;
            *texts[l].items = *texts[l - 1].items;
            texts[l].items->score = now.items->score;
        } else if (!decode_segment(job, segment, now, &texts[l], err)) {
            return false;
        }
    }
    return true;
}

static const GecHypotheses *search_segments(const Job *job, GecSegments segments, GecArena *arena,
                                            GecError *err)
{
    size_t n_members = job->decoder->predictor->n_members, n_sources = 0;
    GecExample *sources = GEC_NEW(arena, GecExample, segments.count * n_members, err);
    const double **lambdas = GEC_NEW(arena, const double *, segments.count, err);
    if (!sources || !lambdas)
        return NULL;
    GecSearch search = *job->search;
    for (const GecSegment *segment = segments.items; segment < segments.items + segments.count; segment++) {
        if (!segment->source)
            continue;
        lambdas[n_sources] = search.own_lambdas ? search.own_lambdas[segment->sentence] : NULL;
        memcpy(&sources[n_sources++ * n_members], segment->source, n_members * sizeof *sources);
    }
    search.own_lambdas = search.own_lambdas ? lambdas : NULL;
    return gec_search(job->decoder->predictor, &search, sources, n_sources, NULL, arena, err);
}

static bool decode_segments(const GecRewriting *rewriting, GecSegments segments, GecArena *work,
                            GecDecodedTexts *texts, GecError *err)
{
    const Job *job = (const Job *)rewriting;
    const GecHypotheses *hypotheses = search_segments(job, segments, work, err);
    bool ok = hypotheses;
    for (size_t p = 0; ok && p < segments.count; p++, texts += rewriting->n_lambdas) {
        const GecSegment *segment = &segments.items[p];
        ok = decode_at_each_lambda(job, segment, segment->source ? hypotheses : NULL, texts, err);
        hypotheses += segment->source ? rewriting->n_lambdas : 0;
    }
    return ok;
}

GecDecodedTexts *gec_decode_text(const GecTextDecoder *decoder, const GecSearch *search, bool wants_log_probs,
                                 const GecTokens *sentences, size_t n_sentences, GecArena *arena,
                                 GecError *err)
{
    Job job = {{{&decoder->codec, &search->decode, decoder->style.is_untokenized},
                search->n_lambdas,
                wants_log_probs,
                arena,
                decode_segments},
               decoder,
               search,
               gec_arena_new(err)};
    GecDecodedTexts *results =
        job.scratch ? gec_rewrite_sentences(&job.rewriting, sentences, n_sentences, err) : NULL;
    gec_arena_free(job.scratch);
    return results;
}
