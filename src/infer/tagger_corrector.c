#include "infer/tagger_corrector.h"

#include "tagger/passes.h"

typedef struct {
    GecRewriting rewriting;
    GecTagging tagging;
} Job;

// Its score is the sum of the tags' log-probabilities.
static bool describe(const GecRewriting *job, const GecTagged *tagged, GecWords source,
                     GecDecodedTexts *texts, GecError *err)
{
    size_t n_words = tagged->words.count;
    GecDecodedText *decoded = GEC_NEW(job->results, GecDecodedText, 1, err);
    GecWordLogProbs *log_probs = decoded ? GEC_NEW(job->results, GecWordLogProbs, n_words + 1, err) : NULL;
    if (!log_probs)
        return false;
    *texts = (GecDecodedTexts){decoded, .count = 1};
    *decoded = (GecDecodedText){gec_tagged_text(*tagged, source, job->results, err), n_words,
                                .log_probs = job->wants_log_probs ? log_probs : NULL};
    for (size_t w = 0; tagged->traces && w <= n_words; w++) {
        GecTagTrace trace = tagged->traces[w];
        log_probs[w] = (GecWordLogProbs){trace.deleted_before, trace.deleted_before + trace.made};
        decoded->score += log_probs[w].whole;
    }
    return decoded->text;
}

static bool tag_segments(const GecRewriting *rewriting, GecSegments segments, GecArena *work,
                         GecDecodedTexts *texts, GecError *err)
{
    GecTagging tagging = ((const Job *)rewriting)->tagging;
    GecWords *sentences = GEC_NEW(work, GecWords, segments.count, err);
    const double **lambdas = GEC_NEW(work, const double *, segments.count, err);
    if (!sentences || !lambdas)
        return false;
    for (size_t p = 0; p < segments.count; p++) {
        sentences[p] = segments.items[p].words;
        lambdas[p] = tagging.lambdas[segments.items[p].sentence];
    }
    tagging.lambdas = lambdas;
    const GecTagged **tagged = gec_tag_in_passes(&tagging, sentences, segments.count, work, err);
    for (size_t i = 0; tagged && i < segments.count * rewriting->n_lambdas; i++)
        if (i && tagged[i] == tagged[i - 1])
            texts[i] = texts[i - 1];
        else if (!describe(rewriting, tagged[i], sentences[i / rewriting->n_lambdas], &texts[i], err))
            return false;
    return tagged;
}

// Only to measure a sentence.
static bool encode(const GecTextCodec *codec, const char *text, GecArena *arena, GecExample *source,
                   GecError *err)
{
    return gec_vocab_encode(codec->state, text, arena, &source->source, err);
}

static GecDecodedTexts *rewrite(const GecRewriter *rewriter, const GecCorrectorSettings *settings,
                                const double *const *lambdas, const GecTokens *sentences, size_t n_sentences,
                                GecArena *arena, GecError *err)
{
    const GecTaggerCorrector *corrector = (const GecTaggerCorrector *)rewriter;
    GecTextCodec codec = {corrector->tagger->vocab, 1, .encode = encode};
    Job job = {
        {{.codec = &codec}, settings->lambdas.count, gec_needs_confidence(settings), arena, tag_segments},
        {corrector->tagger, corrector->tape, lambdas, settings->lambdas.count}};
    return gec_rewrite_sentences(&job.rewriting, sentences, n_sentences, err);
}

static bool knows(const GecCorrector *corrector, int32_t code_point)
{
    return gec_vocab_knows(((const GecTaggerCorrector *)corrector)->tagger->vocab, code_point);
}

GecTaggerCorrector gec_tagger_corrector(const GecTagger *tagger, GecTape *tape, GecTextStyle style,
                                        const GecAnnotator *annotator)
{
    return (GecTaggerCorrector){
        {{gec_propose_rewrites, knows, .style = style}, rewrite, annotator}, tagger, tape};
}
