// Trains the corrector on real pairs, in one round or several. The last writes model.h5.
#include "train/pipeline/stages.h"

#include "train/pipeline/inputs.h"
#include "train/pipeline/training.h"

static const GecStage *stage_of(int round)
{
    return round ? &gec_stages_later[round - 1] : &gec_stage_train;
}

static int round_of(const GecStage *stage) // or -1
{
    int round = GEC_MAX_LATER_ROUNDS;
    while (round >= 0 && stage != stage_of(round))
        round--;
    return round;
}

static int last_round(const GecRun *run)
{
    int last = 0;
    while (last < GEC_MAX_LATER_ROUNDS && run->config->later[last].enabled)
        last++;
    return last;
}

bool gec_stage_is_round(const GecStage *stage)
{
    return round_of(stage) >= 0;
}

bool gec_stage_makes_model(const GecRun *run, const GecStage *stage)
{
    return stage == stage_of(last_round(run));
}

// A model that has its BERT already cannot do without.
bool gec_stage_is_plain_round(const GecRun *run, const GecStage *stage)
{
    int first_fused = run->bert.store ? 0 : GEC_MIN(run->config->bert.first_round - 1, last_round(run));
    return gec_stage_is_round(stage) && (!run->shape.bert_width || round_of(stage) < first_fused);
}

const char *gec_stage_output(const GecRun *run, const GecStage *stage)
{
    return gec_stage_makes_model(run, stage) ? GEC_MODEL_FILE : stage->output;
}

static GecTraining training_of(const GecRun *run, int round)
{
    const GecConfig *config = run->config;
    const char *pretrained = gec_stage_pretrain.is_enabled(run) ? gec_stage_pretrain.output : NULL;
    return (GecTraining){.stage = stage_of(round)->name,
                         .section = round ? &config->later[round - 1] : &config->train,
                         .start = round ? stage_of(round - 1)->output : pretrained,
                         .output = gec_stage_output(run, stage_of(round)),
                         .is_plain = gec_stage_is_plain_round(run, stage_of(round)),
                         .is_round = true,
                         .pairs = round ? run->later[round - 1] : run->train,
                         .dev = run->dev};
}

// A round without BERT has the inputs that it would have in a run without one, so the two runs share it.
bool gec_round_add_inputs(const GecRun *run, const GecStage *stage, json_t *inputs)
{
    static const char *const FUSED[] = {"bert.enabled",   "bert.model",   "bert.dropout",
                                        "model.drop_net", "model.fusion", NULL};
    static const char *const SELECTING[] = {"sweep.metric", "decode.max_length_a", "decode.max_length_b",
                                            NULL};
    return (gec_stage_is_plain_round(run, stage)
                ? json_object_set_new(inputs, "bert.enabled", json_false()) == 0
                : gec_inputs_add(inputs, run, FUSED)) &&
           (training_of(run, round_of(stage)).section->select != GEC_SELECT_F ||
            gec_inputs_add(inputs, run, SELECTING));
}

static GecCost estimate(const GecRun *run, GecTraining training)
{
    return gec_corrector_cost(run, training.stage, training.section,
                              gec_training_amount(run, training.section, training.pairs), training.is_plain);
}

#define DEFINE_ROUND(round, section)                                                                         \
    static bool has_##round(const GecRun *run)                                                               \
    {                                                                                                        \
        return run->config->section.enabled;                                                                 \
    }                                                                                                        \
    static GecCost estimate_##round(const GecRun *run)                                                       \
    {                                                                                                        \
        return estimate(run, training_of(run, round));                                                       \
    }                                                                                                        \
    static json_t *run_##round(GecRun *run, GecArena *arena, GecError *err)                                  \
    {                                                                                                        \
        GecTraining training = training_of(run, round);                                                      \
        return gec_run_train_corrector(run, &training, arena, err);                                          \
    }

DEFINE_ROUND(0, train)
DEFINE_ROUND(1, later[0])
DEFINE_ROUND(2, later[1])
DEFINE_ROUND(3, later[2])

#define ROUND(round, section, ...)                                                                           \
    {                                                                                                        \
        .name = section, .output = section ".h5", .keys = (const char *const[]){__VA_ARGS__, NULL},          \
        .trains = true, .is_enabled = has_##round, .estimate = estimate_##round, .run = run_##round          \
    }

const GecStage gec_stage_train =
    ROUND(0, "train", "run.seed", "run.precision", "data.train", "data.dev", "data.drop_unchanged",
          "data.max_pieces", "!model.drop_net", "!model.fusion", "model.", "masking.", "train.");

const GecStage gec_stages_later[GEC_MAX_LATER_ROUNDS] = {
    ROUND(1, "train.2", "train.2."),
    ROUND(2, "train.3", "train.3."),
    ROUND(3, "train.4", "train.4."),
};
