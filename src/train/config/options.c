#include "train/config/options.h"

#include <assert.h>

#define KEY(Section, name) .key = #name, .offset = offsetof(Section, name)
#define FRACTION .max = 1, .excludes_max = true
#define ENABLED(Section)                                                                                     \
    KEY(Section, enabled), OPTION_BOOL, NULL, "Set to false to switch off a stage that was included",        \
        .if_unset = "true if the section is there"

enum { MAX_LAYERS = 128, MAX_WIDTH = 1 << 14, MAX_FFN = 1 << 16, MAX_VOCAB = 1 << 20 };

// clang-format off
static const GecOption RUN[] = {
    {KEY(GecRunSection, dir), OPTION_TEXT, NULL,
     "Folder for the model, results, report, log and checkpoints", .if_unset = "runs/NAME, for NAME.ini"},
    {KEY(GecRunSection, seed), OPTION_INT, "1", "Seed of all randomness"},
    {KEY(GecRunSection, device), OPTION_DEVICE, "auto", "Where to compute; auto takes a GPU if there is one"},
    {KEY(GecRunSection, threads), OPTION_INT, "0", "CPU threads; 0 uses every core", .max = 1024},
    {KEY(GecRunSection, checkpoint_minutes), OPTION_REAL, "10",
     "Time between checkpoints; 0 writes one after every update"},
    {KEY(GecRunSection, cpu_alternative), OPTION_TEXT, NULL,
     "The config to suggest when no GPU is in use", .if_unset = "none"},
};

static const GecOption DATA[] = {
    {KEY(GecDataSection, root), OPTION_TEXT, "data",
     "Folder searched for each corpus before the working directory"},
    {KEY(GecDataSection, train), OPTION_CORPORA, NULL, "Training corpora", .if_unset = "required"},
    {KEY(GecDataSection, dev), OPTION_CORPORA, NULL,
     "Development corpora, which choose the best epoch and lambda", .if_unset = "required"},
    {KEY(GecDataSection, drop_unchanged), OPTION_BOOL, "true",
     "Train the corrector only on pairs whose target differs from the source"},
    {KEY(GecDataSection, annotator), OPTION_INT, "0", "The M2 annotator whose edits make the targets"},
    {KEY(GecDataSection, max_pieces), OPTION_INT, "1024",
     "Longer training pairs are skipped and counted", .min = 2, .max = 1024},
    {KEY(GecDataSection, max_dev_sentences), OPTION_LIMIT, "unlimited",
     "Most development sentences to use", .min = 1},
};

static const GecOption VOCAB[] = {
    {KEY(GecVocabSection, size), OPTION_INT, "8000", "Pieces in the vocabulary", .min = 8, .max = MAX_VOCAB},
};

static const GecOption BERT[] = {
    {ENABLED(GecBertSection)},
    {KEY(GecBertSection, model), OPTION_TEXT, "google-bert/bert-base-cased",
     "A folder, a Hugging Face hub name, or new for a small BERT from scratch"},
    {KEY(GecBertSection, dropout), OPTION_REAL, "0.1",
     "Dropout in the frozen BERT while the corrector trains; 0 lets its output be cached", FRACTION},
    {KEY(GecBertSection, cache_gb), OPTION_REAL, "4", "Most memory for that cache, in GB", .max = 1e6},
    {KEY(GecBertSection, layers), OPTION_INT, "2", "Layers of a new BERT", .min = 1, .max = MAX_LAYERS},
    {KEY(GecBertSection, width), OPTION_INT, "64", "Width of a new BERT", .min = 4, .max = MAX_WIDTH},
    {KEY(GecBertSection, heads), OPTION_INT, "2", "Attention heads of a new BERT", .min = 1, .max = 256},
    {KEY(GecBertSection, ffn), OPTION_INT, "256",
     "Feed-forward width of a new BERT", .min = 1, .max = MAX_FFN},
    {KEY(GecBertSection, vocab_size), OPTION_INT, "2000",
     "Most word pieces of a new BERT", .min = 8, .max = MAX_VOCAB},
};

