// Estimates of a stage's time and memory, from the models' sizes and the corpora's word counts.
#pragma once

#include "pipeline/run.h"

typedef struct {
    double flops;
    double weight_updates; // trained weights times updates: Adam's work, which memory's speed limits
    double host_seconds;
    double bytes;              // that it needs on the device
    double cache_bytes;        // that it would use besides
    double n_updates;          // at most; 0 for a stage that does not train
    int warmup, fitted_warmup; // as its section has it, and as its epochs leave room for
    const char *lower;         // the keys that make it need less memory
} GecCost;

// On the device, for this rank: those on one machine share its memory.
double gec_run_free_bytes(const GecRun *run);

GecCost gec_tuning_cost(const GecRun *run, const GecTuningSection *section, const GecTrainingSet *pairs,
                        GecBertHead head);

typedef struct {
    double n_words, n_sentences;
    const GecTrainingSet *pairs; // NULL for a stream
} GecAmount;

bool gec_drops_unchanged(const GecRun *run, const GecTrainSection *section);
GecAmount gec_training_amount(const GecRun *run, const GecTrainSection *section, const GecTrainingSet *pairs);
GecAmount gec_clean_amount(const GecRun *run, size_t n_sentences);

// Of gec_stage_train_corrector, with `amount` of text in each epoch.
GecCost gec_corrector_cost(const GecRun *run, const char *stage, const GecTrainSection *section,
                           GecAmount amount, bool is_unfused);

GecCost gec_decoding_cost(const GecRun *run, const GecM2 *gold, int n_lambdas);
GecCost gec_exact_decoding_cost(const GecRun *run, const GecM2 *gold); // at one λ, without shortcuts
GecCost gec_finished_model_cost(const GecRun *run, GecAmount text,
                                int n_lambdas); // of a teacher or a combination

// What the device achieves in a trial, which is short beside the work that is planned.
typedef struct {
    double flops_per_s, weight_updates_per_s;
} GecDeviceRates;

bool gec_measure_rates(GecDevice *device, double planned_flops, GecDeviceRates *rates, GecError *err);
double gec_cost_seconds(GecCost cost, GecDeviceRates rates);
