// A trained model, with all that correcting needs and all that its file holds.
#pragma once

#include "infer/decode_settings.h"
#include "infer/policy.h"
#include "seq2seq/seq2seq.h"
#include "tagger/tagger.h"
#include "text/style.h"

// The policy that was chosen for several models together.
typedef struct {
    GecDigest members; // of their weights' digests, sorted; empty if there is none
    GecEditPolicy policy;
} GecEnsemblePolicy;

typedef enum { GEC_MODEL_SEQ2SEQ, GEC_MODEL_TAGGER, GEC_MODEL_COMBINATION } GecModelKind;
extern const char *const gec_model_kind_names[]; // they end in NULL

// Of the three kinds' parts, those of its own are set.
typedef struct GecModel GecModel;
struct GecModel {
    GecModelKind kind;
    GecSeq2Seq seq2seq;
    GecTagger tagger;
    GecModel *members[GEC_MAX_COMBINED]; // of the other two kinds
    int n_members;

    GecDecodeSettings decode;
    GecTextStyle text_style;
    char *spellings;      // a speller's list, for a seq2seq model; or NULL
    GecEditPolicy policy; // of this model alone
    GecEnsemblePolicy ensemble;
    json_t *training; // how it was made, for people: config and corpora
};

GecModel *gec_model_new(GecDevice *device, GecError *err); // without any part yet
void gec_model_free(GecModel *model);

bool gec_model_digest(const GecModel *model, GecDigest *digest, GecError *err); // of every weight

// Packing readies it for inference, after which it cannot be trained. Unpacking gives plain fp32.
bool gec_model_prepack(GecModel *model, bool as_int8, GecError *err);
bool gec_model_unpack(GecModel *model, GecError *err);

// What a user says of somebody else's model. Zeroed, it changes nothing.
typedef struct {
    enum { GEC_READS_AS_STORED, GEC_READS_TOKENS, GEC_READS_TEXT } reads; // as it learnt to
    const char *prefix;                                                   // its task prefix, or NULL
} GecModelInput;

bool gec_model_set_input(GecModel *model, GecModelInput input, GecError *err);
