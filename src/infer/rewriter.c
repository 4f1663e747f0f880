#include "infer/rewriter.h"

#include <math.h>
#include <string.h>

#include "text/characters.h"
#include "text/chinese_words.h"

enum { MAX_COMPARED_BYTES = 64 }; // of a word, since aligning compares each character with each

// The probability of the new words and of the start of the next. While the hypothesis still matches the
// source, as after dropping one word of "is is", it goes on to the first word that differs. All of that word
// counts if it starts as the source's does. `old` and `new` run from the edit to the end; `log_probs` are the
// latter's.
static double confidence(GecWords old, GecWords new, const GecWordLogProbs *log_probs, size_t n_new)
{
    size_t n_same = 0, n_both = GEC_MIN(old.count, new.count);
    while (n_same < n_both && strcmp(old.items[n_same], new.items[n_same]) == 0)
        n_same++;
    bool starts_alike =
        n_same < n_both && gec_first_character(old.items[n_same]) == gec_first_character(new.items[n_same]);
    size_t n_whole = GEC_MAX(n_new, n_same + starts_alike);
    double log_prob = n_whole > n_new && starts_alike ? 0 : log_probs[n_whole].first;
    for (size_t w = 0; w < n_whole; w++)
        log_prob += log_probs[w].whole;
    return exp(log_prob);
}

static bool abridge(GecWords words, GecArena *arena, GecWords *abridged, GecError *err)
{
    *abridged = (GecWords){GEC_NEW(arena, const char *, words.count, err), words.count};
    for (size_t i = 0; abridged->items && i < words.count; i++)
        if (!(abridged->items[i] = gec_word_start(words.items[i], MAX_COMPARED_BYTES, arena, err)))
            return false;
    return abridged->items;
}

// Segment by segment, since aligning takes time in the square of the length.
static bool find_edits(GecEdits *edits, const GecToken *tokens, size_t count, const GecDecodedText *decoded,
                       const GecAnnotator *annotator, GecArena *arena, GecError *err)
{
    GecWords source, corrected, old, new;
    if (!gec_tokens_words(tokens, count, arena, &source, err) ||
        !gec_words_split(decoded->text, arena, &corrected, err) || !abridge(source, arena, &old, err) ||
        !abridge(corrected, arena, &new, err))
        return false;
    GecSegmentSize whole = {count, corrected.count}, done = {0};
    for (size_t p = 0; p < GEC_MAX(decoded->n_segments, 1); p++) {
        GecSegmentSize segment = decoded->segments ? decoded->segments[p] : whole;
        GecTypedEdits found = {0};
        if (!gec_annotate(annotator, gec_words_between(old, done.n_source, done.n_source + segment.n_source),
                          gec_words_between(new, done.n_corrected, done.n_corrected + segment.n_corrected),
                          arena, &found, err))
            return false;
        for (const GecTypedEdit *local = found.items; local < found.items + found.count; local++) {
            size_t start = done.n_corrected + local->corrected_start,
                   end = done.n_corrected + local->corrected_end;
            GecEdit *edit = GEC_PUSH(arena, edits, err);
            const char *text = gec_words_join(gec_words_between(corrected, start, end), arena, err);
            if (!edit || !text)
                return false;
            *edit = (GecEdit){done.n_source + local->start, done.n_source + local->end, text, local->type,
                              .confidence = NAN};
            if (decoded->log_probs)
                edit->confidence = confidence(
                    gec_words_between(old, done.n_source + local->start, done.n_source + segment.n_source),
                    gec_words_between(new, start, done.n_corrected + segment.n_corrected),
                    decoded->log_probs + start, end - start);
        }
        done = (GecSegmentSize){done.n_source + segment.n_source, done.n_corrected + segment.n_corrected};
    }
    return true;
}

// Turns a hypothesis in characters into one in words, cut as those of `line` are.
static bool regroup_as_words(GecDecodedText *decoded, const char *line, GecArena *arena, GecError *err)
{
    GecWords old, new;
    const char *text = gec_segment_like(line, decoded->text, arena, err);
    if (!text || !gec_words_split(text, arena, &new, err))
        return false;
    if (decoded->log_probs) {
        GecWordLogProbs *words = GEC_NEW(arena, GecWordLogProbs, new.count + 1, err);
        if (!words || !gec_words_split(decoded->text, arena, &old, err))
            return false;
        for (size_t i = 0, w = 0, n_bytes = 0; i < old.count; i++) {
            words[w].first += n_bytes ? 0 : decoded->log_probs[i].first;
            words[w].whole += decoded->log_probs[i].whole;
            for (n_bytes += strlen(old.items[i]); w < new.count &&n_bytes >= strlen(new.items[w]); w++)
                n_bytes -= strlen(new.items[w]);
        }
        words[new.count] = decoded->log_probs[old.count];
        decoded->log_probs = words;
    }
    *decoded = (GecDecodedText){text, new.count, decoded->score, .log_probs = decoded->log_probs};
    return true;
}

