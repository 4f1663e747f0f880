// Proofreads a document with markup, or a stream of plain text, and gives a result for each of its lines.
#pragma once

#include "base/line_batch.h"
#include "proofread/proofread.h"
#include "text/markup/markup.h"
#include "text/markup/plain.h"

// Serves one text. The caller sets the first four fields.
typedef struct {
    GecProofreader proofreader; // at one λ
    GecMarkup markup;
    bool is_tokenized; // so each line is a sentence, whatever the markup
    bool wants_tokens; // of the lines, as M2 shows them
    GecPlainState plain;
    bool is_off;
} GecDocument;

static inline bool gec_document_is_streamed(const GecDocument *document)
{
    return document->is_tokenized || document->markup == GEC_MARKUP_TEXT;
}

// Returns a result for each of the first *n_done lines. The others depend on lines yet to come, and are to be
// given again, unless these `are_last` for now. A document that is not streamed must be given whole.
GecLineResult *gec_proofread_document(GecDocument *document, GecLineBatch lines, bool are_last,
                                      GecArena *arena, size_t *n_done, GecError *err);
