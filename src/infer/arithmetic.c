#include "infer/arithmetic.h"

bool gec_arithmetic_choose(bool int8, bool exact, GecArithmetic *arithmetic, GecError *err)
{
    *arithmetic = int8 ? GEC_ARITHMETIC_INT8 : exact ? GEC_ARITHMETIC_EXACT : GEC_ARITHMETIC_STORED;
    return !(int8 && exact) || gec_fail_usage(err, "exact decoding is in fp32, so it excludes int8");
}

bool gec_takes_int8(GecArithmetic arithmetic, bool was_tuned_in_int8, const GecDevice *device)
{
    return arithmetic == GEC_ARITHMETIC_INT8 ||
           (arithmetic == GEC_ARITHMETIC_STORED && was_tuned_in_int8 && device->gains_by_int8);
}

bool gec_needs_fp32(GecArithmetic arithmetic, const GecDevice *device)
{
    return arithmetic == GEC_ARITHMETIC_EXACT ||
           (arithmetic != GEC_ARITHMETIC_INT8 && !device->gains_by_int8);
}
