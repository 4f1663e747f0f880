#include "base/random.h"

#include <math.h>

double gec_draw_uniform(GecRandom *random)
{
    return (double)(gec_random_key(random->key, random->n_drawn++) >> 11) * 0x1p-53;
}

double gec_draw_normal(GecRandom *random)
{
    double radius = sqrt(-2 * log(1 - gec_draw_uniform(random)));
    return radius * cos(2 * M_PI * gec_draw_uniform(random));
}

size_t gec_draw_below(GecRandom *random, size_t bound)
{
    return (size_t)(gec_draw_uniform(random) * (double)bound);
}

void gec_shuffle(GecRandom *random, size_t *items, size_t count)
{
    for (size_t n = count; n > 1; n--) {
        size_t pick = gec_draw_below(random, n), item = items[pick];
        items[pick] = items[n - 1];
        items[n - 1] = item;
    }
}
