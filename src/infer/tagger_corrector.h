// A tagger as a corrector.
#pragma once

#include "infer/rewriter.h"
#include "tagger/tagger.h"

typedef struct {
    GecRewriter rewriter;
    const GecTagger *tagger;
    GecTape *tape;
} GecTaggerCorrector;

// It borrows all that it is given.
GecTaggerCorrector gec_tagger_corrector(const GecTagger *tagger, GecTape *tape, GecTextStyle style,
                                        const GecAnnotator *annotator);