// A sentence as the caller cut it, and as the model reads it.
typedef struct {
    GecTokens given, read;
    const char *chinese_words; // the given tokens, if the model reads them as characters; otherwise NULL
} Source;

static bool read_source(GecTextStyle style, GecCorrectorInput input, GecArena *arena, Source *source,
                        GecError *err)
{
    *source = (Source){input.tokens, input.tokens, NULL};
    if (!style.by_character || !input.is_tokenized || input.tokens.count < 2)
        return true;
    return (source->chinese_words = gec_tokens_join(input.tokens.items, input.tokens.count, arena, err)) &&
           gec_tokenize(style, source->chinese_words, arena, &source->read, err);
}

static bool find_cuts(Source source, const GecDecodedText *decoded, GecArena *arena,
                      GecCandidates *candidates, GecError *err)
{
    size_t *cuts = GEC_NEW(arena, size_t, decoded->n_segments, err), n_read = 0, n_words = 0, n_bytes = 0;
    for (size_t s = 1; cuts && s < decoded->n_segments; s++) {
        n_read += decoded->segments[s - 1].n_source;
        for (; source.chinese_words && n_bytes < source.read.items[n_read].start; n_bytes++)
            n_words += source.chinese_words[n_bytes] == ' ';
        cuts[candidates->n_cuts++] = source.chinese_words ? GEC_MAX(n_words, 1) : n_read;
    }
    return (candidates->cuts = cuts);
}

static bool make_candidates(const GecAnnotator *annotator, Source source, GecDecodedTexts texts,
                            GecArena *arena, GecCandidates *candidates, GecError *err)
{
    *candidates = (GecCandidates){GEC_NEW(arena, GecCandidate, texts.count, err), texts.count,
                                  .was_abandoned = texts.was_abandoned};
    bool ok = candidates->items && find_cuts(source, texts.items, arena, candidates, err);
    for (int i = 0; ok && i < texts.count; i++) {
        GecDecodedText decoded = texts.items[i];
        candidates->items[i].score = decoded.score;
        ok = (!source.chinese_words || regroup_as_words(&decoded, source.chinese_words, arena, err)) &&
             find_edits(&candidates->items[i].edits, source.given.items, source.given.count, &decoded,
                        annotator, arena, err);
    }
    return ok;
}

static bool are_alike(GecDecodedTexts now, GecDecodedTexts last)
{
    const GecDecodedText *a = now.items, *b = last.items;
    if (now.count > 1 || last.count > 1 || now.was_abandoned != last.was_abandoned ||
        strcmp(a->text, b->text) != 0)
        return false;
    for (size_t w = 0; a->log_probs && w <= a->n_words; w++)
        if (a->log_probs[w].first != b->log_probs[w].first || a->log_probs[w].whole != b->log_probs[w].whole)
            return false;
    return true;
}

// Their λ values and floors may differ.
static bool can_share_batch(const GecCorrectorSettings *a, const GecCorrectorSettings *b)
{
    return a->lambdas.count == b->lambdas.count && a->n_best == b->n_best && a->beam == b->beam &&
           a->batch == b->batch && gec_needs_confidence(a) == gec_needs_confidence(b);
}

static bool propose_together(const GecRewriter *rewriter, const GecCorrectorInput *inputs, size_t count,
                             GecArena *arena, GecCandidates **results, GecError *err)
{
    const GecCorrectorSettings *settings = inputs->settings;
    int n_lambdas = settings->lambdas.count;
    Source *sources = GEC_NEW(arena, Source, count, err);
    GecTokens *lines = GEC_NEW(arena, GecTokens, count, err);
    const double **lambdas = GEC_NEW(arena, const double *, count, err);
    bool ok = sources && lines && lambdas;
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_source(rewriter->base.style, inputs[i], arena, &sources[i], err) &&
             (results[i] = GEC_NEW(arena, GecCandidates, n_lambdas, err));
        lines[i] = sources[i].read;
        lambdas[i] = inputs[i].settings->lambdas.items;
    }
    const GecDecodedTexts *texts =
        ok ? rewriter->rewrite(rewriter, settings, lambdas, lines, count, arena, err) : NULL;
    for (size_t i = 0; texts && i < count; i++)
        for (int l = 0; l < n_lambdas; l++, texts++)
            if (l && are_alike(texts[0], texts[-1]))
                results[i][l] = results[i][l - 1];
            else if (!make_candidates(rewriter->annotator, sources[i], *texts, arena, &results[i][l], err))
                return false;
    return texts;
}

bool gec_propose_rewrites(GecCorrector *corrector, const GecCorrectorInput *inputs, size_t n_inputs,
                          GecArena *arena, GecCandidates **results, GecError *err)
{
    for (size_t first = 0, end = 0; first < n_inputs; first = end) {
        while (end < n_inputs && can_share_batch(inputs[end].settings, inputs[first].settings))
            end++;
        if (!propose_together((GecRewriter *)corrector, inputs + first, end - first, arena, results + first,
                              err))
            return false;
    }
    return true;
}
