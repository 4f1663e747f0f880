// Runs `gectrain score` from a test.
#pragma once

#include <jansson.h>

#include "support/support.h"

static inline Outcome score(const char *arguments)
{
    return run("$GECTRAIN score %s", arguments);
}

// The report lasts until the next call.
static inline json_t *score_json(const char *arguments)
{
    static json_t *report;
    Outcome outcome = score(format("--json %s", arguments));
    if (outcome.status != 0)
        fail_msg("score %s: %s", arguments, outcome.err);
    json_decref(report);
    report = json_loads(outcome.out, 0, NULL);
    assert_non_null(report);
    return report;
}

static inline double number_at(const json_t *object, const char *key)
{
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

// "tp fp fn"
static inline const char *counts_in(const json_t *object)
{
    return format("%.0f %.0f %.0f", number_at(object, "tp"), number_at(object, "fp"),
                  number_at(object, "fn"));
}
