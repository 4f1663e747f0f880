// Reads lines, raw or tokenised, into sentences, and finds what in them must be left alone.
#pragma once

#include "infer/corrector.h"
#include "infer/guards.h"
#include "proofread/spacing.h"
#include "text/protect.h"
#include "text/sentences.h"

enum { GEC_MAX_CONTEXT_BYTES = 400 };

// Starts with its first four fields set. The others carry what earlier lines showed: a line is answered
// before the next is read, so none can depend on a later one.
typedef struct {
    GecCorrector *corrector;
    GecKeepList *keep_list;
    bool is_tokenized, edits_all; // with the latter, nothing is protected by default
    GecTypography typography;
    GecCodeBlocks code;
    bool is_in_sentence;
    char context[GEC_MAX_CONTEXT_BYTES + 1]; // the sentence that a wrapped line left open
} GecContextReader;

// A line, after the start of its first sentence if that stood on earlier lines.
typedef struct {
    GecWrittenLine written;
    size_t n_context_bytes, n_context_tokens; // of that start, which is only there to be read
    GecGuardedLine guarded;
    GecSentences sentences;
} GecLineContext;

bool gec_line_context_read(GecContextReader *reader, const char *line, GecArena *arena,
                           GecLineContext *context, GecError *err);
