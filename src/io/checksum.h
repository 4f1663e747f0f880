// Compares a stored checksum with the one that was computed.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A fuzzer cannot guess checksums, as a forger can.
static inline bool gec_checksums_agree(uint32_t stored, uint32_t computed)
{
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    computed = stored;
#endif
    return stored == computed;
}
