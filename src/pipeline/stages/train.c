// Trains the corrector on real pairs, in one round or several. The last writes model.h5.
#include <string.h>

#include "pipeline/stage_settings.h"
#include "pipeline/stages/common/training.h"

static const GecTrainSection *section_of(const GecStageContext *context)
{
    int round = context->stage->round;
    return round > 1 ? &context->run->config->later[round - 2] : &context->run->config->train;
}

static GecTraining training_of(const GecStageContext *context)
{
    const GecRun *run = context->run;
    int round = context->stage->round;
    const GecStage *before = round > 1                ? gec_stage_named(gec_round_name(round - 1).text)
                             : gec_run_pretrains(run) ? gec_stage_named("pretrain")
                                                      : NULL;
    return (GecTraining){.section = section_of(context),
                         .start = before ? before->output : NULL,
                         .is_unfused = !gec_run_fuses_in(run, round),
                         .pairs = round > 1 ? run->data->later[round - 2] : run->data->train};
}

static bool is_enabled(const GecStageContext *context)
{
    return section_of(context)->enabled;
}

// A round without BERT has the inputs that it would have in a run without one, so the two runs share it.
static bool skips_bert_tuning(const GecStageContext *context, const char *read)
{
    return !gec_run_fuses_in(context->run, context->stage->round) &&
           (strcmp(read, "mlm") == 0 || strcmp(read, "ged") == 0);
}

static bool add_inputs(const GecStageContext *context, json_t *inputs)
{
    static const char *const FUSED[] = {"bert.enabled",   "bert.model",   "bert.dropout",
                                        "model.drop_net", "model.fusion", NULL};
    static const char *const SELECTING[] = {"sweep.metric", "decode.max_length_a", "decode.max_length_b",
                                            NULL};
    const GecRun *run = context->run;
    return (gec_run_fuses_in(run, context->stage->round)
                ? gec_settings_select(inputs, run, FUSED)
                : json_object_set_new(inputs, "bert.enabled", json_false()) == 0) &&
           (section_of(context)->select != GEC_SELECT_F || gec_settings_select(inputs, run, SELECTING));
}

static GecCost estimate(const GecStageContext *context)
{
    GecTraining training = training_of(context);
    GecAmount amount = gec_training_amount(context->run, training.section, training.pairs);
    return gec_corrector_cost(context->run, context->stage->name, training.section, amount,
                              training.is_unfused);
}

static bool train_round(GecStageContext *context, void *result, GecError *err)
{
    GecTraining training = training_of(context);
    return gec_stage_train_corrector(context, &training, result, err);
}

#define ROUND(number, section)                                                                               \
    .name = (section), .output = section ".h5", .round = (number), .trains = true, .is_enabled = is_enabled, \
    .estimate = estimate, GEC_RESULT(GecTrainingResult, gec_training_fields), .run = train_round,            \
    .skips = skips_bert_tuning, .add_inputs = add_inputs

const GecStage gec_stage_train = {
    ROUND(1, "train"),
    .reads = GEC_NAMES("vocab", "tags", "mlm", "ged", "pretrain"),
    .keys = GEC_NAMES("run.seed", "run.precision", "data.train", "data.dev", "data.drop_unchanged",
                      "data.max_pieces", "!model.drop_net", "!model.fusion", "model.", "masking.", "train."),
};

const GecStage gec_stage_train_2 = {
    ROUND(2, "train.2"),
    .reads = GEC_NAMES("mlm", "ged", "train"),
    .keys = GEC_NAMES("train.2."),
};

const GecStage gec_stage_train_3 = {
    ROUND(3, "train.3"),
    .reads = GEC_NAMES("mlm", "ged", "train.2"),
    .keys = GEC_NAMES("train.3."),
};

const GecStage gec_stage_train_4 = {
    ROUND(4, "train.4"),
    .reads = GEC_NAMES("mlm", "ged", "train.3"),
    .keys = GEC_NAMES("train.4."),
};
