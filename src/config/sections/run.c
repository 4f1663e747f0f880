#include "config/sections/run.h"
#include "config/sections/rows.h"

// clang-format off
static const GecOption RUN[] = {
    {KEY(GecRunSection, dir), OPTION_TEXT, NULL,
     "Folder for the model, results, report, log and checkpoints", .if_unset = "runs/NAME, for NAME.ini"},
    {KEY(GecRunSection, seed), OPTION_INT, "1", "Seed of all randomness"},
    {KEY(GecRunSection, device), OPTION_DEVICE, "auto", "Where to compute; auto takes a GPU if there is one"},
    {KEY(GecRunSection, threads), OPTION_INT, "0", "CPU threads; 0 uses every core", .max = 1024},
    {KEY(GecRunSection, precision), OPTION_CHOICE, "auto",
     "Of the CPU's matrix products in training; bf16 needs AVX-512 BF16, int16 needs AVX2, and auto takes "
     "the fastest. A GPU always uses bf16", .value = "fp32|bf16|int16|auto"},
    {KEY(GecRunSection, share), OPTION_BOOL, "true",
     "Share finished stages with the runs beside run.dir, through a folder .shared"},
    {KEY(GecRunSection, checkpoint_minutes), OPTION_REAL, "10",
     "Time between checkpoints; 0 writes one after every update"},
    {KEY(GecRunSection, cpu_alternative), OPTION_TEXT, NULL,
     "The config that runs in place of this one if run.device is auto and there is no GPU; a config that "
     "includes this one does not switch", .if_unset = "none"},
};

// clang-format on

const GecSection gec_section_run = {"run", RUN, GEC_COUNT(RUN), "Where and how the run works."};
