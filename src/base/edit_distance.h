// The Levenshtein distance between two sequences of characters.
#pragma once

#include <stddef.h>
#include <stdint.h>

// An insertion or a deletion costs 1. `row` is working memory for n_b + 1 values.
uint32_t gec_edit_distance(const int32_t *a, size_t n_a, const int32_t *b, size_t n_b,
                           uint32_t substitution_cost, uint32_t *row);
