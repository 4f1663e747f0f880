#include "pipeline/stages/distill.h"

#include <string.h>
#include <sys/stat.h>

#include "infer/ensemble.h"
#include "pipeline/inputs/held_out.h"
#include "pipeline/stages/common/decoding.h"

static const char PAIRS_FILE[] = "distill.tsv";

typedef struct {
    int64_t sentences, changed;
} Result;

static const GecField FIELDS[] = {
    {GEC_FIELD(Result, sentences, COUNT)}, {GEC_FIELD(Result, changed, COUNT)}, {0}};

static bool is_enabled(const GecStageContext *context)
{
    return context->run->config->distill.enabled && context->run->data->clean;
}

static bool find_teacher(GecRun *run, GecError *err)
{
    const char *path = run->config->distill.teacher;
    if (!run->config->distill.enabled)
        return true;
    GecDigest digest;
    struct stat status;
    GecStore *store = gec_store_open(path, gec_model_format, err);
    bool ok = store && gec_digest_file(path, &digest, err) &&
              gec_run_set_digest(run, "distill.teacher", digest, err);
    gec_store_close(store);
    run->origins->n_finished_weights = stat(path, &status) == 0 ? status.st_size / sizeof(float) : 0;
    return ok || gec_fail_within(err, "distill.teacher");
}

static GecCost estimate(const GecStageContext *context)
{
    const GecRun *run = context->run;
    GecAmount text = gec_clean_amount(run, run->data->clean->n_sentences);
    GecCost cost = gec_finished_model_cost(run, text, 1);
    cost.bytes += 100 * text.n_words;
    cost.lower = "distill.max_sentences";
    return cost;
}

static bool read_sentences(const GecRun *run, GecTextStyle style, GecArena *arena, GecWords *lines,
                           GecError *err)
{
    GecCleanReader *reader = gec_clean_reader_open(run->data->clean, err);
    GecArena *scratch = reader ? gec_arena_new(err) : NULL;
    bool ok = scratch && gec_clean_reader_read(reader, run->data->clean->n_sentences, arena, lines, err);
    for (size_t i = 0; ok && i < lines->count; i++, gec_arena_reset(scratch)) {
        GecTokens tokens;
        ok = (run->config->distill.tokenized ? gec_tokens_at_spaces(lines->items[i], scratch, &tokens, err)
                                             : gec_tokenize(style, lines->items[i], scratch, &tokens, err)) &&
             (lines->items[i] = gec_tokens_join(tokens.items, tokens.count, arena, err));
    }
    gec_arena_free(scratch);
    gec_clean_reader_close(reader);
    return ok;
}

typedef struct {
    GecWords sources, targets;
} Corrected;

static bool write_pairs(FILE *stream, const void *context, GecError *err)
{
    (void)err;
    const Corrected *pairs = context;
    fputs("source\ttarget\n", stream);
    for (size_t i = 0; i < pairs->sources.count; i++)
        fprintf(stream, "%s\t%s\n", pairs->sources.items[i], pairs->targets.items[i]);
    return true;
}

static bool correct_text(GecStageContext *context, GecCorrector *teacher, Result *result, GecError *err)
{
    GecArena *arena = context->arena;
    GecOperatingPoint point = gec_policy_point(&teacher->policy, GEC_BALANCE);
    const char *path = gec_run_path(context->run, PAIRS_FILE, "", err);
    Corrected pairs;
    if (!path || !read_sentences(context->run, teacher->style, arena, &pairs.sources, err))
        return false;
    size_t count = pairs.sources.count;
    const GecLineEdits *edits =
        gec_stage_find_edits(&(GecStageDecoding){context, .corrector = teacher},
                             (GecLambdas){&point.lambda, 1}, pairs.sources, arena, err);
    pairs.targets = (GecWords){edits ? GEC_NEW(arena, const char *, count, err) : NULL, count};
    *result = (Result){(int64_t)count, 0};
    for (size_t i = 0; pairs.targets.items && i < count; i++) {
        if (!(pairs.targets.items[i] =
                  gec_line_edits_apply(&edits[i], point.min_confidence, pairs.sources.items[i], arena, err)))
            return false;
        result->changed += strcmp(pairs.sources.items[i], pairs.targets.items[i]) != 0;
    }
    if (!pairs.targets.items || !gec_file_write(path, write_pairs, &pairs, err))
        return false;
    fprintf(stderr, "distill: the teacher changed %zu of %zu sentences\n", (size_t)result->changed, count);
    return true;
}

static bool distill(GecStageContext *context, void *result, GecError *err)
{
    const GecRun *run = context->run;
    GecEnsemble teacher;
    bool ok = gec_ensemble_open(&teacher, &(GecEnsembleSpec){&run->config->distill.teacher, .n_paths = 1},
                                run->env->device, err) &&
              correct_text(context, teacher.corrector, result, err);
    gec_ensemble_close(&teacher);
    return ok;
}

const GecTrainingSet *gec_run_distilled_pairs(const GecRun *run, GecArena *arena, GecError *err)
{
    GecCorpusSpec spec = {.path = gec_run_path(run, PAIRS_FILE, "", err),
                          .columns = "1,2",
                          .tokenize_rule = {.tokenizing = GEC_TOKENIZE_NEVER}};
    GecTrainingSet *set = spec.path ? GEC_NEW(arena, GecTrainingSet, 1, err) : NULL;
    if (!set)
        return NULL;
    set->storage = run->env->storage;
    GecPairFile file;
    bool ok = gec_pair_file_open(&spec, &set->storage, arena, &file, err) &&
              gec_training_set_add(set, file, arena, err) &&
              gec_run_drop_held_out(run, "distill.text", set, err);
    return ok ? set : NULL;
}

const GecStage gec_stage_distill = {
    .name = "distill",
    .output = PAIRS_FILE,
    .keys = GEC_NAMES("distill.", "calibration.held_out"),
    .is_enabled = is_enabled,
    .estimate = estimate,
    GEC_RESULT(Result, FIELDS),
    .run = distill,
    .prepare = find_teacher,
};
