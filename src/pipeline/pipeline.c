#include "pipeline/pipeline.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "backend/device.h"
#include "pipeline/folder.h"
#include "pipeline/inputs/bert_origin.h"
#include "pipeline/inputs/clean_text.h"
#include "pipeline/inputs/combined.h"
#include "pipeline/inputs/corpora.h"
#include "pipeline/inputs/eval_sets.h"
#include "pipeline/inputs/model_init.h"
#include "pipeline/inputs/sections.h"
#include "pipeline/members.h"
#include "pipeline/plan.h"
#include "pipeline/rank_sync.h"
#include "pipeline/replacement.h"
#include "pipeline/results.h"
#include "pipeline/runner.h"
#include "pipeline/stage_cache.h"
#include "pipeline/stage_settings.h"

// A run goes on in the arithmetic that it began in, if the device has that.
static bool use_product_type(const GecRun *run, GecError *err)
{
    GecDevice *device = run->env->device;
    if (run->config->run.precision != CONFIG_FASTEST)
        return gec_device_use_product_type(device, (GecProductType)run->config->run.precision, err);
    const char *earlier = gec_json_text(run->earlier_settings, "run.precision");
    for (GecProductType type = 0; type < GEC_N_PRODUCT_TYPES; type++)
        if (strcmp(earlier, gec_product_type_names[type]) == 0 &&
            gec_device_use_product_type(device, type, &(GecError){0}))
            return true;
    return gec_device_use_product_type(device, device->fastest_product_type, err);
}

// The stages depend on the arithmetic that is in use, however the config came by it. A GPU has no choice, so
// there it is the key that counts.
static bool resolve_precision(GecRun *run, GecError *err)
{
    if (!use_product_type(run, err))
        return gec_fail_within(err, "run.precision");
    GecProductType on_gpu = run->config->run.precision == CONFIG_BF16 ? GEC_IN_BF16 : GEC_IN_FP32;
    const char *precision =
        gec_product_type_names[run->env->device->is_gpu ? on_gpu : run->env->device->product_type];
    json_t *settled = json_pack("{ss so}", "run.precision", precision, "decode.int8",
                                gec_run_tries_int8(run) ? json_string("auto")
                                                        : json_boolean(gec_run_fastest_decoding(run).int8));
    return json_object_update_new(run->settings, settled) == 0 || gec_fail(err, "out of memory");
}

static bool read_earlier_settings(GecRun *run, GecError *err)
{
    json_t *records = gec_stage_states_read(run->config->run.dir, err), *record;
    const char *stage;
    bool ok = records && (run->earlier_settings = gec_json_made(json_object(), err));
    json_object_foreach (records, stage, record) {
        json_t *inputs = json_object_get(record, "inputs");
        // The first release trained in fp32, and had no key for that.
        if (json_object_get(inputs, gec_name("%s.lr", stage).text) &&
            !json_object_get(inputs, "run.precision"))
            ok = ok && (json_object_set_new(inputs, "run.precision", json_string("fp32")) == 0 ||
                        gec_fail(err, "out of memory"));
        ok = ok && (!json_is_object(inputs) || json_object_update(run->earlier_settings, inputs) == 0 ||
                    gec_fail(err, "out of memory"));
    }
    json_decref(records);
    return ok;
}

static bool choose_storage(GecRun *run, bool is_dry, GecError *err)
{
    GecEnvironment *env = run->env;
    const char *folder =
        gec_arena_printf(env->arena, err, "%s/pairs", env->cache_folder ? env->cache_folder : env->dir);
    env->storage = (GecPairStorage){
        {folder, is_dry}, gec_run_threads(run), GEC_LARGE_CORPUS_BYTES, GEC_CORPUS_PART_BYTES};
    return folder;
}

static bool prepare_stages(GecRun *run, GecError *err)
{
    for (const GecStage *const *row = gec_stages; *row; row++)
        if ((*row)->prepare && !(*row)->prepare(run, err))
            return false;
    return true;
}

static bool open_run(GecRun *run, GecPipelineOptions options, GecError *err)
{
    const GecConfig *config = run->config;
    bool may_download = !options.dry_run && gec_ranks_is_leader(run->env->ranks);
    return (options.redo || read_earlier_settings(run, err)) &&
           (run->settings = gec_settings_of_config(config, err)) &&
           (run->env->device = gec_device_open(config->run.device, config->run.threads, err)) &&
           resolve_precision(run, err) && gec_stage_cache_locate(run, err) &&
           choose_storage(run, options.dry_run, err) && gec_run_read_corpora(run, err) &&
           gec_run_read_eval_sets(run, err) && gec_run_find_shape(run, may_download, err) &&
           gec_run_find_bert(run, may_download, err) && gec_run_find_clean_text(run, err) &&
           gec_run_choose_fusion(run, err) && gec_run_count_weights(run, err) &&
           gec_run_find_combined(run, options.dry_run, err) && prepare_stages(run, err) &&
           gec_settings_settle_model(run, err) && gec_members_make(run, err);
}

static void close_run(GecRun *run)
{
    gec_members_close(run);
    gec_vocab_free(run->origins->bert.vocab);
    gec_store_close(run->origins->init);
    json_decref(run->settings);
    json_decref(run->earlier_settings);
    gec_ranks_disconnect(run->env->ranks);
    gec_device_close(run->env->device);
}

static bool open_states(GecStageStates *states, const GecRun *run, bool may_replace, GecError *err)
{
    if (!gec_stage_states_open(states, run, may_replace, err))
        return false;
    for (size_t i = 0; !may_replace && i < states->n_stages; i++)
        if (states->stages[i].change)
            return gec_fail(
                err,
                "%s holds other work of the %s stage: %s%s. Add --redo to replace it, or set another run.dir",
                run->config->run.dir, states->stages[i].stage->name, states->stages[i].change,
                strstr(states->stages[i].change, "update_freq")
                    ? " (update_freq is multiplied by the number of ranks)"
                    : "");
    return true;
}

