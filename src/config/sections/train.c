#include "config/sections/rows.h"

#include "config/sections/train.h"
#include "train/selection.h"

// clang-format off
#define OPTIMISER_KEYS \
    {KEY(GecTrainSection, lr), OPTION_REAL, "5e-4", "Peak learning rate", .excludes_min = true}, \
    {KEY(GecTrainSection, schedule), OPTION_CHOICE, "inverse_sqrt", \
     "How the learning rate falls", .value = "inverse_sqrt|plateau|polynomial"}, \
    {KEY(GecTrainSection, warmup), OPTION_INT, "4000", \
     "Updates over which the learning rate rises, at most a quarter of the epochs'; plateau has none"}, \
    {KEY(GecTrainSection, epochs), OPTION_INT, "30", "Most passes over the corpora", .min = 1}, \
    {KEY(GecTrainSection, max_updates), OPTION_LIMIT, "unlimited", \
     "Stop after this many updates; 0 keeps the starting weights"}, \
    {KEY(GecTrainSection, max_tokens), OPTION_INT, "4096", \
     "Most pieces in a batch, counted as its pairs times its longest sentence", .min = 1, .max = 1 << 20}, \
    {KEY(GecTrainSection, update_freq), OPTION_INT, "1", "Batches per update", .min = 1, .max = 1 << 16}, \
    {KEY(GecTrainSection, clip_norm), OPTION_REAL, "0.1", "Largest gradient norm; 0 does not clip"}, \
    {KEY(GecTrainSection, beta1), OPTION_REAL, "0.9", "Adam's decay of the mean gradient", FRACTION}, \
    {KEY(GecTrainSection, beta2), OPTION_REAL, "0.98", "Adam's decay of the mean squared gradient", FRACTION}, \
    {KEY(GecTrainSection, weight_decay), OPTION_REAL, "0", "Decoupled weight decay"}, \
    {KEY(GecTrainSection, label_smoothing), OPTION_REAL, "0.1", \
     "Probability spread over the whole vocabulary", FRACTION}, \
    {KEY(GecTrainSection, lr_shrink), OPTION_REAL, "0.7", \
     "Under plateau, scales the learning rate after an epoch that did not lower the dev loss", \
     .max = 1, .excludes_min = true}, \
    {KEY(GecTrainSection, min_lr), OPTION_REAL, "1e-6", "Under plateau, training ends at this learning rate"}

#define DROPOUT_KEY \
    {KEY(GecTrainSection, dropout), OPTION_REAL, NULL, "Dropout during this stage", FRACTION, .if_unset = "model.dropout"}

static const GecOption PRETRAIN[] = {
    {ENABLED(GecTrainSection)},
    OPTIMISER_KEYS,
    DROPOUT_KEY,
    // Last, so that [reverse] can leave it out.
    {KEY(GecTrainSection, train), OPTION_CORPORA, NULL, "Corpora of ready-made pairs", .if_unset = "the pairs of [pseudo] or [distill]"},
};

static const GecOption ROUND[] = {
    {ENABLED(GecTrainSection)},
    OPTIMISER_KEYS,
    {KEY(GecTrainSection, added_errors), OPTION_REAL, "0",
     "Adds errors of the kinds that the pairs show to their sources, anew each epoch; as pseudo.edit_scale"},
    {KEY(GecTrainSection, added_forms), OPTION_REAL, "0",
     "Gives any word of a source the wrong endings and letters that the pairs show, this many times as often"},
    {KEY(GecTrainSection, added_typos), OPTION_REAL, "0",
     "Chance of an added typing error at each character of a source", .max = 1},
    {KEY(GecTrainSection, validations), OPTION_INT, "4",
     "Times in each epoch that a sample of dev is corrected and scored", .max = 1000},
    {KEY(GecTrainSection, validation_sentences), OPTION_INT, "300",
     "Most sentences in that sample, which also has at most one for every 20 training pairs", .min = 1},
    {KEY(GecTrainSection, select), OPTION_CHOICE, "loss",
     "Keeps the epoch with the lowest dev loss, the validation with the best F0.5, or the mean of the weights "
     "at the last validations", .value = "loss|f0.5|average"},
    {KEY(GecTrainSection, average), OPTION_INT, "4", "Validations in that mean", .min = 1, .max = GEC_MAX_AVERAGED},
    // Last, so that [train] can leave them out.
    DROPOUT_KEY,
    {KEY(GecTrainSection, train), OPTION_CORPORA, NULL, "Training corpora", .if_unset = "data.train"},
    {KEY(GecTrainSection, first_corpus_only), OPTION_BOOL, "false", "Train on the first of those corpora alone"},
    {KEY(GecTrainSection, keep_unchanged), OPTION_BOOL, "false",
     "Train on the pairs that need no change too, whatever data.drop_unchanged says"},
};

static const GecOption ENSEMBLE[] = {
    {ENABLED(GecEnsembleSection)},
    {KEY(GecEnsembleSection, left_to_right), OPTION_INT, "4",
     "Models that decode together", .min = 1, .max = GEC_MAX_MEMBERS_A_DIRECTION},
    {KEY(GecEnsembleSection, right_to_left), OPTION_INT, "0",
     "Models that re-rank what those find", .max = GEC_MAX_MEMBERS_A_DIRECTION},
};

// clang-format on

const GecSection gec_section_reverse = {
    "reverse", PRETRAIN + 1, GEC_COUNT(PRETRAIN) - 2,
    "Trains the model that pseudo.back_translation uses, from corrections to learner text."};

const GecSection gec_section_pretrain = {"pretrain", PRETRAIN, GEC_COUNT(PRETRAIN),
                                         "Trains a model without BERT on ready-made pairs, or those of "
                                         "[pseudo] or [distill]. [train] starts from it."};

const GecSection gec_section_train = {"train", ROUND, GEC_COUNT(ROUND) - 4, "Trains the corrector."};

#define LATER_ROUND(name, before)                                                                            \
    {                                                                                                        \
        name, ROUND, GEC_COUNT(ROUND),                                                                       \
            "Goes on from the weights of [" before                                                           \
            "], with a new optimiser. It also takes every key of [train], whose values are its defaults."    \
    }

const GecSection gec_sections_later[GEC_MAX_LATER_ROUNDS] = {
    LATER_ROUND("train.2", "train"), LATER_ROUND("train.3", "train.2"), LATER_ROUND("train.4", "train.3")};

const GecSection gec_section_ensemble = {
    "ensemble", ENSEMBLE, GEC_COUNT(ENSEMBLE),
    "Trains several models, each from its own seed. [sweep] and [eval] use them together."};
