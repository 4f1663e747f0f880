#include "config/sections/kinds.h"

#include "config/sections/rows.h"

// clang-format off
static const GecOption TAGGER[] = {
    {ENABLED(GecTaggerSection)},
    {KEY(GecTaggerSection, tags), OPTION_INT, "5000", "Most tags to learn", .min = 3, .max = 1 << 16},
    {KEY(GecTaggerSection, min_count), OPTION_INT, "2", "Times that data.train must need a tag", .min = 1},
};

static const GecOption COMBINE[] = {
    {ENABLED(GecCombineSection)},
    {KEY(GecCombineSection, members), OPTION_CORPORA, NULL,
     "Two to five configs with the same data.train and [calibration] as this one", .if_unset = "required"},
};

static const GecOption DISTILL[] = {
    {ENABLED(GecDistillSection)},
    {KEY(GecDistillSection, teacher), OPTION_TEXT, NULL, "The model.h5 that corrects the text", .if_unset = "required"},
    {KEY(GecDistillSection, text), OPTION_CORPORA, NULL,
     "Uncorrected text, a sentence a line: files, or patterns such as essays/*.txt", .if_unset = "required"},
    {KEY(GecDistillSection, max_sentences), OPTION_INT, "1000000",
     "Most sentences to use, from the start of each file in proportion", .min = 1, .max = 10000000},
    {KEY(GecDistillSection, tokenized), OPTION_BOOL, "false", "The text is tokenised already"},
};

// clang-format on

const GecSection gec_section_tagger = {"tagger", TAGGER, GEC_COUNT(TAGGER),
                                       "Makes the corrector a GECToR tagger, whose encoder is bert.model."};

const GecSection gec_section_combine = {
    "combine", COMBINE, GEC_COUNT(COMBINE),
    "In place of [train], runs other configs and makes one corrector of their models."};

const GecSection gec_section_distill = {"distill", DISTILL, GEC_COUNT(DISTILL),
                                        "Has a finished model correct text, as pairs for [pretrain]."};
