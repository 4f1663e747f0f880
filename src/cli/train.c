#include <stdint.h>

#include "cli/commands.h"
#include "train/pipeline/pipeline.h"

static bool run(const void *options, GecArgList operands, GecArena *arena, GecError *err)
{
    const GecConfig *config =
        gec_config_read(operands.items[0], operands.items + 1, operands.count - 1, arena, err);
    return config && gec_pipeline_run(config, *(const GecPipelineOptions *)options, arena, err);
}

static const GecFlag FLAGS[] = {
    {"--dry-run", FLAG_BOOL, offsetof(GecPipelineOptions, dry_run),
     .help = "Check keys, files and sizes, print the plan with its time and memory, and write nothing"},
    {"--redo", FLAG_BOOL, offsetof(GecPipelineOptions, redo),
     .help = "Replace stages that were made from other settings or data, rather than refuse"},
    {0},
};

const GecCommand gec_command_train = {
    .name = "",
    .operands = "CONFIG [section.key=value...]",
    .summary = "Runs every stage that the config has, in order. Run again, it resumes.",
    .details = "gectrain options lists the keys; run.device and run.threads choose where it computes.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(GecPipelineOptions),
    .run = run,
};
