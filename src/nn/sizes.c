#include "nn/sizes.h"

#include "backend/ops.h"
#include "base/arena.h"

static bool check_range(const char *name, int size, int min, int max, GecError *err)
{
    return (size >= min && size <= max) ||
           gec_fail(err, "%s is %d, but must be from %d to %d", name, size, min, max);
}

bool gec_stack_check(GecStackSizes sizes, GecError *err)
{
    if (!check_range("the number of layers", sizes.n_layers, 1, GEC_MAX_LAYERS, err) ||
        !check_range("the width", sizes.width, 4, GEC_MAX_WIDTH, err) ||
        !check_range("the number of heads", sizes.n_heads, 1, sizes.width, err) ||
        !check_range("the feed-forward width", sizes.ffn_width, 1, GEC_MAX_WIDTH, err) ||
        !check_range("the vocabulary's size", sizes.vocab_size, 5, GEC_MAX_VOCABULARY, err))
        return false;
    if (sizes.head_width)
        return check_range("the width of a head", sizes.head_width, 1,
                           GEC_MIN(GEC_MAX_HEAD_WIDTH, GEC_MAX_WIDTH / sizes.n_heads), err);
    if (sizes.width % 2 || sizes.width % sizes.n_heads)
        return gec_fail(err, "the width, %d, must be even and a multiple of the %d heads", sizes.width,
                        sizes.n_heads);
    return check_range("the width of a head", sizes.width / sizes.n_heads, 1, GEC_MAX_HEAD_WIDTH, err);
}
