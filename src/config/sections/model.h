// The settings of [vocab], [bert] and [model].
#pragma once

#include "base/option.h"
#include "seq2seq/transformer.h"

// Each key has the values of the model's own enum, and then auto.
enum { CONFIG_ARCH_AUTO = GEC_SIZE_BIG + 1, CONFIG_TIE_AUTO = GEC_TIE_ALL + 1 };

typedef enum { CONFIG_LEFT_TO_RIGHT, CONFIG_RIGHT_TO_LEFT, CONFIG_DIRECTION_AUTO } GecConfigDirection;
typedef enum { CONFIG_FUSION_AVERAGE, CONFIG_FUSION_ADD, CONFIG_FUSION_AUTO } GecConfigFusion;
typedef enum { CONFIG_VOCAB_BPE, CONFIG_VOCAB_CHARACTERS } GecConfigVocabKind;

typedef struct {
    bool enabled;
    GecConfigVocabKind kind;
    int size;
} GecVocabSection;

typedef struct {
    bool enabled;
    bool is_switched_off; // rather than absent
    const char *model;    // a folder, a hub name or "new"
    double dropout, cache_gb;
    int first_round;
    int layers, width, heads, ffn, vocab_size; // of a new BERT
} GecBertSection;

typedef struct {
    bool enabled;
    int arch;                                              // a GecTransformerSize, or auto
    int encoder_layers, decoder_layers, width, heads, ffn; // 0 where model.init is to decide
    int tie;                                               // a GecTying, or auto
    GecConfigFusion fusion;
    double dropout, drop_net;
    GecConfigDirection direction;
    const char *init, *keep_decoder; // or NULL
    int frozen_layers;
} GecModelSection;

// Fills the gaps that the arch decides. Only with model.init is a size left at 0, or the arch or tie at auto.
bool gec_model_section_settle(GecModelSection *model, GecError *err);
