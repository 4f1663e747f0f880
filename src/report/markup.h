// Writes values into HTML or SVG. One that is absent shows as a dash.
#pragma once

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

void gec_markup_text(FILE *out, const char *text);       // escaped, for content or a quoted attribute
void gec_markup_name(FILE *out, const char *text);       // likewise, but "" is absent
void gec_markup_digest(FILE *out, const char *hex);      // its first digits
void gec_markup_shell_word(FILE *out, const char *text); // quoted too, if a shell would need it
void gec_markup_setting(FILE *out, const json_t *value);
void gec_markup_number(FILE *out, double value);
void gec_markup_count(FILE *out, int64_t count);  // 12,345
void gec_markup_percent(FILE *out, double share); // 0.5 as 50.00
void gec_markup_duration(FILE *out, double seconds);
