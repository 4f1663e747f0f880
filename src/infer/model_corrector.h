// Makes the corrector that suits a model's kind.
#pragma once

#include "infer/combination.h"
#include "infer/model.h"
#include "infer/seq2seq_corrector.h"
#include "infer/tagger_corrector.h"

// It points into itself, and so must stay where it was opened.
typedef struct GecModelCorrector GecModelCorrector;
struct GecModelCorrector {
    GecCorrector *corrector; // one of the next three, with a zeroed policy
    GecSeq2SeqCorrector seq2seq;
    GecTaggerCorrector tagging;
    GecCombination combination;

    const GecSeq2Seq **networks;
    GecTape *tape;              // of the tagger or the detector
    GecLabelMemo memo;          // of the detector
    GecArena *arena;            // of a speller
    GecModelCorrector *members; // of a combination
    int n_members;
};

// Several models, which must be seq2seq, decode together. It borrows them and the annotator, and is to be
// closed even after a failure.
bool gec_model_corrector_open(GecModelCorrector *opened, const GecModel *const *models, int n_models,
                              const GecAnnotator *annotator, GecError *err);
void gec_model_corrector_close(GecModelCorrector *opened);
