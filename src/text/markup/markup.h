// The formats of documents: how each is named, scanned and escaped.
#pragma once

#include "text/markup/prose.h"

typedef enum {
    GEC_MARKUP_TEXT,
    GEC_MARKUP_MARKDOWN,
    GEC_MARKUP_LATEX,
    GEC_MARKUP_HTML,
    GEC_MARKUP_EMAIL
} GecMarkup;

#define GEC_MARKUP_CHOICES "text|markdown|latex|html|email" // in that order

enum { GEC_MAX_DOCUMENT_BYTES = 16 << 20 }; // of all but plain text, which is streamed

bool gec_markup_named(const char *name, GecMarkup *markup, GecError *err);

// By its extension; -1 if that is no document's.
int gec_markup_of_path(const char *path);

// Of a whole document. A failure that is the document's starts with its line.
bool gec_markup_scan(GecMarkup markup, const char *source, bool masks, GecArena *arena, GecProse *prose,
                     GecError *err);

// Sets *escaped to new text as the passage needs it written, or to NULL if it cannot be written there.
// `before` is the character that it follows, or 0.
bool gec_markup_escape(GecMarkup markup, const GecPassage *passage, char before, const char *text,
                       GecArena *arena, const char **escaped, GecError *err);
