// Structs that are written to JSON and read back through one table of their fields, so that a key is spelt
// once.
//
// Any field may be absent: a count is then -1, a real NaN, a text "" (or NULL, when writing), and a pointer
// NULL. Writing leaves such fields out, and reading takes a value of the wrong type for absent.
#pragma once

#include <jansson.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"

// Each comment gives the type of the member.
typedef enum {
    GEC_FIELD_END,     // of a table
    GEC_FIELD_COUNT,   // int64_t
    GEC_FIELD_REAL,    // double
    GEC_FIELD_BOOL,    // bool
    GEC_FIELD_TEXT,    // const char *
    GEC_FIELD_JSON,    // json_t *, borrowed
    GEC_FIELD_OBJECT,  // a struct
    GEC_FIELD_INLINE,  // a struct whose keys stand among its owner's
    GEC_FIELD_TUPLE,   // a struct, as an array
    GEC_FIELD_POINTER, // to a struct
    GEC_FIELD_LIST,    // a GEC_LIST
    GEC_FIELD_MAP,     // a GEC_LIST of structs that start with their key, a `const char *`
} GecFieldKind;

typedef struct GecField {
    const char *key;
    size_t offset;
    GecFieldKind kind;
    const struct GecField *parts; // a struct's table; for a list or a map, the one field of an item
    size_t item_bytes;            // of a pointer, a list or a map
    bool is_optional;             // left out when it is empty
} GecField;

// Starts the row of a member that is named as its key.
#define GEC_FIELD(Type, member, field_kind)                                                                  \
    .key = #member, .offset = offsetof(Type, member), .kind = GEC_FIELD_##field_kind
// Ends the row of a list of structs.
#define GEC_ITEMS(Item, fields)                                                                              \
    .parts = &(const GecField){.kind = GEC_FIELD_OBJECT, .parts = (fields)}, .item_bytes = sizeof(Item)

// Likewise of a GecTextList.
#define GEC_TEXTS .parts = &(const GecField){.kind = GEC_FIELD_TEXT}, .item_bytes = sizeof(const char *)

void gec_record_clear(const GecField *fields, void *record); // makes every field absent
json_t *gec_record_json(const GecField *fields, const void *record, GecError *err);

// Texts point into `json`, which may be NULL. It fails only if memory runs out.
bool gec_record_read(const GecField *fields, const json_t *json, void *record, GecArena *arena,
                     GecError *err);
