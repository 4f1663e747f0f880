// What a line of plain text is, judged by itself.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Without its line end. The text goes on to a NUL.
typedef struct {
    const char *start, *end;
} GecTextLine;

GecTextLine gec_text_line_at(const char *start);
const char *gec_text_line_next(GecTextLine line); // the start of the next one, or the NUL

bool gec_line_starts_with(GecTextLine line, const char *prefix); // in any letter case
bool gec_line_has(GecTextLine line, const char *part);           // likewise
bool gec_line_ends_with(GecTextLine line, const char *suffix);   // but for white space
bool gec_line_is_blank(GecTextLine line);
size_t gec_line_width(GecTextLine line);  // in characters
size_t gec_line_indent(GecTextLine line); // in columns

GecTextLine gec_line_unindented(GecTextLine line);
GecTextLine gec_line_unquoted(GecTextLine line); // also without the '>' of quotations
GecTextLine gec_line_unmarked(GecTextLine line); // also without "- ", "2. " or "## "

// Such as "====", which may underline a heading.
bool gec_line_is_rule(GecTextLine line);

// A comment, a directive, a prompt, a subtitle's times, a table's row or a statement.
bool gec_line_is_code(GecTextLine line);

bool gec_line_ends_sentence(GecTextLine line); // an abbreviation's stop does not
bool gec_line_looks_like_prose(GecTextLine line);

// Of `key = value`, `"key": "value",` or a message catalogue's `msgstr "value"`. Returns whether the line is
// such, and sets *value, within any quotes, if that is prose.
bool gec_line_has_value(GecTextLine line, GecTextLine *value);
