// What LaTeX's commands do to the prose around them.
#pragma once

#include <stddef.h>

typedef enum {
    GEC_LATEX_WORD, // with its arguments, it stands for a word; as any command that is not known
    GEC_LATEX_CITATION,
    GEC_LATEX_STYLE,       // the sentence runs through it, and through its argument
    GEC_LATEX_SECOND_TEXT, // likewise, after one argument that is no prose
    GEC_LATEX_SILENT,      // with its arguments, it prints nothing
    GEC_LATEX_BREAK,       // likewise, and it ends the passage
    GEC_LATEX_HEADING,
    GEC_LATEX_NOTE, // its argument is prose, outside the sentence
    GEC_LATEX_ITEM,
    GEC_LATEX_DEFINITION,
    GEC_LATEX_VERBATIM, // its argument may hold anything
    GEC_LATEX_ACCENT,
    GEC_LATEX_ELLIPSIS,
    GEC_LATEX_BEGIN,
    GEC_LATEX_END,
    GEC_LATEX_IF_FALSE,
} GecLatexCommand;

// The name is without its backslash.
GecLatexCommand gec_latex_command(const char *name, size_t length);
