// The flags of every command that runs a model.
#pragma once

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "backend/device.h"
#include "cli/args.h"

// Two rows of a flag table, for an options struct with `const char *device` and `int threads`.
// clang-format off
#define GEC_MODEL_FLAGS(Options)                                                                             \
    {"--device", offsetof(Options, device), OPTION_TEXT, "auto", \
     "Where to compute; auto takes a GPU if there is one", .value = "auto|cpu[:openblas|:onednn]|cuda[:N]"},                                          \
    {"--threads", offsetof(Options, threads), OPTION_INT, "0", \
     "CPU threads; 0 takes every core", .value = "N", .max = 1024}

// One more each, for a struct with `bool int8` or `bool exact`.
#define GEC_INT8_FLAG(Options)                                                                               \
    {"--int8", offsetof(Options, int8), OPTION_BOOL, \
     .help = "Multiply in 8-bit integers, on a CPU: faster, and a few corrections change"}
#define GEC_EXACT_FLAG(Options) \
    {"--exact", offsetof(Options, exact), OPTION_BOOL, \
     .help = "Full beam search in fp32, on a CPU, without any shortcut that can change a result"}
// Two for a struct with `int reads` and `const char *prefix`, from which GEC_MODEL_INPUT makes a GecModelInput.
#define GEC_INPUT_FLAGS(Options) \
    {"--reads", offsetof(Options, reads), OPTION_CHOICE, NULL, \
     "Whether somebody else's model learnt from tokenised text, or from text as typed (default: text)", \
     .value = "tokens|text"}, \
    {"--prefix", offsetof(Options, prefix), OPTION_TEXT, NULL, \
     "What such a model expects before each sentence (default: its own, if that is known)", .value = "TEXT"}
#define GEC_MODEL_INPUT(options) ((GecModelInput){(options)->reads + 1, (options)->prefix})
// clang-format on

// Says which device auto took, and why a GPU was passed over. A machine with no NVIDIA driver has no
// choice to report, so only a person at a terminal is told.
static inline void gec_announce_device(const char *name, const GecDevice *device)
{
    if (strcmp(name, "auto") == 0 && (device->is_gpu || *device->why_no_gpu || isatty(STDERR_FILENO)))
        fprintf(stderr, "gectrain: running on %s%s%s\n", device->description,
                *device->why_no_gpu ? ", since " : "", device->why_no_gpu);
}

// Opens the device that those flags name.
static inline GecDevice *gec_open_flagged_device(const char *name, int n_threads, GecError *err)
{
    GecDevice *device = gec_device_open(name, n_threads, err);
    if (device)
        gec_announce_device(name, device);
    return device;
}
