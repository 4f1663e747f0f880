// The scanner of each format. Each adds the passages of all of `prose->source`.
#pragma once

#include "text/markup/prose.h"

enum { GEC_MAX_MARKUP_DEPTH = 512 };

void gec_scan_markdown(GecProse *prose);
void gec_scan_html(GecProse *prose);
void gec_scan_latex(GecProse *prose);
void gec_scan_email(GecProse *prose);

// Whether the body of the LaTeX environment with this name is prose.
bool gec_latex_holds_prose(const char *name, size_t length);
