#include "train/pipeline/pipeline.h"

#include <string.h>
#include <unistd.h>

#include "backend/device.h"
#include "train/pipeline/ensemble.h"
#include "train/pipeline/folder.h"
#include "train/pipeline/inputs.h"
#include "train/pipeline/plan.h"
#include "train/pipeline/results.h"
#include "train/pipeline/runner.h"
#include "train/pipeline/share.h"
#include "train/pipeline/team.h"

static bool check_sections(const GecConfig *config, GecError *err)
{
    if (!config->train.enabled &&
        (config->calibration.enabled || config->sweep.enabled || config->eval.enabled))
        return gec_fail(err,
                        "%s: [calibration], [sweep] and [eval] need a [train] section; gectrain sweep takes "
                        "a finished model",
                        config->path);
    if (config->ensemble.enabled &&
        (!config->train.enabled || config->model.direction == CONFIG_RIGHT_TO_LEFT))
        return gec_fail(err, "%s: [ensemble] needs a [train] section, and sets model.direction itself",
                        config->path);
    if (!config->train.enabled && !config->vocab.enabled && !config->mlm.enabled && !config->ged.enabled &&
        !config->pseudo.enabled && !config->pretrain.enabled)
        return gec_fail(err, "%s has no stage to run; add [train], [ged], [mlm] or [vocab]", config->path);
    return true;
}

// The stages depend on the arithmetic that is in use, however the config came by it. A GPU has no choice.
static bool settle_precision(GecRun *run, GecError *err)
{
    GecConfigPrecision wanted = run->config->run.precision;
    bool may_choose = wanted == CONFIG_BF16_IF_POSSIBLE && !run->device->is_gpu;
    bool is_bf16 = (wanted == CONFIG_BF16 || may_choose) && gec_device_use_bf16(run->device, err);
    if (wanted == CONFIG_BF16 && !is_bf16)
        return gec_fail_within(err, "run.precision");
    run->trains_in_bf16 = is_bf16 || run->device->is_gpu;
    json_t *settled = json_pack("{ss sb}", "run.precision", is_bf16 ? "bf16" : "fp32", "decode.int8",
                                gec_run_decodes_in_int8(run));
    return json_object_update_new(run->settings, settled) == 0 || gec_fail(err, "out of memory");
}

static bool read_earlier_inputs(GecRun *run, GecError *err)
{
    json_t *records = gec_ledger_read(run->config->run.dir, err), *record;
    const char *stage;
    bool ok = records && (run->earlier_inputs = gec_json_made(json_object(), err));
    json_object_foreach (records, stage, record) {
        json_t *inputs = json_object_get(record, "inputs");
        ok = ok && (!json_is_object(inputs) || json_object_update(run->earlier_inputs, inputs) == 0 ||
                    gec_fail(err, "out of memory"));
    }
    json_decref(records);
    return ok;
}

static bool open_run(GecRun *run, GecPipelineOptions options, GecError *err)
{
    const GecConfig *config = run->config;
    bool may_download = !options.dry_run && gec_ranks_is_leader(run->ranks);
    return check_sections(config, err) && (options.redo || read_earlier_inputs(run, err)) &&
           (run->settings = gec_inputs_of_config(config, err)) &&
           (run->corpora = gec_json_made(json_array(), err)) &&
           (run->device = gec_device_open(config->run.device, config->run.threads, err)) &&
           settle_precision(run, err) && gec_run_read_corpora(run, err) &&
           gec_run_find_models(run, may_download, err) && gec_run_find_clean_text(run, err) &&
           gec_run_choose_fusion(run, err) && gec_run_check_analysis(run, err) &&
           gec_inputs_settle_model(run, err) && gec_share_locate(run, err) && gec_members_make(run, err);
}

static void close_run(GecRun *run)
{
    gec_members_close(run);
    gec_models_free(&run->models);
    gec_wordpiece_free(run->bert.wordpiece);
    gec_store_close(run->init);
    json_decref(run->corpora);
    json_decref(run->settings);
    json_decref(run->earlier_inputs);
    gec_ranks_disconnect(run->ranks);
    gec_device_close(run->device);
}

static bool open_ledger(GecLedger *ledger, const GecRun *run, bool may_replace, GecError *err)
{
    if (!gec_ledger_open(ledger, run, err))
        return false;
    for (size_t i = 0; !may_replace && i < ledger->n_stages; i++)
        if (ledger->stages[i].change)
            return gec_fail(
                err,
                "%s holds other work of the %s stage: %s%s. Add --redo to replace it, or set another run.dir",
                run->config->run.dir, ledger->stages[i].stage->name, ledger->stages[i].change,
                strstr(ledger->stages[i].change, "update_freq")
                    ? " (update_freq is multiplied by the number of ranks)"
                    : "");
    return true;
}

static bool plan_and_run(GecRun *run, GecPipelineOptions options, GecError *err)
{
    GecLedger ledger = {0};
    bool ok = options.dry_run || gec_members_recall(run, err);
    for (size_t i = 0; ok && i < run->n_members; i++)
        ok = open_ledger(&run->members[i].ledger, &run->members[i].run, options.redo, err);
    ok = ok && open_ledger(&ledger, run, options.redo, err) &&
         gec_plan_print(run, &ledger, options.dry_run, err) &&
         (options.dry_run || (gec_run_stages(run, &ledger, err) && gec_members_set_aside(run, err) &&
                              gec_results_write(run, &ledger, err)));
    gec_ledger_close(&ledger);
    return ok;
}

static bool lead(GecRun *run, GecPipelineOptions options, GecError *err)
{
    if (options.dry_run)
        return open_run(run, options, err) && plan_and_run(run, options, err);
    int claim = -1;
    bool ok = open_run(run, options, err) && (claim = gec_folder_claim(run->config->run.dir, err)) >= 0 &&
              gec_team_gather(run, err) && plan_and_run(run, options, err);
    if (ok)
        gec_team_call(run, NULL);
    if (claim >= 0)
        close(claim);
    return ok;
}

static bool follow(GecRun *run, GecPipelineOptions options, GecError *err)
{
    return open_run(run, options, err) && gec_team_gather(run, err) && gec_team_follow(run, err);
}

bool gec_pipeline_run(const GecConfig *config, GecPipelineOptions options, GecArena *arena, GecError *err)
{
    bool is_leader = gec_ranks_is_leader(options.ranks);
    if (options.dry_run && !is_leader)
        return true;
    GecRun run = {
        .config = config, .arena = arena, .ranks = options.ranks, .out = options.out ? options.out : stdout};
    FILE *log = options.dry_run ? run.out : stderr;
    if (config->stands_in_for)
        fprintf(log,
                "There is no GPU, so %s runs in place of %s. Set run.device=cpu to run that one at its own "
                "sizes.\n",
                config->path, config->stands_in_for);
    bool ok = gec_team_adapt_config(&run, err) &&
              (is_leader ? lead(&run, options, err) : follow(&run, options, err));
    close_run(&run);
    if (ok && config->stands_in_for)
        fprintf(log, "For lack of a GPU, this is %s, in %s, and not %s.\n", config->path, config->run.dir,
                config->stands_in_for);
    return ok;
}
