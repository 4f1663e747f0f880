// All that correcting needs, and the file that holds it: model.h5.
#pragma once

#include "base/digest.h"
#include "bert/bert.h"
#include "data/vocab.h"
#include "data/wordpiece.h"
#include "io/store.h"
#include "seq2seq/policy.h"
#include "seq2seq/transformer.h"
#include "text/style.h"

extern const GecStoreFormat gec_model_format;

// The policy that was chosen for several models together.
typedef struct {
    GecDigest members; // of their weights' digests, sorted; empty if there is none
    GecEditPolicy policy;
} GecEnsemblePolicy;

// A hypothesis may have max_length_a * (source pieces) + max_length_b pieces.
typedef struct {
    int beam, apd_max_gram;
    double length_penalty, max_length_a;
    int max_length_b;
    bool int8; // it was tuned and scored so, and so a CPU runs it
} GecDecodeSettings;

// Owns everything but the device.
typedef struct {
    GecDevice *device;
    GecTransformer *transformer;
    GecVocab *vocab;
    GecBert *bert;           // NULL without fusion; it keeps its GED head if it was tuned with one
    GecWordPiece *wordpiece; // NULL without fusion
    bool is_right_to_left;   // it writes its targets as gec_reverse_pieces leaves them
    GecTextStyle text_style;
    GecDecodeSettings decode;
    GecEditPolicy policy; // of this model alone
    GecEnsemblePolicy ensemble;
    json_t *training; // how it was made, for people: config and corpora
} GecCorrector;

// `model` is a model.h5, or a Hugging Face BART: a folder or a hub name. Loading downloads what the hub's
// cache lacks, showing progress. Opening does neither.
GecCorrector *gec_corrector_load(const char *model, GecDevice *device, GecError *err);
GecCorrector *gec_corrector_open(const char *model, GecDevice *device, GecError *err);
bool gec_names_model_file(const char *model); // rather than a folder or a hub name
bool gec_names_model(const char *name);       // of any of those kinds, rather than a text

bool gec_corrector_save(const GecCorrector *corrector, const char *path, GecError *err);
void gec_corrector_free(GecCorrector *corrector);

int gec_corrector_vocab_size(const GecCorrector *corrector);

// Fills the source side of `example` from tokenised text.
bool gec_corrector_encode(const GecCorrector *corrector, const char *text, GecArena *arena,
                          GecExample *example, GecError *err);

// Of every weight, BERT's too.
bool gec_corrector_digest(const GecCorrector *corrector, GecDigest *digest, GecError *err);

// The model file's "corrector" entry: {architecture, direction, text_style, decode, training}, the
// policy's keys, and perhaps ensemble. NULL when out of memory.
json_t *gec_corrector_describe(const GecCorrector *corrector);

// Parts of a model file, for a run that starts from one.
bool gec_stored_transformer_shape(const GecStore *store, GecTransformerShape *shape, GecError *err);
GecVocab *gec_stored_vocab(const GecStore *store, GecError *err);
bool gec_vocab_put(GecStoreWriter *writer, const GecVocab *vocab, GecError *err);
