#include <string.h>
#include <strings.h>

#include "base/choice.h"
#include "base/files.h"
#include "cli/commands.h"
#include "pipeline/alternative.h"
#include "pipeline/pipeline.h"
#include "report/comparison.h"

typedef struct {
    int format, paper, n_seeds;
    GecTextList settings;
    const char *device, *threads;
    GecPipelineOptions pipeline;
} Options;

#define FIELD(name) offsetof(Options, name)

static const GecOption FLAGS[] = {
    {"--format", FIELD(format), OPTION_CHOICE, "text", "How to write the table",
     .value = GEC_OUTPUT_FORMAT_CHOICES},
    {"--paper", FIELD(paper), OPTION_CHOICE, NULL,
     "Show all of that paper's rows; with no RUN, run its configs for them", .value = GEC_PAPER_CHOICES},
    {"--lambda", FIELD(settings), OPTION_LIST, NULL,
     "A row for this setting; may repeat (default: the paper's, or plain and balance)",
     .value = GEC_SETTING_CHOICES},
    {"--seeds", FIELD(n_seeds), OPTION_INT, "1",
     "Run each config, but an ensemble, with N seeds; the later ones in DIR-seedK", .value = "N", .min = 1,
     .max = 100},
    {"--dry-run", FIELD(pipeline.dry_run), OPTION_BOOL,
     .help = "Only check the configs and print their plans"},
    {"--redo", FIELD(pipeline.redo), OPTION_BOOL,
     .help = "Replace stages that were made from other settings or data, rather than refuse"},
    {"--device", FIELD(device), OPTION_TEXT, NULL, "Sets run.device",
     .value = "auto|cpu[:openblas|:onednn]|cuda[:N]"},
    {"--threads", FIELD(threads), OPTION_TEXT, NULL, "Sets run.threads", .value = "N"},
    {0},
};

typedef struct {
    GecFinishedRun run;
    const GecConfig *config; // if it is to be run first
} Entry;

typedef struct {
    const Options *options;
    GecTextList sources, overrides;
    GEC_LIST(Entry) entries;
    GecArena *arena;
} Job;

static bool add_override(Job *job, const char *key, const char *value, GecError *err)
{
    return !value ||
           gec_text_list_add(&job->overrides, gec_arena_printf(job->arena, err, "%s=%s", key, value),
                             job->arena, err);
}

static bool sort_operands(Job *job, GecTextList operands, GecError *err)
{
    const Options *options = job->options;
    bool ok = true;
    for (size_t i = 0; ok && i < operands.count; i++) {
        const char *word = operands.items[i];
        bool is_override = word[strcspn(word, "/=")] == '=' && !gec_file_exists(word);
        ok = gec_text_list_add(is_override ? &job->overrides : &job->sources, word, job->arena, err);
    }
    ok = ok && add_override(job, "run.device", options->device, err) &&
         add_override(job, "run.threads", options->threads, err);
    if (!ok || job->sources.count)
        return ok;
    for (const GecPublishedRow *row = gec_published_rows; ok && row->config; row++)
        if ((int)row->paper == options->paper && row->setting == GEC_PLAIN)
            ok = gec_text_list_add(&job->sources,
                                   gec_arena_printf(job->arena, err, "configs/%s.ini", row->config),
                                   job->arena, err);
    return ok && (job->sources.count || gec_fail_usage(err, "expected a run, a config or --paper"));
}

static bool add_entry(Job *job, const char *folder, const GecConfig *config, GecError *err)
{
    for (size_t i = 0; config && i < job->entries.count; i++)
        if (job->entries.items[i].config && strcmp(job->entries.items[i].run.folder, folder) == 0)
            return gec_fail_usage(err, "%s and %s would both run in %s", job->entries.items[i].config->path,
                                  config->path, folder);
    Entry *entry = GEC_PUSH(job->arena, &job->entries, err);
    if (!entry)
        return false;
    *entry = (Entry){{.folder = folder}, config};
    return config || gec_results_read(folder, job->arena, &entry->run.results, err);
}

static const GecConfig *read_config(const Job *job, const char *path, GecError *err)
{
    GecConfigReader *read = gec_config_read_as_one_of_many;
    GecTextList overrides = job->overrides;
    return job->options->paper >= 0
               ? read(path, overrides.items, overrides.count, job->arena, err)
               : gec_config_read_for_machine(read, path, overrides.items, overrides.count, job->arena, err);
}

