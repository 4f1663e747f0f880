#include "base/mt19937.h"

enum { N = GEC_MT19937_WORDS, SHIFT = 397 };

static uint32_t spread(uint32_t word)
{
    return word ^ word >> 30;
}

// Seeding goes round and round words 1 to N - 1.
static int next_seeded(uint32_t *state, int at)
{
    if (at + 1 < N)
        return at + 1;
    state[0] = state[N - 1];
    return 1;
}

void gec_mt19937_seed(GecMt19937 *generator, uint32_t seed)
{
    uint32_t *state = generator->state;
    state[0] = 19650218;
    for (int i = 1; i < N; i++)
        state[i] = 1812433253 * spread(state[i - 1]) + i;
    int at = 1;
    for (int n = 0; n < N; n++, at = next_seeded(state, at))
        state[at] = (state[at] ^ spread(state[at - 1]) * 1664525) + seed;
    for (int n = 1; n < N; n++, at = next_seeded(state, at))
        state[at] = (state[at] ^ spread(state[at - 1]) * 1566083941) - at;
    state[0] = 0x80000000;
    generator->next = 0;
}

static uint32_t draw_bits(GecMt19937 *generator)
{
    uint32_t *state = generator->state;
    int at = generator->next;
    generator->next = (at + 1) % N;
    uint32_t joined = (state[at] & 0x80000000) | (state[generator->next] & 0x7FFFFFFF);
    uint32_t x = state[at] = state[(at + SHIFT) % N] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF;
    x ^= x >> 11;
    x ^= x << 7 & 0x9D2C5680;
    x ^= x << 15 & 0xEFC60000;
    return x ^ x >> 18;
}

double gec_mt19937_uniform(GecMt19937 *generator)
{
    uint64_t high = draw_bits(generator) >> 5;
    uint64_t low = draw_bits(generator) >> 6;
    return (double)(high << 26 | low) * 0x1p-53;
}

uint32_t gec_mt19937_below(GecMt19937 *generator, uint32_t bound)
{
    uint32_t pick;
    do
        pick = draw_bits(generator) >> __builtin_clz(bound);
    while (pick >= bound);
    return pick;
}
