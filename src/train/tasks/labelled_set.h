// Sentences in BERT's pieces, with the labels that error detection learns.
#pragma once

#include "data/training_set.h"
#include "data/vocab/vocab.h"
#include "score/errant/annotator.h"

typedef struct {
    GecWordPieces pieces;
    const uint8_t *labels; // [pieces.n_words]; masked language modelling needs none
} GecLabelledSentence;

typedef struct {
    const GecIndexedFile *sentences; // NULL in an empty set
    size_t count;
} GecLabelledSet;

typedef struct {
    const GecVocab *vocab;
    int max_pieces;
    const GecAnnotator *annotator; // to label wrong words by their type of error; or NULL
} GecLabellingSpec;

// Each lasts as `arena` does.
bool gec_labelled_set_encode(const GecTrainingSet *pairs, const GecLabellingSpec *spec, GecArena *arena,
                             GecLabelledSet *set, GecError *err);
bool gec_labelled_set_of(const GecLabelledSentence *sentences, size_t count, GecArena *arena,
                         GecLabelledSet *set, GecError *err);

bool gec_labelled_set_read(const GecLabelledSet *set, size_t index, GecArena *arena,
                           GecLabelledSentence *sentence, GecError *err);
