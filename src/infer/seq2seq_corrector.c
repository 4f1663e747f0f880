#include "infer/seq2seq_corrector.h"

static GecDecodedTexts *rewrite(const GecRewriter *rewriter, const GecCorrectorSettings *settings,
                                const double *const *lambdas, const GecTokens *sentences, size_t n_sentences,
                                GecArena *arena, GecError *err)
{
    const GecSeq2SeqCorrector *corrector = (const GecSeq2SeqCorrector *)rewriter;
    GecSearch search = {*corrector->decode, settings->lambdas.items, settings->lambdas.count,
                        settings->n_best, .batch = settings->batch};
    for (size_t i = 0; i < n_sentences; i++)
        if (lambdas[i] != search.lambdas)
            search.own_lambdas = lambdas;
    search.decode.beam = settings->beam ? settings->beam : search.decode.beam;
    return gec_decode_text(&corrector->decoder, &search, gec_needs_confidence(settings), sentences,
                           n_sentences, arena, err);
}

static bool knows(const GecCorrector *corrector, int32_t code_point)
{
    const GecTextCodec *codec = &((const GecSeq2SeqCorrector *)corrector)->decoder.codec;
    return !codec->knows || codec->knows(codec, code_point);
}

GecSeq2SeqCorrector gec_seq2seq_corrector(GecTextDecoder decoder, const GecDecodeSettings *decode,
                                          const GecAnnotator *annotator)
{
    return (GecSeq2SeqCorrector){
        {{gec_propose_rewrites, knows, .style = decoder.style}, rewrite, annotator}, decoder, decode};
}
