// Writes values of a JSON object into HTML or SVG. What is absent shows as a dash.
#pragma once

#include <jansson.h>
#include <stdio.h>

void gec_markup_text(FILE *out, const char *text);       // escaped, for content or a quoted attribute
void gec_markup_digest(FILE *out, const char *hex);      // its first digits
void gec_markup_shell_word(FILE *out, const char *text); // quoted too, if a shell would need it

void gec_markup_value(FILE *out, const json_t *value);
void gec_markup_count(FILE *out, const json_t *value);   // 12,345
void gec_markup_percent(FILE *out, const json_t *value); // 0.5 as 50.00
void gec_markup_duration(FILE *out, const json_t *seconds);

const char *gec_json_text(const json_t *object, const char *key); // "" if absent
double gec_json_number(const json_t *object, const char *key);    // NaN if absent
