#include "infer/model_corrector.h"

#include <stdlib.h>

static bool open_seq2seq(GecModelCorrector *opened, const GecModel *const *models, int n_models,
                         const GecAnnotator *annotator, GecError *err)
{
    if (!(opened->networks = calloc(n_models, sizeof(GecSeq2Seq *))))
        return gec_fail(err, "out of memory");
    GecBertReader detector = {0};
    for (int m = n_models - 1; m >= 0; m--) {
        const GecSeq2Seq *network = opened->networks[m] = &models[m]->seq2seq;
        if (network->bert && gec_bert_head(network->bert) == GEC_BERT_GED_HEAD)
            detector = (GecBertReader){network->bert, network->bert_vocab, opened->tape, &opened->memo};
    }
    GecTextDecoder decoder = {gec_predictor_new(opened->networks, n_models, err),
                              gec_text_codec(opened->networks, n_models), models[0]->text_style};
    opened->seq2seq = gec_seq2seq_corrector(decoder, &models[0]->decode, annotator);
    opened->corrector = &opened->seq2seq.rewriter.base;
    opened->corrector->detector = detector;
    opened->corrector->loses_unknown = gec_vocab_is_lossy(models[0]->seq2seq.vocab);
    if (!decoder.predictor)
        return false;
    opened->memo.bert = detector.bert;
    decoder.predictor->memo = detector.memo;
    if (!models[0]->spellings)
        return true;
    return (opened->arena = gec_arena_new(err)) &&
           (opened->corrector->speller = gec_speller_new(models[0]->spellings, opened->arena, err));
}

static bool open_combination(GecModelCorrector *opened, const GecModel *model, const GecAnnotator *annotator,
                             GecError *err)
{
    GecCorrector *members[GEC_MAX_COMBINED] = {0};
    if (!(opened->members = calloc(GEC_MAX_COMBINED, sizeof *opened->members)))
        return gec_fail(err, "out of memory");
    for (int m = 0; m < model->n_members; m++) {
        if (!gec_model_corrector_open(&opened->members[opened->n_members++],
                                      &(const GecModel *){model->members[m]}, 1, annotator, err))
            return false;
        members[m] = opened->members[m].corrector;
    }
    opened->combination = gec_combination(members, model->n_members, model->text_style);
    opened->corrector = &opened->combination.base;
    return true;
}

bool gec_model_corrector_open(GecModelCorrector *opened, const GecModel *const *models, int n_models,
                              const GecAnnotator *annotator, GecError *err)
{
    const GecModel *first = models[0];
    *opened = (GecModelCorrector){0};
    for (int m = 0; n_models > 1 && m < n_models; m++)
        if (models[m]->kind != GEC_MODEL_SEQ2SEQ)
            return gec_fail(err,
                            "model %d is a %s, but only seq2seq models can decode together; gectrain combine "
                            "votes over any systems' outputs",
                            m + 1, gec_model_kind_names[models[m]->kind]);
    if (first->kind == GEC_MODEL_COMBINATION)
        return open_combination(opened, first, annotator, err);
    if (!(opened->tape = gec_tape_new(first->seq2seq.device, err)))
        return false;
    if (first->kind == GEC_MODEL_SEQ2SEQ)
        return open_seq2seq(opened, models, n_models, annotator, err);
    opened->tagging = gec_tagger_corrector(&first->tagger, opened->tape, first->text_style, annotator);
    opened->corrector = &opened->tagging.rewriter.base;
    return true;
}

void gec_model_corrector_close(GecModelCorrector *opened)
{
    for (int m = 0; m < opened->n_members; m++)
        gec_model_corrector_close(&opened->members[m]);
    gec_predictor_free(opened->seq2seq.decoder.predictor);
    gec_tape_free(opened->tape);
    gec_arena_free(opened->arena);
    free(opened->members);
    free(opened->networks);
    *opened = (GecModelCorrector){0};
}
