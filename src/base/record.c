#include "base/record.h"

#include <math.h>
#include <string.h>

#include "base/json.h"

typedef GEC_LIST(char) Items; // any list

static Items items_of(const char *member)
{
    Items items;
    memcpy(&items, member, sizeof items);
    return items;
}

static const void *pointer_of(const char *member)
{
    const void *pointer;
    memcpy((void *)&pointer, member, sizeof pointer);
    return pointer;
}

static bool is_absent(const GecField *field, const char *member)
{
    switch (field->kind) {
    case GEC_FIELD_COUNT:
        return *(const int64_t *)member < 0;
    case GEC_FIELD_REAL:
        return !isfinite(*(const double *)member);
    case GEC_FIELD_TEXT:
        return !pointer_of(member) || !*(const char *)pointer_of(member);
    case GEC_FIELD_JSON:
    case GEC_FIELD_POINTER:
        return !pointer_of(member);
    case GEC_FIELD_TUPLE:
        return is_absent(field->parts, member + field->parts->offset);
    default:
        return false;
    }
}

static json_t *write_value(const GecField *field, const char *member);

// Each gives NULL if memory runs out.
static json_t *write_object(const GecField *fields, const char *record)
{
    json_t *object = json_object();
    for (const GecField *field = fields; object && field->kind; field++) {
        if (is_absent(field, record + field->offset))
            continue;
        json_t *value = write_value(field, record + field->offset);
        if (value && field->is_optional && !json_array_size(value) && !json_object_size(value))
            json_decref(value);
        else if ((field->kind == GEC_FIELD_INLINE ? json_object_update_new(object, value)
                                                  : json_object_set_new(object, field->key, value)) != 0)
            json_decrefp(&object);
    }
    return object;
}

static json_t *write_tuple(const GecField *fields, const char *record)
{
    json_t *array = json_array();
    for (const GecField *field = fields; array && field->kind; field++)
        if (json_array_append_new(array, write_value(field, record + field->offset)) != 0)
            json_decrefp(&array);
    return array;
}

static json_t *write_items(const GecField *field, Items items)
{
    bool is_map = field->kind == GEC_FIELD_MAP;
    json_t *all = is_map ? json_object() : json_array();
    for (size_t i = 0; all && i < items.count; i++) {
        const char *item = items.items + i * field->item_bytes;
        json_t *value = write_value(field->parts, item + field->parts->offset);
        if ((is_map ? json_object_set_new(all, pointer_of(item), value)
                    : json_array_append_new(all, value)) != 0)
            json_decrefp(&all);
    }
    return all;
}

static json_t *write_value(const GecField *field, const char *member)
{
    if (is_absent(field, member))
        return json_null();
    switch (field->kind) {
    case GEC_FIELD_COUNT:
        return json_integer(*(const int64_t *)member);
    case GEC_FIELD_REAL:
        return json_real(*(const double *)member);
    case GEC_FIELD_BOOL:
        return json_boolean(*(const bool *)member);
    case GEC_FIELD_TEXT:
        return json_string(pointer_of(member));
    case GEC_FIELD_JSON:
        return json_incref((json_t *)pointer_of(member));
    case GEC_FIELD_TUPLE:
        return write_tuple(field->parts, member);
    case GEC_FIELD_POINTER:
        return write_object(field->parts, pointer_of(member));
    case GEC_FIELD_LIST:
    case GEC_FIELD_MAP:
        return write_items(field, items_of(member));
    default:
        return write_object(field->parts, member);
    }
}

json_t *gec_record_json(const GecField *fields, const void *record, GecError *err)
{
    return gec_json_made(write_object(fields, record), err);
}

static bool read_value(const GecField *field, const json_t *value, char *member, GecArena *arena,
                       GecError *err);

static bool read_items(const GecField *field, const json_t *all, char *member, GecArena *arena, GecError *err)
{
    bool is_map = field->kind == GEC_FIELD_MAP;
    Items items = {.count = is_map ? json_object_size(all) : json_array_size(all)};
    items.capacity = items.count;
    bool ok = !items.count || (items.items = gec_arena_alloc(arena, items.count, field->item_bytes, err));
    memcpy(member, &items, sizeof items);
    void *entry = json_object_iter((json_t *)all);
    for (size_t i = 0; ok && i < items.count; i++, entry = json_object_iter_next((json_t *)all, entry)) {
        char *item = items.items + i * field->item_bytes;
        if (is_map)
            *(const char **)item = json_object_iter_key(entry);
        ok = read_value(field->parts, is_map ? json_object_iter_value(entry) : json_array_get(all, i),
                        item + field->parts->offset, arena, err);
    }
    return ok;
}

static bool read_value(const GecField *field, const json_t *value, char *member, GecArena *arena,
                       GecError *err)
{
    double number = json_is_number(value) ? json_number_value(value) : NAN;
    void *pointer = NULL;
    bool ok = true;
    switch (field->kind) {
    case GEC_FIELD_COUNT:
        *(int64_t *)member =
            number >= 0 && number <= 1e15 ? (int64_t)number : -1; // so that sums cannot overflow
        return true;
    case GEC_FIELD_REAL:
        *(double *)member = number;
        return true;
    case GEC_FIELD_BOOL:
        *(bool *)member = json_is_true(value);
        return true;
    case GEC_FIELD_TEXT:
        *(const char **)member = json_is_string(value) ? json_string_value(value) : "";
        return true;
    case GEC_FIELD_JSON:
        *(json_t **)member = (json_t *)value;
        return true;
    case GEC_FIELD_TUPLE:
        for (const GecField *part = field->parts; ok && part->kind; part++)
            ok = read_value(part, json_array_get(value, part - field->parts), member + part->offset, arena,
                            err);
        return ok;
    case GEC_FIELD_POINTER:
        ok = !json_is_object(value) || ((pointer = gec_arena_alloc(arena, 1, field->item_bytes, err)) &&
                                        gec_record_read(field->parts, value, pointer, arena, err));
        memcpy(member, (const void *)&pointer, sizeof pointer);
        return ok;
    case GEC_FIELD_LIST:
    case GEC_FIELD_MAP:
        return read_items(field, value, member, arena, err);
    default:
        return gec_record_read(field->parts, value, member, arena, err);
    }
}

bool gec_record_read(const GecField *fields, const json_t *json, void *record, GecArena *arena, GecError *err)
{
    bool ok = true;
    for (const GecField *field = fields; ok && field->kind; field++)
        ok = read_value(field, field->kind == GEC_FIELD_INLINE ? json : json_object_get(json, field->key),
                        (char *)record + field->offset, arena, err);
    return ok;
}

void gec_record_clear(const GecField *fields, void *record)
{
    gec_record_read(fields, NULL, record, NULL, NULL); // which allocates nothing
}
