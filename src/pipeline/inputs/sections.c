#include "pipeline/inputs/sections.h"

#include "infer/policy.h"

static bool check_tagger(const GecConfig *config, GecError *err)
{
    if (config->pseudo.enabled && !config->pretrain.train.count)
        return gec_fail(err, "a tagger cannot learn from [pseudo] as it streams; write the pairs with "
                             "gectrain noise, and name them as pretrain.train");
    if (config->masking.enabled || config->ensemble.enabled)
        return gec_fail(err, "[%s] is for seq2seq models, not for [tagger]",
                        config->masking.enabled ? "masking" : "ensemble");
    return !config->model.init || !(config->mlm.enabled || config->ged.enabled) ||
           gec_fail(err,
                    "[mlm] and [ged] would undo what the tagger of model.init has learnt; switch them off");
}

static bool check_combine(const GecConfig *config, GecError *err)
{
    if (config->train.enabled || config->pretrain.enabled || config->bert.enabled)
        return gec_fail(err, "[combine] trains nothing itself, so [train], [pretrain] and [bert] belong in "
                             "its members' configs");
    if (config->combine.members.count < 2 || config->combine.members.count > GEC_MAX_COMBINED)
        return gec_fail(err, "combine.members must name 2 to %d configs", GEC_MAX_COMBINED);
    return config->calibration.enabled ||
           gec_fail(err, "[combine] needs [calibration], which learns whose edits to take");
}

static bool check_distill(const GecConfig *config, GecError *err)
{
    if (!config->distill.teacher)
        return gec_fail(err, "distill.teacher is missing: name a model.h5");
    return (config->pretrain.enabled && !config->pretrain.train.count && !config->pseudo.enabled) ||
           gec_fail(err, "[distill] makes the pairs of [pretrain], so it needs that section, and excludes "
                         "[pseudo] and pretrain.train");
}

static bool check_all(const GecConfig *config, GecError *err)
{
    if (!gec_config_makes_corrector(config) &&
        (config->calibration.enabled || config->sweep.enabled || config->eval.enabled))
        return gec_fail(err, "[calibration], [sweep] and [eval] need a [train] section; gectrain sweep takes "
                             "a finished model");
    if (config->ensemble.enabled &&
        (!config->train.enabled || config->model.direction == CONFIG_RIGHT_TO_LEFT))
        return gec_fail(err, "[ensemble] needs a [train] section, and sets model.direction itself");
    return (!config->tagger.enabled || check_tagger(config, err)) &&
           (!config->combine.enabled || check_combine(config, err)) &&
           (!config->distill.enabled || check_distill(config, err));
}

bool gec_check_sections(const GecConfig *config, GecError *err)
{
    return check_all(config, err) || gec_fail_within(err, "%s", config->path);
}
