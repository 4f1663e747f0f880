#include "config/sections/pseudo.h"

#include "config/sections/rows.h"

#define SHARE(key, generator) .name = (key), .offset = offsetof(GecPseudoSection, noise.shares[generator])
#define NOISE(key) .name = #key, .offset = offsetof(GecPseudoSection, noise.key)
#define MASKING(key) .name = #key, .offset = offsetof(GecMaskingSection, settings.key)

// clang-format off
static const GecOption PSEUDO[] = {
    {ENABLED(GecPseudoSection)},
    {KEY(GecPseudoSection, text), OPTION_CORPORA, NULL,
     "Clean text, a sentence a line: files, or patterns such as clean/*.txt.gz", .if_unset = "required"},
    {KEY(GecPseudoSection, max_sentences), OPTION_LIMIT, "unlimited",
     "Most sentences to use, from the start of each file in proportion", .min = 1},
    {KEY(GecPseudoSection, window), OPTION_INT, "20000",
     "Sentences that are shuffled together", .min = 1, .max = 1 << 24},
    {KEY(GecPseudoSection, tokenized), OPTION_BOOL, "false", "The clean text is tokenised already"},
    {SHARE("edit_table", GEC_NOISE_EDIT_TABLE), OPTION_REAL, "0.9",
     "Share of sentences that get the errors seen in the training pairs"},
    {SHARE("confusion", GEC_NOISE_CONFUSION), OPTION_REAL, "0.1",
     "Share whose words are confused with others of like spelling, dropped, added or swapped"},
    {SHARE("direct", GEC_NOISE_DIRECT), OPTION_REAL, "0",
     "Share whose words are masked, dropped or added at random"},
    {SHARE("back_translation", GEC_NOISE_BACK_TRANSLATION), OPTION_REAL, "0",
     "Share rewritten by a reverse model; the four shares are relative"},
    {NOISE(spelling), OPTION_REAL, "0.003", "Chance of a typing error at each character of any sentence", .max = 1},
    {NOISE(edit_scale), OPTION_REAL, "1.5",
     "Multiplies the edit table's error rates, which lack the errors that were seen only once"},
    {NOISE(confusion_rate), OPTION_REAL, "0.15", "Mean share of a sentence's words that confusion changes", .max = 1},
    {NOISE(confusion_spread), OPTION_REAL, "0.2", "Standard deviation of that share", .max = 1},
    {NOISE(confusion_spelling), OPTION_REAL, "0.1", "Chance that confusion then misspells a word", .max = 1},
    {NOISE(direct_mask), OPTION_REAL, "0.5", "Chance that direct noise masks a word", .max = 1},
    {NOISE(direct_delete), OPTION_REAL, "0.15", "Chance that it drops a word", .max = 1},
    {NOISE(direct_insert), OPTION_REAL, "0.15", "Chance that it adds a word after one", .max = 1},
    {KEY(GecPseudoSection, beta), OPTION_REAL, "6", "Noise in back-translation's beam search", .max = 1000},
    {KEY(GecPseudoSection, beam), OPTION_INT, "5", "Hypotheses in that search", .min = 1, .max = 64},
};

static const GecOption MASKING_OPTIONS[] = {
    {ENABLED(GecMaskingSection)},
    {MASKING(scheme), OPTION_CHOICE, "mixed",
     "What replaces a piece; mixed picks one of the others, or no change, for each sentence",
     .value = "padding|random|frequency|homophone|mixed"},
    {MASKING(rate), OPTION_REAL, "0.3", "Chance that a source piece is replaced", .max = 1},
    {MASKING(unihan), OPTION_TEXT, "/usr/share/unicode/Unihan_Readings.txt.bz2",
     "Unicode's readings of Chinese characters, for homophones"},
};

// clang-format on

const GecSection gec_section_pseudo = {"pseudo", PSEUDO, GEC_COUNT(PSEUDO),
                                       "Turns clean text into noisy pairs for [pretrain]."};

const GecSection gec_section_masking = {"masking", MASKING_OPTIONS, GEC_COUNT(MASKING_OPTIONS),
                                        "MaskGEC: corrupts the training sources anew each epoch."};
