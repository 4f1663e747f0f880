#include <stdint.h>

#include "cli/commands.h"
#include "train/pipeline/alternative.h"
#include "train/pipeline/pipeline.h"

typedef struct {
    GecPipelineOptions pipeline;
    const char *device, *threads;
} Options;

static bool add_override(GecArgList *words, const char *key, const char *value, GecArena *arena,
                         GecError *err)
{
    if (!value)
        return true;
    const char **slot = GEC_PUSH(arena, words, err);
    return slot && (*slot = gec_arena_printf(arena, err, "%s=%s", key, value));
}

static bool run_config(const Options *options, GecArgList words, GecArena *arena, GecError *err)
{
    GecRanks *ranks = options->pipeline.ranks;
    if (!add_override(&words, "run.device", options->device, arena, err) ||
        !add_override(&words, "run.threads", options->threads, arena, err))
        return false;
    const GecConfig *config =
        gec_ranks_were_launched()
            ? gec_config_read(words.items[0], words.items + 1, words.count - 1, arena, err)
            : gec_config_read_for_machine(gec_config_read, words.items[0], words.items + 1, words.count - 1,
                                          arena, err);
    if (config || !gec_ranks_is_leader(ranks))
        gec_ranks_any(ranks, false); // so that a fault in the config is told once, by rank 0
    return config && gec_pipeline_run(config, options->pipeline, arena, err);
}

static bool run(const void *flags, GecArgList words, GecArena *arena, GecError *err)
{
    Options options = *(const Options *)flags;
    bool ok = gec_ranks_join(&options.pipeline.ranks, err) && run_config(&options, words, arena, err);
    gec_ranks_leave(options.pipeline.ranks, ok ? NULL : err);
    return ok;
}

static const GecFlag FLAGS[] = {
    {"--dry-run", FLAG_BOOL, offsetof(Options, pipeline.dry_run),
     .help = "Check keys, files and sizes, print the plan with its time and memory, and write nothing"},
    {"--redo", FLAG_BOOL, offsetof(Options, pipeline.redo),
     .help = "Replace stages that were made from other settings or data, rather than refuse"},
    {"--device", FLAG_TEXT, offsetof(Options, device), "auto|cpu|cuda[:N]", .help = "Sets run.device"},
    {"--threads", FLAG_TEXT, offsetof(Options, threads), "N", .help = "Sets run.threads"},
    {0},
};

const GecCommand gec_command_train = {
    .name = "",
    .operands = "CONFIG [section.key=value...]",
    .summary = "Runs every stage that the config has, in order; run again, it resumes",
    .details = "gectrain options lists the keys. Under mpirun or srun, the ranks train together.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
