// The settings of [vocab], [bert] and [model].
#pragma once

#include "train/config/sections/fields.h"

typedef enum { CONFIG_ARCH_SMALL, CONFIG_ARCH_BASE, CONFIG_ARCH_BIG, CONFIG_ARCH_AUTO } GecConfigArch;
typedef enum { CONFIG_TIE_NONE, CONFIG_TIE_DECODER, CONFIG_TIE_ALL, CONFIG_TIE_AUTO } GecConfigTie;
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
    GecConfigArch arch;
    int encoder_layers, decoder_layers, width, heads, ffn; // 0 where model.init is to decide
    GecConfigTie tie;
    GecConfigFusion fusion;
    double dropout, drop_net;
    GecConfigDirection direction;
    const char *init, *keep_decoder; // or NULL
    int frozen_layers;
} GecModelSection;

// Fills the gaps that the arch decides. Only with model.init is a size left at 0, or the arch or tie at auto.
bool gec_model_section_settle(GecModelSection *model, GecError *err);
