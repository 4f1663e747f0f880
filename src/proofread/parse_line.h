// Reads lines, raw or tokenised, into sentences, and finds what in them must be left alone.
#pragma once

#include "infer/corrector.h"
#include "infer/guards.h"
#include "proofread/spacing.h"
#include "text/protect.h"
#include "text/sentences.h"

enum { GEC_MAX_CARRIED_BYTES = 400 };

// The caller sets the first four fields. The rest is state from earlier lines. Input may be streamed, so no
// line depends on a later one.
typedef struct {
    GecCorrector *corrector;
    GecKeepList *keep_list;
    bool is_tokenized, edits_all; // with the latter, nothing is protected by default
    GecTypography typography;
    GecCodeBlocks code;
    bool is_in_sentence;
    char carried[GEC_MAX_CARRIED_BYTES + 1]; // the sentence that a wrapped line left open
} GecLineParser;

// A line. If its first sentence began on earlier lines, that beginning is carried over and put before it.
typedef struct {
    GecWrittenLine written;
    size_t n_carried_bytes, n_carried_tokens; // the model reads these, but may not edit them
    GecGuardedLine guarded;
    GecSentences sentences;
} GecParsedLine;

bool gec_parse_line(GecLineParser *parser, const char *line, GecArena *arena, GecParsedLine *parsed,
                    GecError *err);
