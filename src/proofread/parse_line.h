// Reads a passage of raw text, or a tokenised line, into sentences, and finds what must be left alone.
#pragma once

#include "infer/corrector.h"
#include "infer/guards.h"
#include "proofread/spacing.h"
#include "proofread/token_traits.h"
#include "text/markup/prose.h"
#include "text/protect.h"
#include "text/sentences.h"

// The caller sets the first three fields. The rest is state from earlier passages.
typedef struct {
    GecCorrector *corrector;
    GecKeepList *keep_list;
    bool edits_all; // so nothing is protected by default
    GecTypography typography;
    bool is_in_sentence;
} GecLineParser;

typedef struct {
    GecWrittenLine written;
    GecGuardedLine guarded;
    GecSentences sentences; // to correct
    GecTokenTraits *traits; // NULL for a tokenised line
    size_t n_foreign;       // sentences in another language, which are left out
} GecParsedLine;

bool gec_parse_tokenized(const GecLineParser *parser, const char *line, GecArena *arena,
                         GecParsedLine *parsed, GecError *err);
bool gec_parse_passage(GecLineParser *parser, const GecPassage *passage, GecArena *arena,
                       GecParsedLine *parsed, GecError *err);
