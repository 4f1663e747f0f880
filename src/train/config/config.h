// A run's settings, read from an INI file and the command line. options.c declares every key.
#pragma once

#include <limits.h>

#include <jansson.h>

#include "base/arena.h"

enum { GEC_UNLIMITED = INT_MAX };

// A choice's values stand in the order of its row in options.c.
typedef enum { CONFIG_FINAL_INSERT_LAST, CONFIG_FINAL_INSERT_DROP } GecConfigFinalInsert;
typedef enum { CONFIG_ARCH_SMALL, CONFIG_ARCH_BASE, CONFIG_ARCH_BIG } GecConfigArch;
typedef enum { CONFIG_TIE_NONE, CONFIG_TIE_DECODER, CONFIG_TIE_ALL } GecConfigTie;
typedef enum { CONFIG_INVERSE_SQRT, CONFIG_PLATEAU, CONFIG_POLYNOMIAL } GecConfigSchedule;
typedef enum { CONFIG_METRIC_ERRANT, CONFIG_METRIC_M2 } GecConfigMetric;

typedef struct {
    const char *path;
    const char *target_path; // of parallel files; otherwise NULL
    bool optional;
} GecConfigCorpus;

typedef GEC_LIST(GecConfigCorpus) GecConfigCorpora;

// In every section, `enabled` says that the config has it. Its keys hold their defaults either way.
typedef struct {
    bool enabled;
    const char *dir;
    int seed;
    const char *device;
    int threads;
    double checkpoint_minutes;
    const char *cpu_alternative; // or NULL
} GecRunSection;

typedef struct {
    bool enabled;
    const char *root;
    GecConfigCorpora train, dev; // never empty
    bool drop_unchanged;
    int annotator, max_pieces, max_dev_sentences;
} GecDataSection;

typedef struct {
    bool enabled;
    int size;
} GecVocabSection;

typedef struct {
    bool enabled;
    const char *model; // a folder, a hub name or "new"
    double dropout, cache_gb;
    int layers, width, heads, ffn, vocab_size; // of a new BERT
} GecBertSection;

// [mlm] and [ged]. If either is enabled, so is [bert].
typedef struct {
    bool enabled;
    GecConfigCorpora train; // data.train, unless the section has its own
    GecConfigCorpora leave_out;
    int epochs, max_updates, batch, max_pieces, warmup, frozen_layers;
    double lr, dropout, clip_norm, weight_decay;
    GecConfigFinalInsert final_insert; // [ged] only
} GecTuningSection;

typedef struct {
    bool enabled;
    GecConfigArch arch;
    int encoder_layers, decoder_layers, width, heads, ffn; // never 0: the arch has filled the gaps
    GecConfigTie tie;
    double dropout, drop_net;
    const char *init; // or NULL
} GecModelSection;

typedef struct {
    bool enabled;
    GecConfigSchedule schedule;
    int warmup, epochs, max_updates, max_tokens, update_freq;
    double lr, clip_norm, beta1, beta2, weight_decay, label_smoothing, lr_shrink, min_lr;
} GecTrainSection;

typedef struct {
    bool enabled;
    int beam, batch, apd_max_gram, max_length_b;
    double length_penalty, max_length_a;
} GecDecodeSection;

typedef struct {
    bool enabled;
    GecConfigMetric metric;
} GecSweepSection;

typedef struct {
    bool enabled;
    GecConfigCorpus test; // has a path if the section is enabled
    GecConfigMetric metric;
} GecEvalSection;

typedef struct {
    const char *path; // of the file, as given
    const char *name; // the file's name without folder and extension
    GecRunSection run;
    GecDataSection data;
    GecVocabSection vocab;
    GecBertSection bert;
    GecTuningSection mlm, ged;
    GecModelSection model;
    GecTrainSection train;
    GecDecodeSection decode;
    GecSweepSection sweep;
    GecEvalSection eval;
} GecConfig;

// Each override is "section.key=value"; a bad one is a usage error. The config lives in `arena`.
GecConfig *gec_config_read(const char *path, const char *const *overrides, size_t n_overrides,
                           GecArena *arena, GecError *err);

// The effective settings, {section: {key: value}}, for the caller to release. Every section is there, a
// stage's with its "enabled". Choices, "unlimited" and corpus lists are text as a config has them; unset
// text is null.
json_t *gec_config_to_json(const GecConfig *config, GecError *err);
