// A trained model, with all that correcting needs and all that its file holds.
#pragma once

#include "infer/policy.h"
#include "seq2seq/seq2seq.h"
#include "text/style.h"

// The policy that was chosen for several models together.
typedef struct {
    GecDigest members; // of their weights' digests, sorted; empty if there is none
    GecEditPolicy policy;
} GecEnsemblePolicy;

typedef struct {
    GecSeq2Seq seq2seq;
    GecTextStyle text_style;
    GecEditPolicy policy; // of this model alone
    GecEnsemblePolicy ensemble;
    json_t *training; // how it was made, for people: config and corpora
} GecModel;

GecModel *gec_model_new(GecDevice *device, GecError *err); // without any part yet
void gec_model_free(GecModel *model);
