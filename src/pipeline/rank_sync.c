#include "pipeline/rank_sync.h"

#include <stdlib.h>
#include <string.h>

#include "base/cores.h"
#include "pipeline/members.h"
#include "pipeline/stage_settings.h"

typedef struct {
    char stage[32]; // empty to dismiss
    size_t member_number;
    GecName replacement;
    bool keeps_whole_warmup;
} Call;

static void multiply_batches(GecConfig *config, int n_ranks)
{
    config->mlm.update_freq *= n_ranks;
    config->ged.update_freq *= n_ranks;
    config->reverse.update_freq *= n_ranks;
    config->pretrain.update_freq *= n_ranks;
    config->train.update_freq *= n_ranks;
    for (int i = 0; i < GEC_MAX_LATER_ROUNDS; i++)
        config->later[i].update_freq *= n_ranks;
}

// cuda:N names the GPU of a machine's first rank.
static const char *follow_device(const GecRun *run, const char *name, GecError *err)
{
    bool is_gpu;
    gec_ranks_broadcast(run->env->ranks, &is_gpu, sizeof is_gpu);
    if (!is_gpu)
        return strcmp(name, "auto") == 0 ? "cpu" : name;
    const char *colon = strchr(name, ':');
    long first = colon ? strtol(colon + 1, NULL, 10) : 0;
    return gec_arena_printf(run->env->arena, err, "cuda:%ld",
                            first + gec_ranks_info(run->env->ranks).local_rank);
}

bool gec_rank_sync_config(GecRun *run, GecError *err)
{
    if (!run->env->ranks)
        return true;
    GecConfig *config = GEC_NEW(run->env->arena, GecConfig, 1, err);
    if (!config)
        return false;
    *config = *run->config;
    run->config = config;
    GecRankInfo ranks = gec_ranks_info(run->env->ranks);
    multiply_batches(config, ranks.n_ranks);
    int n_cores = GEC_MAX(gec_count_cores() / ranks.n_on_same_cores, 1);
    if (!config->run.threads)
        config->run.threads = GEC_MIN(gec_default_threads(), n_cores);
    return ranks.rank == 0 || (config->run.device = follow_device(run, config->run.device, err));
}

static bool digest_inputs(const GecRun *run, GecDigest *digest, GecError *err)
{
    json_t *inputs = gec_json_made(json_copy(run->settings), err);
    json_object_del(inputs, "run.device");
    json_object_del(inputs, "run.threads");
    bool ok = inputs && gec_settings_address(run, "", inputs, digest, err);
    json_decref(inputs);
    return ok;
}

bool gec_rank_sync_inputs(const GecRun *run, GecError *err)
{
    if (!run->env->ranks)
        return true;
    if (gec_ranks_is_leader(run->env->ranks))
        gec_ranks_broadcast(run->env->ranks, &(bool){run->env->device->is_gpu}, sizeof(bool));
    GecDigest own;
    if (!digest_inputs(run, &own, err))
        return false;
    GecDigest leaders = own;
    gec_ranks_broadcast(run->env->ranks, &leaders, sizeof leaders);
    if (strcmp(own.hex, leaders.hex) != 0)
        return gec_fail(
            err,
            "its settings, corpora or models are not those of rank 0; all must be in folders "
            "that the machines share, the hub's cache too, and unlike processors need run.precision=fp32");
    gec_ranks_barrier(run->env->ranks); // rank 0 starts no work before all have agreed
    return gec_ranks_connect(run->env->ranks, run->env->device, err);
}

void gec_rank_sync_stage(const GecStageContext *context)
{
    const GecRun *run = context->run;
    Call call = {.member_number = run->member_number, run->env->replacement, context->keeps_whole_warmup};
    if (context->stage)
        snprintf(call.stage, sizeof call.stage, "%s", context->stage->name);
    gec_ranks_broadcast(run->env->ranks, &call, sizeof call);
}

bool gec_rank_sync_follow(GecRun *run, GecError *err)
{
    for (Call call;;) {
        gec_ranks_broadcast(run->env->ranks, &call, sizeof call);
        const GecStage *stage = gec_stage_named(call.stage);
        if (!stage)
            return true;
        run->env->replacement = call.replacement;
        GecStageContext context = {call.member_number ? &run->members[call.member_number - 1].run : run,
                                   stage, .address = "", .keeps_whole_warmup = call.keeps_whole_warmup};
        json_t *summary = gec_stage_run(&context, err);
        if (!summary)
            return gec_fail_within(err, "%s", stage->name);
        json_decref(summary);
    }
}
