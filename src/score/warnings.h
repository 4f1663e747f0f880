// Signs that a score, though counted rightly, does not mean what its user thinks.
#pragma once

#include "data/corpus/m2.h"

typedef GEC_LIST(const char *) GecWarnings;

// `message` may be the NULL of a failed gec_arena_printf.
bool gec_warnings_add(GecWarnings *warnings, const char *message, GecArena *arena, GecError *err);
#define gec_warn(warnings, arena, err, ...)                                                                  \
    gec_warnings_add(warnings, gec_arena_printf(arena, err, __VA_ARGS__), arena, err)

// One kind of finding, reported once with its first place.
typedef struct {
    size_t count, first_line;
} GecFindings;

void gec_findings_note(GecFindings *findings, size_t line);
bool gec_findings_warn(GecFindings findings, const char *name, const char *what, GecWarnings *warnings,
                       GecArena *arena, GecError *err);

// Repeated edits, and spans outside their sentence.
bool gec_check_edits(const GecM2 *m2, GecWarnings *warnings, GecArena *arena, GecError *err);

// What a decoder leaves behind: subword marks, special tokens and line numbers. There is a line for each
// block.
bool gec_check_residue(const GecM2 *gold, GecLines hypotheses, const char *name, GecWarnings *warnings,
                       GecArena *arena, GecError *err);

// Lines that are empty, tokenised unlike the source, or paired with the wrong source. `hypotheses` has one
// for each block.
bool gec_check_hypotheses(const GecM2 *gold, const GecWords *hypotheses, const char *name,
                          GecWarnings *warnings, GecArena *arena, GecError *err);
