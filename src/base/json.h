// Small helps for building and writing JSON. jansson gives NULL only when it runs out of memory.
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "base/error.h"

// Of a file or entry from a stranger. Parsing can take a hundred times as much memory.
enum { GEC_MAX_JSON_BYTES = 4 << 20 };

json_t *gec_json_read(const char *path, GecError *err); // within that limit; a new reference

// These fail only if memory runs out, which jansson does not tell from bad text. For that, *value is NULL,
// and `problem`, if given, says why.
bool gec_json_parse(const char *text, size_t size_bytes, size_t flags, json_t **value, json_error_t *problem,
                    GecError *err);
bool gec_json_parse_file(const char *path, json_t **value, json_error_t *problem, GecError *err);

// As json_unpack, which needs memory for an object.
bool gec_json_unpack(json_t *value, GecError *err, const char *format, ...);

// To be freed. In place of json_dumps, which leaves a key out if its buffer cannot grow.
char *gec_json_encode(const json_t *value, size_t flags, GecError *err);

// Passes a new value on, or reports that making it failed.
json_t *gec_json_made(json_t *value, GecError *err);

// The first object with the second's keys added. Takes both references; NULL if either is.
json_t *gec_json_merged(json_t *object, json_t *more);

// Likewise adds a string, unless it is NULL. json_pack's "s*" also leaves a key out when memory runs out.
json_t *gec_json_with_text(json_t *object, const char *key, const char *text);

bool gec_json_dump(FILE *stream, const json_t *value, size_t flags, GecError *err); // and a newline
bool gec_json_print(json_t *value, GecError *err); // to stdout; takes the reference
bool gec_json_write(const char *path, const json_t *value, GecError *err);

const char *gec_json_text(const json_t *object, const char *key); // "" if absent
double gec_json_number(const json_t *object, const char *key);    // NaN if absent
