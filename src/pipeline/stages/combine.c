// Joins the models of other runs in one model.h5. [calibration] then learns whose edits to take.
#include "pipeline/stage.h"

#include "infer/model_file.h"
#include "pipeline/stages/common/starting_model.h"

typedef struct {
    int64_t members;
} Result;

static const GecField FIELDS[] = {{GEC_FIELD(Result, members, COUNT)}, {0}};

static bool is_enabled(const GecStageContext *context)
{
    return context->run->config->combine.enabled;
}

static GecCost estimate(const GecStageContext *context)
{
    double n_bytes = sizeof(float) * (double)context->run->origins->n_finished_weights;
    return (GecCost){
        .host_seconds = 3e-9 * n_bytes, .bytes = n_bytes, .lower = "the number of combine.members"};
}

static bool join_models(GecStageContext *context, void *result, GecError *err)
{
    const GecRun *run = context->run;
    GecTextList paths = run->origins->combined;
    const char *path = gec_run_path(run, GEC_MODEL_FILE, "", err);
    GecModel *model = path ? gec_run_empty_model(context, GEC_MODEL_COMBINATION, err) : NULL;
    bool ok = model;
    for (size_t m = 0; ok && m < paths.count; m++)
        if ((ok = (model->members[m] = gec_model_file_open(paths.items[m], run->env->device, err))))
            model->n_members++;
    ok = ok && gec_model_file_save(model, path, err);
    ((Result *)result)->members = (int64_t)paths.count;
    gec_model_free(model);
    return ok;
}

const GecStage gec_stage_combine = {
    .name = "combine",
    .output = GEC_MODEL_FILE,
    .keys = GEC_NAMES("combine.", "data.dev"),
    .round = 1,
    .is_enabled = is_enabled,
    .estimate = estimate,
    GEC_RESULT(Result, FIELDS),
    .run = join_models,
};
