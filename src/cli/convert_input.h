// What `convert` reads. Every format becomes M2 blocks, none being dropped: text gives each reference one
// edit that rewrites the whole sentence, and labels give each wrong word an UNK edit.
#pragma once

#include "cli/args.h"
#include "data/m2.h"
#include "score/errant/annotator.h"

typedef enum { INPUT_UNKNOWN = -1, INPUT_M2, INPUT_TSV, INPUT_LABELS, INPUT_PARALLEL } GecInputFormat;

// An unknown `format` is told from the content, and set. Several paths are parallel text.
bool gec_convert_read(GecArgList paths, GecInputFormat *format, GecLanguage language, GecArena *arena,
                      GecM2 *corpus, GecError *err);

// Whether a TSV file that started with these cells would be taken to start with a header.
bool gec_convert_is_header(const char *source, const char *target);
