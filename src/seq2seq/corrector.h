// All that correcting needs, and the file that holds it: model.h5.
#pragma once

#include <jansson.h>

#include "backend/ops.h"
#include "base/arena.h"
#include "data/example.h"

typedef struct GecTransformer GecTransformer;
typedef struct GecBert GecBert;
typedef struct GecVocab GecVocab;
typedef struct GecWordPiece GecWordPiece;

typedef struct {
    double precision, balance, recall;
} GecLambdas;

// A hypothesis may have max_length_a * (source pieces) + max_length_b pieces.
typedef struct {
    int beam, apd_max_gram;
    double length_penalty, max_length_a;
    int max_length_b;
} GecDecodeSettings;

// Owns everything but the device.
typedef struct {
    GecDevice *device;
    GecTransformer *transformer;
    GecVocab *vocab;
    GecBert *bert;           // NULL without fusion
    GecWordPiece *wordpiece; // likewise
    GecDecodeSettings decode;
    bool is_swept;
    GecLambdas lambdas; // all 1 until swept
    json_t *training;   // how it was made, for people: config and corpora
} GecCorrector;

GecCorrector *gec_corrector_load(const char *path, GecDevice *device, GecError *err);
bool gec_corrector_save(const GecCorrector *corrector, const char *path, GecError *err);
void gec_corrector_free(GecCorrector *corrector);

int gec_corrector_vocab_size(const GecCorrector *corrector);

// Fills the source side of `example` from tokenised text.
bool gec_corrector_encode(const GecCorrector *corrector, const char *text, GecArena *arena,
                          GecExample *example, GecError *err);
