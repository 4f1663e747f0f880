#include "infer/search/decode_text.h"

#include <math.h>
#include <string.h>

#include "infer/search/faithful.h"
#include "infer/search/split_long.h"

typedef struct {
    const GecTextDecoder *decoder;
    const GecSearch *search;
    bool wants_log_probs;
    GecArena *results;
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
    GecWordLogProbs *words = GEC_NEW(job->results, GecWordLogProbs, tokens.count + 1, err);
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
    *decoded =
        (GecDecodedText){gec_words_join(words, job->results, err), words.count, .score = hypothesis->score};
    return decoded->text &&
           (!job->wants_log_probs || add_word_log_probs(job, hypothesis, tokens, decoded, err));
}

static bool keep_source(const Job *job, const GecSegment *segment, GecDecodedText *decoded, GecError *err)
{
    *decoded = (GecDecodedText){gec_words_join(segment->words, job->results, err), segment->words.count,
                                .score = NAN};
    return decoded->text &&
           (!job->wants_log_probs ||
            (decoded->log_probs = GEC_NEW(job->results, GecWordLogProbs, segment->words.count + 1, err)));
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
    if (!(texts->items = GEC_NEW(job->results, GecDecodedText, GEC_MAX(hypotheses.count, 1), err)))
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
    return texts->count || keep_source(job, segment, &texts->items[texts->count++], err);
}

// `hypotheses` has a list for each λ, or is NULL. Neighbouring values mostly agree, and then share the text.
static bool decode_at_each_lambda(const Job *job, const GecSegment *segment, const GecHypotheses *hypotheses,
                                  GecDecodedTexts *texts, GecError *err)
{
    for (int l = 0; l < job->search->n_lambdas; l++) {
        GecHypotheses now = hypotheses ? hypotheses[l] : (GecHypotheses){0};
        if (l && now.count == 1 && hypotheses[l - 1].count == 1 && !texts[l - 1].was_abandoned &&
            are_equal(now.items->pieces, hypotheses[l - 1].items->pieces)) {
            texts[l] = (GecDecodedTexts){GEC_NEW(job->results, GecDecodedText, 1, err), .count = 1};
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

// Here and below, segment p's texts are texts[p * n_lambdas].
static bool join_log_probs(const Job *job, const GecDecodedTexts *texts, GecDecodedText *joined,
                           GecError *err)
{
    GecWordLogProbs *words = GEC_NEW(job->results, GecWordLogProbs, joined->n_words + 1, err);
    joined->log_probs = words;
    for (size_t p = 0; words && p < joined->n_segments; p++) {
        const GecDecodedText *segment = texts[p * job->search->n_lambdas].items;
        for (size_t w = 0; w <= segment->n_words; w++) { // a segment's end counts towards the next word
            words[w].first += segment->log_probs[w].first;
            words[w].whole += segment->log_probs[w].whole;
        }
        words += segment->n_words;
    }
    return joined->log_probs;
}

static bool join_segments(const Job *job, const GecSegment *segments, size_t n_segments,
                          const GecDecodedTexts *texts, GecDecodedTexts *sentence, GecError *err)
{
    GecWords strings = {GEC_NEW(job->scratch, const char *, n_segments, err), n_segments};
    GecSegmentSize *sizes = GEC_NEW(job->results, GecSegmentSize, n_segments, err);
    GecDecodedText *joined = GEC_NEW(job->results, GecDecodedText, 1, err);
    if (!strings.items || !sizes || !joined)
        return false;
    *sentence = (GecDecodedTexts){joined, .count = 1};
    *joined = (GecDecodedText){
        .score = n_segments ? 0 : NAN, .segments = n_segments ? sizes : NULL, .n_segments = n_segments};
    for (size_t p = 0; p < n_segments; p++) {
        const GecDecodedTexts *segment = &texts[p * job->search->n_lambdas];
        strings.items[p] = segment->items->text;
        sizes[p] = (GecSegmentSize){segments[p].words.count, segment->items->n_words};
        joined->n_words += segment->items->n_words;
        joined->score += segment->items->score / (double)n_segments;
        sentence->was_abandoned |= segment->was_abandoned;
    }
    return (joined->text = gec_words_join(strings, job->results, err)) &&
           (!job->wants_log_probs || join_log_probs(job, texts, joined, err));
}

// Moves *hypotheses past those of the sentence's segments.
static bool decode_sentence(const Job *job, const GecSegment *segments, size_t n_segments,
                            const GecHypotheses **hypotheses, GecDecodedTexts *sentence, GecError *err)
{
    size_t n_lambdas = job->search->n_lambdas;
    GecDecodedTexts *texts =
        n_segments == 1 ? sentence : GEC_NEW(job->results, GecDecodedTexts, n_segments * n_lambdas, err);
    if (!texts)
        return false;
    for (size_t p = 0; p < n_segments; p++) {
        if (!decode_at_each_lambda(job, &segments[p], segments[p].source ? *hypotheses : NULL,
                                   &texts[p * n_lambdas], err))
            return false;
        *hypotheses += segments[p].source ? n_lambdas : 0;
    }
    for (size_t l = 0; n_segments != 1 && l < n_lambdas; l++)
        if (!join_segments(job, segments, n_segments, texts + l, &sentence[l], err))
            return false;
    return true;
}

static const GecHypotheses *search_segments(const Job *job, GecSegments segments, GecArena *arena,
                                            GecError *err)
{
    size_t n_members = job->decoder->predictor->n_members, n_sources = 0;
    GecExample *sources = GEC_NEW(arena, GecExample, segments.count * n_members, err);
    if (!sources)
        return NULL;
    for (size_t p = 0; p < segments.count; p++)
        if (segments.items[p].source)
            memcpy(&sources[n_sources++ * n_members], segments.items[p].source, n_members * sizeof *sources);
    return gec_search(job->decoder->predictor, job->search, sources, n_sources, NULL, arena, err);
}

static bool decode_all(const Job *job, const GecTokens *sentences, size_t n_sentences,
                       GecDecodedTexts *results, GecArena *arena, GecError *err)
{
    GecSegments segments = {0};
    GecSplitter splitter = {&job->decoder->codec, &job->search->decode, job->decoder->style.is_untokenized};
    size_t *starts = GEC_NEW(arena, size_t, n_sentences + 1, err); // of each sentence's segments
    if (!starts)
        return false;
    for (size_t i = 0; i < n_sentences; i++) {
        if (!gec_split_long(&segments, sentences[i], splitter, arena, err))
            return false;
        starts[i + 1] = segments.count;
    }
    const GecHypotheses *hypotheses = search_segments(job, segments, arena, err);
    bool ok = hypotheses;
    for (size_t i = 0; ok && i < n_sentences; i++) {
        ok = decode_sentence(job, segments.items + starts[i], starts[i + 1] - starts[i], &hypotheses,
                             results + i * job->search->n_lambdas, err);
    }
    return ok;
}

GecDecodedTexts *gec_decode_text(const GecTextDecoder *decoder, const GecSearch *search, bool wants_log_probs,
                                 const GecTokens *sentences, size_t n_sentences, GecArena *arena,
                                 GecError *err)
{
    Job job = {decoder, search, wants_log_probs, arena, gec_arena_new(err)};
    GecArena *work = gec_arena_new(err);
    GecDecodedTexts *results = GEC_NEW(arena, GecDecodedTexts, n_sentences * search->n_lambdas, err);
    bool ok = job.scratch && work && results && decode_all(&job, sentences, n_sentences, results, work, err);
    gec_arena_free(work);
    gec_arena_free(job.scratch);
    return ok ? results : NULL;
}
