#include "pipeline/stages/tags.h"

#include "pipeline/inputs/files.h"
#include "pipeline/stage.h"
#include "tagger/learn_tags.h"
#include "tensor/weights_file.h"

static const GecStoreFormat TAGS_FORMAT = {"tag set", 1};
static const char TAGS_FILE[] = "tags.h5";

typedef struct {
    int64_t size;
    double coverage;
} Result;

static const GecField FIELDS[] = {{GEC_FIELD(Result, size, COUNT)}, {GEC_FIELD(Result, coverage, REAL)}, {0}};

GecTagSet *gec_run_open_tags(const GecRun *run, GecError *err)
{
    const char *path = gec_run_path(run, TAGS_FILE, "", err);
    GecStore *store = path ? gec_store_open(path, TAGS_FORMAT, err) : NULL;
    GecTagSet *set = store ? gec_tag_set_get(store, err) : NULL;
    gec_store_close(store);
    return set;
}

GecAnnotator *gec_run_tag_annotator(const GecRun *run, GecError *err)
{
    GecTextStyle style;
    if (!gec_run_text_style(run, run->data->train, &style, err))
        return NULL;
    return gec_annotator_open(
        style.is_not_english || style.by_character ? GEC_LANGUAGE_NEUTRAL : GEC_LANGUAGE_ENGLISH, err);
}

static bool is_enabled(const GecStageContext *context)
{
    return context->run->config->tagger.enabled && !context->run->origins->init;
}

static GecCost estimate(const GecStageContext *context)
{
    double n_pairs = (double)GEC_MIN(context->run->data->train->count, (size_t)GEC_MAX_LEARNT_PAIRS);
    return (GecCost){
        .host_seconds = 3e-4 * n_pairs, .bytes = 8e7 + 500 * n_pairs, .lower = "the size of data.train"};
}

static bool save(const GecRun *run, const GecTagSet *set, GecError *err)
{
    const char *path = gec_run_path(run, TAGS_FILE, "", err);
    GecStoreWriter *writer = path ? gec_store_create(path, TAGS_FORMAT, err) : NULL;
    return gec_store_finish(writer, writer && gec_tag_set_put(writer, set, err), err);
}

static bool learn_tags(GecStageContext *context, void *out, GecError *err)
{
    const GecRun *run = context->run;
    GecTagLimits limits = {run->config->tagger.tags, run->config->tagger.min_count};
    GecPairs pairs;
    GecTagCoverage coverage;
    GecTagSet *set = NULL;
    GecAnnotator *annotator = gec_run_tag_annotator(run, err);
    bool ok =
        annotator &&
        gec_training_set_sample(run->data->train, GEC_MAX_LEARNT_PAIRS, context->arena, &pairs, err) &&
        (set = gec_tag_set_learn(pairs, annotator, limits, &coverage, err)) &&
        (coverage.n_covered ||
         gec_fail(err, "data.train makes no change %d times (tagger.min_count), so there is no tag to learn",
                  limits.min_count)) &&
        save(run, set, err);
    if (ok) {
        Result *result = out;
        *result = (Result){gec_tag_count(set), (double)coverage.n_covered / (double)coverage.n_changes};
        fprintf(stderr, "tags: %d, which make %.1f%% of the training pairs' changes\n", gec_tag_count(set),
                100 * result->coverage);
    }
    gec_tag_set_free(set);
    gec_annotator_close(annotator);
    return ok;
}

const GecStage gec_stage_tags = {
    .name = "tags",
    .output = TAGS_FILE,
    .keys = GEC_NAMES("tagger.", "data.train"),
    .is_enabled = is_enabled,
    .estimate = estimate,
    GEC_RESULT(Result, FIELDS),
    .run = learn_tags,
};
