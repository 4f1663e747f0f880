#include "pipeline/run.h"

#include <string.h>

#include "base/cores.h"

bool gec_run_set_digest(GecRun *run, const char *key, GecDigest digest, GecError *err)
{
    return json_object_set_new(run->settings, key, json_pack("{ss}", "sha256", digest.hex)) == 0 ||
           gec_fail(err, "out of memory");
}

GecPath gec_run_folder(const GecRun *run)
{
    const GecEnvironment *env = run->env;
    GecPath folder; // if it is cut short, no file's path within it fits
    snprintf(folder.text, sizeof folder.text, "%s%s%s%s", env->dir, *env->replacement.text ? "/" : "",
             env->replacement.text, run->config->run.dir + strlen(env->dir));
    return folder;
}

const char *gec_run_path(const GecRun *run, const char *name, const char *suffix, GecError *err)
{
    return gec_arena_printf(run->env->arena, err, "%s/%s%s", gec_run_folder(run).text, name, suffix);
}

const char *gec_run_final_path(const GecRun *run, const char *path, GecError *err)
{
    return path ? gec_arena_printf(run->env->arena, err, "%s%s", run->config->run.dir,
                                   path + strlen(gec_run_folder(run).text))
                : NULL;
}

uint64_t gec_run_key(const GecRun *run, const char *stage, GecRandomUse draw)
{
    uint64_t key = gec_random_key(run->config->run.seed, draw);
    for (const char *letter = stage; *letter; letter++)
        key = gec_random_key(key, (uint8_t)*letter);
    return key;
}

int gec_run_threads(const GecRun *run)
{
    return run->config->run.threads ? run->config->run.threads : gec_default_threads();
}

GecScorerOptions gec_run_dev_scoring(const GecRun *run)
{
    return (GecScorerOptions){.metric = gec_metrics[run->config->sweep.metric],
                              .language = gec_language_of_text(&run->data->dev_gold, false)};
}

bool gec_run_tries_int8(const GecRun *run)
{
    return run->config->decode.int8 == GEC_AUTO && run->config->sweep.enabled &&
           run->env->device->gains_by_int8;
}

bool gec_run_tries_pruning(const GecRun *run)
{
    const GecConfig *config = run->config;
    return config->decode.margin > 0 && config->decode.beam > 1 && config->sweep.enabled &&
           !config->tagger.enabled && !config->combine.enabled;
}

GecDecodeSettings gec_run_decode_settings(const GecRun *run, GecDecodeSettings chosen)
{
    const GecDecodeSection *decode = &run->config->decode;
    return (GecDecodeSettings){
        .beam = decode->beam,
        .apd_max_gram = decode->apd_max_gram,
        .length_penalty = decode->length_penalty,
        .max_length_a = decode->max_length_a,
        .max_length_b = decode->max_length_b,
        .margin = gec_run_tries_pruning(run) ? chosen.margin : 0,
        .shortlist = gec_run_tries_pruning(run) && !run->env->device->is_gpu ? chosen.shortlist : 0,
        .int8 = gec_run_tries_int8(run) ? chosen.int8 : decode->int8 == 1 && !run->env->device->is_gpu};
}

GecDecodeSettings gec_run_fastest_decoding(const GecRun *run)
{
    const GecDecodeSection *decode = &run->config->decode;
    return gec_run_decode_settings(
        run, (GecDecodeSettings){.margin = decode->margin, .shortlist = decode->shortlist, .int8 = true});
}

bool gec_run_pretrains(const GecRun *run)
{
    return (run->data->clean || run->data->pretrain) && run->config->pretrain.enabled;
}

int gec_run_last_round(const GecRun *run)
{
    int n_later = 0;
    while (n_later < GEC_MAX_LATER_ROUNDS && run->config->later[n_later].enabled)
        n_later++;
    return 1 + n_later;
}

// A tagger, or a model that has its BERT already, cannot do without.
bool gec_run_fuses_in(const GecRun *run, int round)
{
    int first = run->origins->bert.store || run->config->tagger.enabled
                    ? 1
                    : GEC_MIN(run->config->bert.first_round, gec_run_last_round(run));
    return run->origins->shape.bert_width && round >= first;
}

GecName gec_round_name(int round)
{
    return round > 1 ? gec_name("train.%d", round) : gec_name("train");
}
