// What `correct` and `check` share: their flags, and the way from those to a model and a document.
#pragma once

#include "api/model.h"
#include "cli/model_flags.h"

// It stands first in each command's options.
typedef struct {
    const char *lambda, *device, *encoding;
    GecTextList keep_words, keep_files, keep_patterns, ignored_types;
    double min_confidence;
    int markup, beam, language, threads, reads;
    const char *prefix;
    bool edit_all, int8, exact;
} GecProofreadingFlags;

// clang-format off
#define GEC_PROOFREADING_FLAG(name, field) name, offsetof(GecProofreadingFlags, field)
#define GEC_PROOFREADING_FLAGS \
    {GEC_PROOFREADING_FLAG("--lambda", lambda), OPTION_TEXT, NULL, \
     "Below 1 edits less, above 1 more; a name is one of the model's settings, with its floor (default: balance)", \
     .value = "X|precision|balance|recall|plain"}, \
    {GEC_PROOFREADING_FLAG("--min-confidence", min_confidence), OPTION_REAL, NULL, \
     "Makes no edit of lower confidence (default: the setting's; with a number for lambda, balance's)", \
     .value = "P", .max = 1}, \
    {GEC_PROOFREADING_FLAG("--markup", markup), OPTION_CHOICE, "auto", \
     "How a document is read; auto goes by the file's name, and is text on a pipe", \
     .value = "auto|" GEC_MARKUP_CHOICES}, \
    {GEC_PROOFREADING_FLAG("--ignore", ignored_types), OPTION_LIST, NULL, \
     "Makes no edit of this type, such as PUNCT, VERB:TENSE or M:DET", .value = "TYPE"}, \
    {GEC_PROOFREADING_FLAG("--keep", keep_words), OPTION_LIST, NULL, \
     "Leaves this word or phrase alone", .value = "WORD"}, \
    {GEC_PROOFREADING_FLAG("--keep-file", keep_files), OPTION_LIST, NULL, \
     "Likewise those of a file, one a line", .value = "FILE"}, \
    {GEC_PROOFREADING_FLAG("--keep-pattern", keep_patterns), OPTION_LIST, NULL, \
     "Leaves what this regular expression matches alone", .value = "REGEX"}, \
    {GEC_PROOFREADING_FLAG("--edit-all", edit_all), OPTION_BOOL, \
     .help = "Also edits numbers, other languages, unknown characters and, in plain text, URLs and code"}, \
    {GEC_PROOFREADING_FLAG("--encoding", encoding), OPTION_TEXT, NULL, \
     "The input's, as windows-1252 (default: UTF-8, or what a byte-order mark says)", .value = "NAME"}, \
    {GEC_PROOFREADING_FLAG("--language", language), OPTION_CHOICE, NULL, \
     "How edits are cut and typed; neutral suits any language (default: the model's)", \
     .value = "english|neutral"}, \
    {GEC_PROOFREADING_FLAG("--beam", beam), OPTION_INT, NULL, \
     "Hypotheses kept per sentence (default: the model's)", .value = "K", .min = 1, .max = GEC_MAX_BEAM}, \
    GEC_INPUT_FLAGS(GecProofreadingFlags), \
    GEC_INT8_FLAG(GecProofreadingFlags), \
    GEC_EXACT_FLAG(GecProofreadingFlags), \
    GEC_MODEL_FLAGS(GecProofreadingFlags)
// clang-format on

typedef struct {
    GecProofreadingFlags flags;
    GectrainOptions options;
    const char *const *ignored_types;
} GecProofreading;

// Checks all that it can, so that a typo need not wait for the models.
bool gec_proofreading_read(const GecProofreadingFlags *flags, GecArena *arena, GecProofreading *proofreading,
                           GecError *err);

GectrainModel *gec_proofreading_open(const GecProofreadingFlags *flags, GecTextList paths, GecError *err);

// As gec_document_begin, for the file at `path`.
bool gec_proofreading_begin(GecProofreading *proofreading, GectrainModel *model, const char *model_path,
                            const char *path, GecDocument *document, GecError *err);

typedef struct {
    size_t count, first_line;
} GecLineTally;

// What standard error says of a text, once it is done. It starts zeroed.
typedef struct {
    size_t n_lines;
    GecLineTally split, abandoned, foreign;
} GecProofreadingNotes;

void gec_proofreading_note(GecProofreadingNotes *notes, const GecLine *line, const GecLineResult *result);
void gec_proofreading_report(const GecProofreadingNotes *notes, const GecDocument *document,
                             const char *name);