static const GecOption TUNING[] = {
    {ENABLED(GecTuningSection)},
    {KEY(GecTuningSection, train), OPTION_CORPORA, NULL, "Training corpora", .if_unset = "data.train"},
    {KEY(GecTuningSection, leave_out), OPTION_CORPORA, NULL,
     "Corpora of that list that this stage does not use", .if_unset = "none"},
    {KEY(GecTuningSection, epochs), OPTION_INT, "3", "Passes over the corpora", .min = 1},
    {KEY(GecTuningSection, max_updates), OPTION_LIMIT, "unlimited", "Stop after this many updates"},
    {KEY(GecTuningSection, batch), OPTION_INT, "32", "Sentences per update", .min = 1, .max = 1 << 16},
    {KEY(GecTuningSection, max_pieces), OPTION_INT, "128",
     "Most word pieces of a sentence", .min = 3, .max = 1 << 16},
    {KEY(GecTuningSection, lr), OPTION_REAL, "4e-5",
     "Peak learning rate, which decays linearly to 0", .excludes_min = true},
    {KEY(GecTuningSection, warmup), OPTION_INT, "0", "Updates over which the learning rate rises"},
    {KEY(GecTuningSection, dropout), OPTION_REAL, "0.1", "Dropout in BERT during this stage", FRACTION},
    {KEY(GecTuningSection, clip_norm), OPTION_REAL, "1", "Largest gradient norm; 0 does not clip"},
    {KEY(GecTuningSection, weight_decay), OPTION_REAL, "0", "Decoupled weight decay"},
    {KEY(GecTuningSection, frozen_layers), OPTION_INT, "0",
     "If above 0, the embeddings and this many lowest layers do not train", .max = MAX_LAYERS},
    // Last, so that [mlm] can leave it out.
    {KEY(GecTuningSection, final_insert), OPTION_CHOICE, "last",
     "Whether a word missing at a sentence's end marks the last word or is ignored", .choices = "last|drop"},
};

static const GecOption MODEL[] = {
    {KEY(GecModelSection, arch), OPTION_CHOICE, "big",
     "Layers, width, heads and feed-forward width: small is 3+3, 256, 4, 1024; base is 6+6, 512, 8, 2048; "
     "big is 6+6, 1024, 16, 4096", .choices = "small|base|big"},
    {KEY(GecModelSection, encoder_layers), OPTION_INT, "0",
     "Encoder layers; 0 takes the arch's", .max = MAX_LAYERS},
    {KEY(GecModelSection, decoder_layers), OPTION_INT, "0",
     "Decoder layers; 0 takes the arch's", .max = MAX_LAYERS},
    {KEY(GecModelSection, width), OPTION_INT, "0", "Width; 0 takes the arch's", .max = MAX_WIDTH},
    {KEY(GecModelSection, heads), OPTION_INT, "0", "Attention heads; 0 takes the arch's", .max = 256},
    {KEY(GecModelSection, ffn), OPTION_INT, "0", "Feed-forward width; 0 takes the arch's", .max = MAX_FFN},
    {KEY(GecModelSection, tie), OPTION_CHOICE, "all",
     "The embeddings that share the output matrix", .choices = "none|decoder|all"},
    {KEY(GecModelSection, dropout), OPTION_REAL, "0.3", "Dropout on embeddings and sublayers", FRACTION},
    {KEY(GecModelSection, drop_net), OPTION_REAL, "0.3",
     "Chance that a fused layer trains on its own attention alone, and likewise on BERT's", .max = 0.5},
    {KEY(GecModelSection, init), OPTION_TEXT, NULL, "A model.h5 to start from", .if_unset = "none"},
};

