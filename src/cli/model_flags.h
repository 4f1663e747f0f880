// The flags of every command that runs a model.
#pragma once

#include "cli/args.h"

// Two rows of a flag table, for an options struct with `const char *device` and `int threads`.
// clang-format off
#define GEC_MODEL_FLAGS(Options)                                                                             \
    {"--device", FLAG_TEXT, offsetof(Options, device), "auto|cpu|cuda[:N]", .initial = "auto",               \
     .help = "Where to compute; auto takes a GPU if there is one"},                                          \
    {"--threads", FLAG_INT, offsetof(Options, threads), "N", .initial = "0", .min = 0, .max = 1024,          \
     .help = "CPU threads; 0 takes every core"}
// clang-format on
