// A GECToR tagger: an encoder like BERT with one head that tags each word, and one that finds wrong words.
#pragma once

#include "bert/bert.h"
#include "data/vocab/vocab.h"
#include "tagger/tags.h"

enum { GEC_MAX_LEAD_PIECES = 8 };

// How a sentence is set in pieces. Published checkpoints differ in this.
typedef struct {
    int32_t lead[GEC_MAX_LEAD_PIECES]; // before the first word
    int n_lead;
    int start; // the one among those whose tag is that of the sentence's start
    bool has_end_mark;
    int max_word_pieces; // 0 for no limit
} GecTaggerFrame;

// GECToR's two ways to favour precision. Both are 0 in a tagger that was trained here, which has a floor.
typedef struct {
    double keep_bias; // added to the probability of $KEEP
    double min_error; // that some word must have of being wrong, and a tag of being right
} GecTaggerBiases;

// Owns all its parts.
typedef struct {
    GecBert *bert;
    GecVocab *vocab;
    GecTagSet *tags;
    GecTaggerFrame frame;
    GecTaggerBiases biases;
} GecTagger;

void gec_tagger_release(GecTagger *tagger);

// The start mark, and another in place of GECToR's $START, which thus needs no embedding of its own.
GecTaggerFrame gec_tagger_frame_for(const GecVocab *vocab);

// Starts the tag head's bias at the usual share of kept words, which it would take many updates to reach.
bool gec_tagger_favour_keep(const GecTagger *tagger, GecError *err);

// A batch of sentences, as the encoder reads them.
typedef struct {
    GecPacked pieces;
    int32_t *rows; // on the host: for each sentence, that of its start and then of each word that fits
    int n_rows;
    int *n_read; // [sentences]: how many of those each has
} GecTaggerInput;

// A failure is the tape's, and leaves `rows` NULL.
GecTaggerInput gec_tagger_input(GecTape *tape, const GecTagger *tagger, const GecWords *sentences,
                                int n_sentences);

// With the model's other parts in a store. The description is NULL when out of memory.
json_t *gec_tagger_describe(const GecTagger *tagger);
bool gec_tagger_put(GecStoreWriter *writer, const GecTagger *tagger, GecError *err);
bool gec_tagger_get(const GecStore *store, json_t *description, bool as_int8, GecDevice *device,
                    GecTagger *tagger, GecError *err);

// Takes the frame and the biases from such a description, and checks that all parts suit one another.
bool gec_tagger_read_settings(json_t *description, GecTagger *tagger, GecError *err);
