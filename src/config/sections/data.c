#include "config/sections/data.h"
#include "config/sections/rows.h"

// clang-format off
static const GecOption DATA[] = {
    {KEY(GecDataSection, root), OPTION_TEXT, "data",
     "Folder searched for each corpus before the working directory"},
    {KEY(GecDataSection, train), OPTION_CORPORA, NULL, "Training corpora", .if_unset = "required"},
    {KEY(GecDataSection, dev), OPTION_CORPORA, NULL,
     "Development corpora, which choose the best epoch and lambda",
     .if_unset = "a tenth of data.train; another tenth is then a test set"},
    {KEY(GecDataSection, dev_excludes), OPTION_CORPORA, NULL,
     "Test sets whose sentences are left out of the development corpora", .if_unset = "none"},
    {KEY(GecDataSection, encoding), OPTION_TEXT, "UTF-8",
     "Of every corpus without a byte-order mark, as iconv names it: windows-1252, GB18030"},
    {KEY(GecDataSection, columns), OPTION_TEXT, NULL,
     "SOURCE,CORRECTION... of every table, each by its name or its number from 1", .if_unset = "told from the table"},
    {KEY(GecDataSection, tokenize), OPTION_CHOICE, "auto",
     "Tokenise plain text on reading; auto does so where punctuation is stuck to words", .value = "auto|true|false"},
    {KEY(GecDataSection, drop_unchanged), OPTION_BOOL, "true",
     "Train the corrector only on pairs whose target differs from the source"},
    {KEY(GecDataSection, annotator), OPTION_INT, "0", "The M2 annotator, or the column of corrections, that makes the targets"},
    {KEY(GecDataSection, max_pieces), OPTION_INT, "1024",
     "Longer training pairs are skipped and counted", .min = 2, .max = 1024},
    {KEY(GecDataSection, max_dev_sentences), OPTION_LIMIT, "unlimited",
     "Most development sentences to use, evenly spaced", .min = 1},
};

// clang-format on

const GecSection gec_section_data = {"data", DATA, GEC_COUNT(DATA), "The corpora."};
