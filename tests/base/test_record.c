#include <math.h>

#include "base/record.h"
#include "support/runs.h"

typedef struct {
    int64_t count;
    double share;
} Item;

typedef struct {
    const char *name;
    Item best;
    GEC_LIST(Item) items;
} Record;

static const GecField ITEM[] = {{GEC_FIELD(Item, count, COUNT)}, {GEC_FIELD(Item, share, REAL)}, {0}};
static const GecField RECORD[] = {{GEC_FIELD(Record, name, TEXT)},
                                  {GEC_FIELD(Record, best, OBJECT), .parts = ITEM},
                                  {GEC_FIELD(Record, items, LIST), GEC_ITEMS(Item, ITEM)},
                                  {0}};

static void a_record_is_written_as_it_was_read(void **state)
{
    (void)state;
    GecError err;
    Record record;
    json_t *json = parse_json("{\"name\": \"a\", \"best\": {\"count\": 0, \"share\": 0.5}, \"items\": "
                              "[{\"count\": 3}, {\"share\": 0.0}]}");
    assert_ok(gec_record_read(RECORD, json, &record, test_arena(), &err));
    assert_int_equal(record.items.count, 2);
    assert_int_equal(record.items.items[0].count, 3);
    json_t *written = gec_record_json(RECORD, &record, &err);
    assert_true(json_equal(written, json));
    json_decref(written);
}

static void a_value_of_the_wrong_type_is_absent(void **state)
{
    (void)state;
    GecError err;
    Record record;
    json_t *json = parse_json("{\"name\": 1, \"best\": {\"count\": \"x\", \"share\": []}, \"items\": 7}");
    assert_ok(gec_record_read(RECORD, json, &record, test_arena(), &err));
    assert_string_equal(record.name, "");
    assert_int_equal(record.best.count, -1);
    assert_true(isnan(record.best.share));
    assert_int_equal(record.items.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_is_written_as_it_was_read),
        cmocka_unit_test(a_value_of_the_wrong_type_is_absent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
