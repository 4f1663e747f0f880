#include <stdint.h>

#include "cli/commands.h"
#include "pipeline/alternative.h"
#include "pipeline/pipeline.h"

typedef struct {
    GecPipelineOptions pipeline;
    const char *device, *threads;
} Options;

static bool add_override(GecTextList *words, const char *key, const char *value, GecArena *arena,
                         GecError *err)
{
    return !value || gec_text_list_add(words, gec_arena_printf(arena, err, "%s=%s", key, value), arena, err);
}

static bool run_config(const Options *options, GecTextList words, GecArena *arena, GecError *err)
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
        gec_ranks_barrier(ranks); // so that a fault in the config is told once, by rank 0
    return config && gec_pipeline_run(config, options->pipeline, arena, err);
}

static bool run(const void *flags, GecTextList words, GecArena *arena, GecError *err)
{
    Options options = *(const Options *)flags;
    bool ok = gec_ranks_join(&options.pipeline.ranks, err) && run_config(&options, words, arena, err);
    gec_ranks_leave(options.pipeline.ranks, ok ? NULL : err);
    return ok;
}

static const GecOption FLAGS[] = {
    {"--dry-run", offsetof(Options, pipeline.dry_run), OPTION_BOOL,
     .help = "Check keys, files and sizes, print the plan with its time and memory, and write nothing"},
    {"--redo", offsetof(Options, pipeline.redo), OPTION_BOOL,
     .help = "Replace stages that were made from other settings or data, rather than refuse"},
    {"--device", offsetof(Options, device), OPTION_TEXT, NULL, "Sets run.device",
     .value = "auto|cpu[:openblas|:onednn]|cuda[:N]"},
    {"--threads", offsetof(Options, threads), OPTION_TEXT, NULL, "Sets run.threads", .value = "N"},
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
