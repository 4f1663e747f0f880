// libgectrain: corrects grammar in UTF-8 text. Build with `pkg-config --cflags --libs gectrain`.
//
// No function prints, exits or uses the network. One that fails returns NULL and, if `error` is not NULL,
// says why there. Zeroed settings and options are the defaults, and so is NULL in their place.
#ifndef GECTRAIN_H
#define GECTRAIN_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    char message[2048];
} GectrainError;

// Any number of threads may use one model. Their sentences join one batch, which has all its `threads`.
typedef struct GectrainModel GectrainModel;

typedef struct {
    const char *device;   // "auto" (the default), "cpu", "cuda", or any other value of --device
    const char *language; // how edits are cut and typed: "english" or "neutral"; the default suits the model
    int threads;          // on the CPU; the default is every core
    // By default, a model runs in the arithmetic that it was tuned and scored in. Each of these takes the
    // CPU.
    bool int8;  // smaller, faster and slightly less exact
    bool exact; // fp32, without any shortcut that can change a result
} GectrainSettings;

// Several models are an ensemble. Its settings are those stored for just that set of models.
GectrainModel *gectrain_open(const char *const *paths, size_t n_paths, const GectrainSettings *settings,
                             GectrainError *error);
void gectrain_close(GectrainModel *model); // once no thread uses it; NULL does nothing

#define GECTRAIN_NO_FLOOR (-1.0) // a min_confidence at which every edit is made

// The two options that make up the model's setting "precision", "balance", "recall" or "plain". Each is NaN,
// which no option accepts, if the model has no such setting.
double gectrain_lambda(const GectrainModel *model, const char *name);
double gectrain_min_confidence(const GectrainModel *model, const char *name);

typedef struct {
    double lambda;                    // below 1 edits less, above 1 more; the default is the model's balance
    double min_confidence;            // edits below it are not made; likewise
    const char *const *keep_words;    // left alone; the list ends in NULL
    const char *const *keep_patterns; // likewise, what these ICU regular expressions match within a paragraph
    int beam;                         // the default is the model's
    bool tokenized;                   // each line is a sentence, with spaces between its tokens
    bool edit_all;                    // also URLs, code, numbers, and characters that the model never saw
} GectrainOptions;

typedef struct {
    size_t start, end;                       // the bytes of the text that give way to the replacement
    size_t start_code_point, end_code_point; // the same span, as Python would index it
    const char *replacement;
    const char *type;  // ERRANT's, as "R:VERB:SVA"; without English, "M", "R" or "U"
    double confidence; // from 0 to 1
} GectrainEdit;

// It does not refer to the model or the text, and may outlive both.
typedef struct {
    const char *corrected;     // the text with the edits applied
    const GectrainEdit *edits; // left to right, never overlapping
    size_t n_edits;
    size_t n_abandoned_lines;   // left as they were, wholly or partly, since the model lost its way
    size_t open_fence_line;     // from 1, where a code fence opens that never closes; else 0
    size_t n_foreign_sentences; // left as they were, for being in another language than the model's
} GectrainResult;

// `text` may have any number of lines.
GectrainResult *gectrain_correct(GectrainModel *model, const char *text, const GectrainOptions *options,
                                 GectrainError *error);
// Likewise for a document whose markup is "text", "markdown", "latex", "html" or "email". Only its prose
// changes.
GectrainResult *gectrain_correct_document(GectrainModel *model, const char *text, const char *markup,
                                          const GectrainOptions *options, GectrainError *error);

// Likewise, but fails once `should_stop` returns true. That is called on the caller's own thread, at least
// once for each batch of about a thousand words.
GectrainResult *gectrain_correct_cancellable(GectrainModel *model, const char *text, const char *markup,
                                             const GectrainOptions *options, bool (*should_stop)(void *state),
                                             void *state, GectrainError *error);

void gectrain_result_free(GectrainResult *result); // NULL does nothing

#ifdef __cplusplus
}
#endif

#endif