static bool add_seeds(Job *job, const char *path, GecError *err)
{
    const GecConfig *first = read_config(job, path, err);
    bool ok = first && add_entry(job, first->run.dir, first, err);
    if (!ok || first->ensemble.enabled)
        return ok;
    int length = (int)strlen(first->run.dir);
    while (length > 1 && first->run.dir[length - 1] == '/')
        length--;
    for (long long seed = first->run.seed + 1LL; ok && seed - first->run.seed < job->options->n_seeds;
         seed++) {
        const char *folder = gec_arena_printf(job->arena, err, "%.*s-seed%lld", length, first->run.dir, seed);
        const char *number = gec_arena_printf(job->arena, err, "%lld", seed);
        const GecConfig *config;
        ok = folder && number && add_override(job, "run.dir", folder, err) &&
             add_override(job, "run.seed", number, err) &&
             (config = gec_config_read_as_one_of_many(first->path, job->overrides.items, job->overrides.count,
                                                      job->arena, err)) &&
             add_entry(job, folder, config, err);
        job->overrides.count -= ok ? 2 : 0;
    }
    return ok;
}

// Every config is read, and every finished run too, before the first starts.
static bool find_entries(Job *job, GecError *err)
{
    bool ok = true, has_config = false;
    for (size_t i = 0; ok && i < job->sources.count; i++) {
        const char *path = job->sources.items[i], *dot = strrchr(path, '.');
        bool is_config = dot && strcasecmp(dot, ".ini") == 0 && !gec_is_folder(path);
        has_config |= is_config;
        ok = is_config ? add_seeds(job, path, err) : add_entry(job, path, NULL, err);
    }
    return ok &&
           (has_config || (!job->overrides.count && job->options->n_seeds == 1) ||
            gec_fail_usage(err, "--seeds and settings are for configs, but there are only finished runs"));
}

static bool run_configs(Job *job, GecError *err)
{
    GecPipelineOptions pipeline = job->options->pipeline;
    pipeline.out = pipeline.dry_run ? stdout : stderr;
    pipeline.forecast = &(GecForecast){.arena = job->arena};
    bool ok = true;
    for (Entry *entry = job->entries.items; ok && entry < job->entries.items + job->entries.count; entry++) {
        if (!entry->config)
            continue;
        GecArena *arena = gec_arena_new(err);
        ok = arena && (gec_pipeline_run(entry->config, pipeline, arena, err) ||
                       gec_fail_within(err, "%s", entry->run.folder));
        gec_arena_free(arena);
        ok = ok &&
             (pipeline.dry_run || gec_results_read(entry->run.folder, job->arena, &entry->run.results, err));
    }
    if (ok)
        gec_forecast_print(pipeline.forecast, pipeline.out);
    return ok;
}

static bool choose_rows(const Options *options, GecComparison *comparison, GecError *err)
{
    if (options->paper >= 0)
        comparison->shows_paper[options->paper] = true;
    for (size_t i = 0; i < options->settings.count; i++) {
        int setting = gec_choice_index(GEC_SETTING_CHOICES, options->settings.items[i]);
        if (setting < 0)
            return gec_fail_usage(err, "--lambda takes " GEC_SETTING_CHOICES);
        comparison->shows_setting[setting] = true;
    }
    for (int setting = 0; !options->settings.count && setting < GEC_N_SETTINGS; setting++)
        comparison->shows_setting[setting] = setting == GEC_PLAIN || options->paper == GEC_SUN_WANG ||
                                             (options->paper < 0 && setting == GEC_BALANCE);
    return true;
}

static bool print_table(const Job *job, GecComparison comparison, GecError *err)
{
    GecFinishedRun *runs = GEC_NEW(job->arena, GecFinishedRun, job->entries.count, err);
    for (size_t i = 0; runs && i < job->entries.count; i++)
        runs[comparison.n_runs++] = job->entries.items[i].run;
    comparison.runs = runs;
    GecGrid grid;
    return runs && gec_comparison_grid(&comparison, job->arena, &grid, err) &&
           gec_grid_write(stdout, &grid, job->options->format, job->arena, err);
}

static bool run(const void *parsed, GecTextList operands, GecArena *arena, GecError *err)
{
    Job job = {parsed, .arena = arena};
    GecComparison comparison = {0};
    bool ok = choose_rows(job.options, &comparison, err) && sort_operands(&job, operands, err) &&
              find_entries(&job, err) && run_configs(&job, err) &&
              (job.options->pipeline.dry_run || print_table(&job, comparison, err));
    for (size_t i = 0; i < job.entries.count; i++)
        json_decref(job.entries.items[i].run.results.json);
    return ok;
}

const GecCommand gec_command_table = {
    .name = "table",
    .operands = "RUN... [section.key=value...]",
    .summary = "Sets runs side by side, and beside the published figures",
    .details =
        "RUN is a finished run's folder or results.json, or a config (.ini), which is run or resumed first.\n"
        "Runs that differ only in their seed give a mean and a spread. The setting plain is lambda 1.\n"
        "A setting applies to the configs that have its stage; only section.enabled=true adds a stage.\n\n"
        "  gectrain table runs/no_bert runs/bert_fuse_ged --format latex\n"
        "  gectrain table --paper kaneko --seeds 4",
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
