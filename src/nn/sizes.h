// The limits on a model's sizes, whether they come from a config or from a stranger's file.
#pragma once

#include "base/error.h"

enum { GEC_MAX_LAYERS = 96, GEC_MAX_WIDTH = 1 << 15, GEC_MAX_VOCABULARY = 1 << 20 };

typedef struct {
    int n_layers, width, n_heads, ffn_width, vocab_size;
    int head_width; // 0 for the width shared among the heads
} GecStackSizes;

bool gec_stack_check(GecStackSizes sizes, GecError *err);
