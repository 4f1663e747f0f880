#include "base/edit_distance.h"

#include "base/arena.h"

uint32_t gec_edit_distance(const int32_t *a, size_t n_a, const int32_t *b, size_t n_b,
                           uint32_t substitution_cost, uint32_t *row)
{
    for (size_t j = 0; j <= n_b; j++)
        row[j] = j;
    for (size_t i = 0; i < n_a; i++) {
        uint32_t diagonal = row[0]++;
        for (size_t j = 0; j < n_b; j++) {
            uint32_t across = diagonal + (a[i] == b[j] ? 0 : substitution_cost);
            diagonal = row[j + 1];
            row[j + 1] = GEC_MIN(across, GEC_MIN(row[j], diagonal) + 1);
        }
    }
    return row[n_b];
}
