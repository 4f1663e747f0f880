#include <jansson.h>

#include "support/support.h"

static const char TINY[] = "--device cpu --threads 1 --arch small --vocab 50";

static double figure(const char *line, const char *key)
{
    json_t *json = json_loads(line, 0, NULL);
    assert_true(json_is_number(json_object_get(json, key)));
    double value = json_number_value(json_object_get(json, key));
    json_decref(json);
    return value;
}

static void shares_are_parts_of_the_whole(void **state)
{
    (void)state;
    const char *lengths = scratch_file("lengths.tsv", "5\t5\n7\t6\n");
    const char *line = run("$GECTRAIN bench apd --int8 --sentences 2 --lengths %s %s", lengths, TINY).out;
    assert_contains(line, "\"precision\": \"int8\"");
    double products = figure(line, "share_in_products"), outside = figure(line, "share_outside_model");
    assert_true(products > 0 && products <= 1 && outside > 0 && outside < 1);
    json_t *json = json_loads(line, 0, NULL), *share;
    const char *op;
    double sum = 0;
    json_object_foreach (json_object_get(json, "share_by_op"), op, share)
        sum += json_number_value(share);
    assert_near(json_number_value(json_object_get(json_object_get(json, "share_by_op"), "matmul")), products,
                0);
    assert_true(json_object_get(json_object_get(json, "share_by_op"), "path_attention") && sum <= 1.01);
    assert_null(json_object_get(json_object_get(json, "share_by_op"), "adam"));
    json_decref(json);
}

static void a_precision_that_the_job_lacks_is_refused(void **state)
{
    (void)state;
    assert_int_equal(run("$GECTRAIN bench train --int8 %s", TINY).status, 2);
    assert_int_equal(run("$GECTRAIN bench decode --precision bf16 %s", TINY).status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_are_parts_of_the_whole),
        cmocka_unit_test(a_precision_that_the_job_lacks_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
