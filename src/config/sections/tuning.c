#include "config/sections/rows.h"

#include "config/sections/tuning.h"
#include "nn/sizes.h"

// clang-format off
static const GecOption TUNING[] = {
    {ENABLED(GecTuningSection)},
    {KEY(GecTuningSection, train), OPTION_CORPORA, NULL, "Training corpora", .if_unset = "data.train"},
    {KEY(GecTuningSection, leave_out), OPTION_CORPORA, NULL,
     "Corpora of that list that this stage does not use", .if_unset = "none"},
    {KEY(GecTuningSection, epochs), OPTION_INT, "3", "Passes over the corpora", .min = 1},
    {KEY(GecTuningSection, max_updates), OPTION_LIMIT, "unlimited", "Stop after this many updates"},
    {KEY(GecTuningSection, batch), OPTION_INT, "32", "Sentences per batch", .min = 1, .max = 1 << 16},
    {KEY(GecTuningSection, update_freq), OPTION_INT, "1", "Batches per update", .min = 1, .max = 1 << 16},
    {KEY(GecTuningSection, max_pieces), OPTION_INT, "128",
     "Most word pieces of a sentence", .min = 3, .max = 1 << 16},
    {KEY(GecTuningSection, lr), OPTION_REAL, "4e-5",
     "Peak learning rate, which decays linearly to 0", .excludes_min = true},
    {KEY(GecTuningSection, warmup), OPTION_INT, "0", "Updates over which the learning rate rises, at most a quarter of the epochs'"},
    {KEY(GecTuningSection, dropout), OPTION_REAL, "0.1", "Dropout in BERT during this stage", FRACTION},
    {KEY(GecTuningSection, clip_norm), OPTION_REAL, "1", "Largest gradient norm; 0 does not clip"},
    {KEY(GecTuningSection, weight_decay), OPTION_REAL, "0", "Decoupled weight decay"},
    {KEY(GecTuningSection, frozen_layers), OPTION_INT, "0",
     "If above 0, the embeddings and this many lowest layers do not train", .max = GEC_MAX_LAYERS},
    // Last, so that [mlm] can leave them out.
    {KEY(GecTuningSection, final_insert), OPTION_CHOICE, "last",
     "Whether a word missing at a sentence's end marks the last word or is ignored", .value = "last|drop"},
    {KEY(GecTuningSection, labels), OPTION_CHOICE, "binary",
     "Whether a wrong word is labelled as wrong, or by its type of error", .value = "binary|types"},
};

// clang-format on

const GecSection gec_section_mlm = {"mlm", TUNING, GEC_COUNT(TUNING) - 2,
                                    "Continues BERT's masked-word training on learner text."};

const GecSection gec_section_ged = {"ged", TUNING, GEC_COUNT(TUNING), "Tunes BERT to detect wrong words."};
