#include "score/twister.h"

enum { N = GEC_TWISTER_WORDS, SHIFT = 397 };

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

void gec_twister_seed(GecTwister *twister, uint32_t seed)
{
    uint32_t *state = twister->state;
    state[0] = 19650218;
    for (int i = 1; i < N; i++)
        state[i] = 1812433253 * spread(state[i - 1]) + i;
    int at = 1;
    for (int n = 0; n < N; n++, at = next_seeded(state, at))
        state[at] = (state[at] ^ spread(state[at - 1]) * 1664525) + seed;
    for (int n = 1; n < N; n++, at = next_seeded(state, at))
        state[at] = (state[at] ^ spread(state[at - 1]) * 1566083941) - at;
    state[0] = 0x80000000;
    twister->next = 0;
}

static uint32_t draw_bits(GecTwister *twister)
{
    uint32_t *state = twister->state;
    int at = twister->next;
    twister->next = (at + 1) % N;
    uint32_t joined = (state[at] & 0x80000000) | (state[twister->next] & 0x7FFFFFFF);
    uint32_t x = state[at] = state[(at + SHIFT) % N] ^ joined >> 1 ^ (joined & 1) * 0x9908B0DF;
    x ^= x >> 11;
    x ^= x << 7 & 0x9D2C5680;
    x ^= x << 15 & 0xEFC60000;
    return x ^ x >> 18;
}

double gec_twister_uniform(GecTwister *twister)
{
    uint64_t high = draw_bits(twister) >> 5;
    uint64_t low = draw_bits(twister) >> 6;
    return (double)(high << 26 | low) * 0x1p-53;
}

uint32_t gec_twister_below(GecTwister *twister, uint32_t bound)
{
    uint32_t pick;
    do
        pick = draw_bits(twister) >> __builtin_clz(bound);
    while (pick >= bound);
    return pick;
}
