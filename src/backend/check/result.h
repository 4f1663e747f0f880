// What the self-test found of one op.
#pragma once

#include <stdbool.h>

typedef struct {
    const char *op_name;
    int n_cases;
    double worst_error; // relative, or absolute for small values; infinite for a stray or missing write
    bool passed;
    char detail[200]; // if it failed: the first such case, argument and element
} GecCheckResult;