static bool open_all_states(GecStageStates *states, GecRun *run, bool may_replace, GecError *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < run->n_members; i++) {
        gec_stage_states_close(&run->members[i].states);
        ok = open_states(&run->members[i].states, &run->members[i].run, may_replace, err);
    }
    gec_stage_states_close(states);
    return ok && open_states(states, run, may_replace, err) &&
           (states->n_stages ||
            gec_fail(err, "%s has no stage to run; add [train], [ged], [mlm] or [vocab]", run->config->path));
}

static bool plan_and_run(GecRun *run, GecPipelineOptions options, GecError *err)
{
    GecStageStates states = {0};
    bool ok = open_all_states(&states, run, options.redo, err);
    // Either step may change the files that the stages start from.
    if (ok && !options.dry_run)
        ok = gec_replacement_begin(run, &states, err) &&
             (*run->env->replacement.text || gec_members_recall(run, err)) &&
             (!(*run->env->replacement.text || run->n_members) ||
              open_all_states(&states, run, options.redo, err));
    // A real run finds what the runs before it did on the disk, so it starts from an empty forecast.
    GecForecast own = {.arena = run->env->arena};
    ok = ok &&
         gec_plan_print(run, &states, options.dry_run, options.dry_run ? options.forecast : &own, err) &&
         (options.dry_run || (gec_run_stages(run, &states, err) && gec_results_write(run, &states, err)));
    gec_stage_states_close(&states);
    return ok;
}

static bool run_as_rank_0(GecRun *run, GecPipelineOptions options, GecError *err)
{
    if (options.dry_run)
        return open_run(run, options, err) && plan_and_run(run, options, err);
    int claim = -1;
    bool ok = gec_replacement_recover(run->config->run.dir, err) && open_run(run, options, err) &&
              (claim = gec_folder_claim(run->config->run.dir, err)) >= 0 && gec_rank_sync_inputs(run, err) &&
              plan_and_run(run, options, err);
    if (ok)
        gec_rank_sync_stage(&(GecStageContext){.run = run});
    if (claim >= 0)
        close(claim);
    return ok;
}

static bool run_as_other_rank(GecRun *run, GecPipelineOptions options, GecError *err)
{
    return open_run(run, options, err) && gec_rank_sync_inputs(run, err) && gec_rank_sync_follow(run, err);
}

static bool run_config(const GecConfig *config, GecPipelineOptions options, GecArena *arena,
                       size_t *n_weights, GecError *err);

// Their plans give the combination's size, since a dry run leaves no models to measure.
static bool run_combined_configs(GecRun *run, GecPipelineOptions options, GecError *err)
{
    const GecConfig *config = run->config;
    for (size_t m = 0; config->combine.enabled && m < config->combine.members.count; m++) {
        const GecConfig *member = gec_combined_config(config, m, run->env->arena, err);
        size_t n_weights = 0;
        if (!member || !run_config(member, options, run->env->arena, &n_weights, err))
            return gec_fail_within(err, "combine.members");
        run->origins->n_finished_weights += n_weights;
    }
    return true;
}

static bool run_config(const GecConfig *config, GecPipelineOptions options, GecArena *arena,
                       size_t *n_weights, GecError *err)
{
    bool is_leader = gec_ranks_is_leader(options.ranks);
    if (options.dry_run && !is_leader)
        return true;
    GecEnvironment env = {.arena = arena, .dir = config->run.dir, .ranks = options.ranks, .out = options.out};
    GecRunData data = {0};
    GecRunOrigins origins = {0};
    GecRun run = {.config = config, .env = &env, .data = &data, .origins = &origins};
    FILE *log = options.dry_run ? env.out : stderr;
    if (config->stands_in_for)
        fprintf(log, "No GPU, so %s replaces %s.\nSet run.device=cpu to run that one at its own sizes.\n",
                config->path, config->stands_in_for);
    bool ok = gec_rank_sync_config(&run, err) && gec_check_sections(config, err) &&
              run_combined_configs(&run, options, err) &&
              (is_leader ? run_as_rank_0(&run, options, err) : run_as_other_rank(&run, options, err));
    *n_weights = origins.counts.all + origins.bert.n_weights;
    close_run(&run);
    if (ok && config->stands_in_for)
        fprintf(log, "For lack of a GPU, this is %s.\n", config->path);
    return ok;
}

// A fault in the last member would otherwise show only after hours of training the others.
static bool rehearse_combination(const GecConfig *config, bool redo, GecArena *arena, GecError *err)
{
    size_t n_weights;
    GecForecast forecast = {.arena = arena};
    GecPipelineOptions options = {.dry_run = true, redo, fopen("/dev/null", "we"), .forecast = &forecast};
    if (!options.out)
        return gec_fail(err, "cannot open /dev/null: %s", strerror(errno));
    bool ok = run_config(config, options, arena, &n_weights, err);
    fclose(options.out);
    if (ok)
        gec_forecast_print(&forecast, stderr);
    return ok;
}

bool gec_pipeline_run(const GecConfig *config, GecPipelineOptions options, GecArena *arena, GecError *err)
{
    size_t n_weights;
    GecForecast own = {.arena = arena};
    options.forecast = options.forecast ? options.forecast : &own;
    options.out = options.out ? options.out : stdout;
    bool rehearses = config->combine.enabled && !options.dry_run && !options.ranks;
    if ((rehearses && !rehearse_combination(config, options.redo, arena, err)) ||
        !run_config(config, options, arena, &n_weights, err))
        return false;
    gec_forecast_print(&own, options.out);
    return true;
}
