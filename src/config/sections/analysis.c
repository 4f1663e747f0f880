#include "config/sections/rows.h"
#include "config/sections/scoring.h"

// clang-format off
static const GecOption ANALYSIS[] = {
    {ENABLED(GecAnalysisSection)},
    {KEY(GecAnalysisSection, words), OPTION_TEXT, NULL,
     "Up to eight words, between spaces, whose hidden states are plotted before and after [ged]",
     .if_unset = "the paper's for English; otherwise those most often wrong"},
    {KEY(GecAnalysisSection, max_uses), OPTION_INT, "50",
     "Most wrong uses of a word to plot, beside as many right ones", .min = 1, .max = 1000},
    {KEY(GecAnalysisSection, baseline), OPTION_FILE, NULL,
     "The folder of a finished run, to compare with by error type; a trailing ? makes it optional",
     .if_unset = "none"},
};

// clang-format on

const GecSection gec_section_analysis = {
    "analysis", ANALYSIS, GEC_COUNT(ANALYSIS),
    "Adds BERT's hidden states, and scores by error type against a baseline run, to the report."};