static const GecOption TRAIN[] = {
    {ENABLED(GecTrainSection)},
    {KEY(GecTrainSection, lr), OPTION_REAL, "5e-4", "Peak learning rate", .excludes_min = true},
    {KEY(GecTrainSection, schedule), OPTION_CHOICE, "inverse_sqrt",
     "How the learning rate falls", .choices = "inverse_sqrt|plateau|polynomial"},
    {KEY(GecTrainSection, warmup), OPTION_INT, "4000",
     "Updates over which the learning rate rises; plateau has no warm-up"},
    {KEY(GecTrainSection, epochs), OPTION_INT, "30", "Most passes over the corpora", .min = 1},
    {KEY(GecTrainSection, max_updates), OPTION_LIMIT, "unlimited",
     "Stop after this many updates; 0 keeps the starting weights"},
    {KEY(GecTrainSection, max_tokens), OPTION_INT, "4096",
     "Most pieces in a batch, counted as its pairs times its longest sentence", .min = 1, .max = 1 << 20},
    {KEY(GecTrainSection, update_freq), OPTION_INT, "1", "Batches per update", .min = 1, .max = 1 << 16},
    {KEY(GecTrainSection, clip_norm), OPTION_REAL, "0.1", "Largest gradient norm; 0 does not clip"},
    {KEY(GecTrainSection, beta1), OPTION_REAL, "0.9", "Adam's decay of the mean gradient", FRACTION},
    {KEY(GecTrainSection, beta2), OPTION_REAL, "0.98", "Adam's decay of the mean squared gradient", FRACTION},
    {KEY(GecTrainSection, weight_decay), OPTION_REAL, "0", "Decoupled weight decay"},
    {KEY(GecTrainSection, label_smoothing), OPTION_REAL, "0.1",
     "Probability spread over the whole vocabulary", FRACTION},
    {KEY(GecTrainSection, lr_shrink), OPTION_REAL, "0.7",
     "Under plateau, scales the learning rate after an epoch that did not lower the dev loss",
     .max = 1, .excludes_min = true},
    {KEY(GecTrainSection, min_lr), OPTION_REAL, "1e-6", "Under plateau, training ends at this learning rate"},
};

static const GecOption DECODE[] = {
    {KEY(GecDecodeSection, beam), OPTION_INT, "5", "Hypotheses kept per sentence", .min = 1, .max = 64},
    {KEY(GecDecodeSection, batch), OPTION_INT, "32", "Sentences decoded together", .min = 1, .max = 4096},
    {KEY(GecDecodeSection, apd_max_gram), OPTION_INT, "3",
     "Longest suffix that Align-and-Predict Decoding matches to the source", .min = 1, .max = 64},
    {KEY(GecDecodeSection, length_penalty), OPTION_REAL, "1",
     "A finished hypothesis's score is divided by its length to this power", .max = 10},
    {KEY(GecDecodeSection, max_length_a), OPTION_REAL, "2",
     "An output has at most a * source pieces + b pieces", .max = 100},
    {KEY(GecDecodeSection, max_length_b), OPTION_INT, "10", "The b of that bound", .min = 1, .max = 1024},
};

static const GecOption SWEEP[] = {
    {ENABLED(GecSweepSection)},
    {KEY(GecSweepSection, metric), OPTION_CHOICE, "errant", "Scores each lambda", .choices = "errant|m2"},
};

static const GecOption EVAL[] = {
    {ENABLED(GecEvalSection)},
    {KEY(GecEvalSection, test), OPTION_FILE, NULL,
     "The test set, in M2; a trailing ? makes it optional", .if_unset = "required"},
    {KEY(GecEvalSection, metric), OPTION_CHOICE, "m2", "Scores the test set", .choices = "errant|m2"},
};

#define SECTION(name) #name, offsetof(GecConfig, name)

const GecSection gec_sections[GEC_N_SECTIONS] = {
    {SECTION(run), RUN, GEC_COUNT(RUN), "Where and how the run works."},
    {SECTION(data), DATA, GEC_COUNT(DATA), "The corpora."},
    {SECTION(vocab), VOCAB, GEC_COUNT(VOCAB), "The corrector's SentencePiece BPE vocabulary."},
    {SECTION(bert), BERT, GEC_COUNT(BERT), "Fuses a BERT into the corrector. [mlm] and [ged] imply it."},
    {SECTION(mlm), TUNING, GEC_COUNT(TUNING) - 1, "Continues BERT's masked-word training on learner text."},
    {SECTION(ged), TUNING, GEC_COUNT(TUNING), "Tunes BERT to detect wrong words."},
    {SECTION(model), MODEL, GEC_COUNT(MODEL), "The corrector's Transformer."},
    {SECTION(train), TRAIN, GEC_COUNT(TRAIN), "Trains the corrector."},
    {SECTION(decode), DECODE, GEC_COUNT(DECODE), "Beam search."},
    {SECTION(sweep), SWEEP, GEC_COUNT(SWEEP),
     "Decodes the dev set at each lambda, and picks the precision, balance and recall settings."},
    {SECTION(eval), EVAL, GEC_COUNT(EVAL), "Scores the finished model on a test set."},
};
// clang-format on

static_assert(GEC_COUNT(TRAIN) <= GEC_MAX_SECTION_OPTIONS, "the largest section must fit");
static_assert(sizeof(GecConfigArch) == sizeof(int), "choices are stored as ints");
