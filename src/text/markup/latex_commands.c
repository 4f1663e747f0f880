#include "text/markup/latex_commands.h"

#include <string.h>

#include "base/choice.h"
#include "text/markup/formats.h"

GecLatexCommand gec_latex_command(const char *name, size_t length)
{
    static const char *const NAMES[] = {
        [GEC_LATEX_CITATION] = "cite|citep|citealp|parencite|autocite",
        [GEC_LATEX_STYLE] = ("emph|textbf|textit|textsl|textsf|textrm|textup|textnormal|underline|uline|mbox|"
                             "text|enquote|alert|hl|"
                             "bf|it|em|sl|sf|rm|bfseries|itshape|normalfont|tiny|scriptsize|footnotesize|"
                             "small|normalsize|large|Large|LARGE|"
                             "huge|Huge|noindent|indent|centering|raggedright|protect|relax|xspace|pause"),
        [GEC_LATEX_SECOND_TEXT] = "href|textcolor|colorbox",
        [GEC_LATEX_SILENT] = ("label|index|glossary|nocite|footcite|footnotemark|color|hspace|phantom|todo|"
                              "nobreak|allowbreak|linebreak"),
        [GEC_LATEX_BREAK] =
            ("par|newline|newpage|clearpage|vspace|smallskip|medskip|bigskip|hfill|vfill|"
             "maketitle|tableofcontents|"
             "includegraphics|input|include|usepackage|documentclass|author|date|bibliography|"
             "bibliographystyle|"
             "newcommand|renewcommand|providecommand|newenvironment|renewenvironment|"
             "newtheorem|setlength|setcounter"),
        [GEC_LATEX_HEADING] =
            "title|part|chapter|section|subsection|subsubsection|paragraph|subparagraph|frametitle",
        [GEC_LATEX_NOTE] = "footnote|footnotetext|marginpar|thanks|caption",
        [GEC_LATEX_ITEM] = "item",
        [GEC_LATEX_DEFINITION] = "def|gdef|edef|xdef",
        [GEC_LATEX_VERBATIM] = "verb|Verb|lstinline|url|path",
        [GEC_LATEX_ACCENT] = "'|`|\"|^|~|=|.|c|v|u|H|k|r",
        [GEC_LATEX_ELLIPSIS] = "dots|ldots|textellipsis",
        [GEC_LATEX_BEGIN] = "begin",
        [GEC_LATEX_END] = "end",
        [GEC_LATEX_IF_FALSE] = "iffalse",
    };
    for (GecLatexCommand command = GEC_LATEX_CITATION; command < GEC_COUNT(NAMES); command++)
        if (gec_is_listed(NAMES[command], name, length))
            return command;
    return length > 5 && memcmp(name, "index", 5) == 0 ? GEC_LATEX_SILENT : GEC_LATEX_WORD;
}

// One that is not known may be code, so it is left alone.
bool gec_latex_holds_prose(const char *name, size_t length)
{
    return gec_is_listed("document|abstract|acks|acknowledgments|acknowledgements|appendices|itemize|"
                         "enumerate|description|compactitem|compactenum|"
                         "quote|quotation|center|flushleft|flushright|figure|subfigure|wrapfigure|table|"
                         "minipage|multicols|frame|block|columns|column|letter|"
                         "small|footnotesize|sloppypar|theorem|lemma|corollary|proposition|definition|remark|"
                         "example|exercise|problem|solution|proof|claim|"
                         "conjecture|assumption|observation|note|thm|lem|cor|prop|defn|rem",
                         name, length - (length && name[length - 1] == '*'));
}
