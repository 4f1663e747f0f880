#include "infer/sweep.h"

#include "base/json.h"
#include "cli/commands.h"
#include "cli/model_flags.h"
#include "infer/ensemble.h"
#include "proofread/line_edits.h"
#include "report/results.h"
#include "score/testset.h"
#include "tagger/gector.h"
#include <math.h>

typedef struct {
    const char *gold, *encoding, *columns, *device;
    int metric, language, beam, batch, threads;
    GecLambdaGrid grid;
    double margin;
    bool save, json, int8, exact;
    int reads;
    const char *prefix;
} Options;

static const GecOption FLAGS[] = {
    {"--gold", offsetof(Options, gold), OPTION_TEXT, NULL,
     "The sentences and their edits or corrections, as score reads them; required", .value = "DEV.m2"},
    {"--columns", offsetof(Options, columns), OPTION_TEXT, NULL,
     "The gold table's columns, each by its name or its number from 1", .value = "SOURCE,CORRECTION..."},
    {"--encoding", offsetof(Options, encoding), OPTION_TEXT, NULL,
     "The gold's, if it has no byte-order mark, as iconv names it (default: UTF-8)", .value = "NAME"},
    {"--metric", offsetof(Options, metric), OPTION_CHOICE, "errant", "The scorer",
     .value = GEC_EDIT_METRIC_CHOICES},
    {"--language", offsetof(Options, language), OPTION_CHOICE, NULL,
     "How errant cuts a correction into edits (default: told from the gold)", .value = GEC_LANGUAGE_CHOICES},
    {"--min-lambda", offsetof(Options, grid.first), OPTION_REAL, "0.1", "The lowest lambda to try",
     .value = "X", .min = 0.001, .max = GEC_MAX_LAMBDA},
    {"--max-lambda", offsetof(Options, grid.last), OPTION_REAL, "2.5", "The highest", .value = "X",
     .min = 0.001, .max = GEC_MAX_LAMBDA},
    {"--lambda-step", offsetof(Options, grid.step), OPTION_REAL, "0.05", "The step between them",
     .value = "X", .min = 0.001, .max = GEC_MAX_LAMBDA},
    {"--save", offsetof(Options, save), OPTION_BOOL,
     .help = "Store the three picks, with the beam, its margin and the arithmetic, in the first model"},
    {"--json", offsetof(Options, json), OPTION_BOOL, .help = "Print JSON rather than a table"},
    {"--beam", offsetof(Options, beam), OPTION_INT, NULL,
     "Hypotheses kept per sentence and lambda (default: the model's)", .value = "K", .min = 1,
     .max = GEC_MAX_BEAM},
    {"--margin", offsetof(Options, margin), OPTION_REAL, NULL,
     "Prune the beam by this log-probability; 0 prunes none (default: the model's)", .value = "X",
     .max = GEC_MAX_MARGIN},
    {"--batch", offsetof(Options, batch), OPTION_INT, NULL,
     "The most sentences decoded together (default: as many as fill a pass)", .value = "N", .min = 1,
     .max = 1e6},
    GEC_INPUT_FLAGS(Options),
    GEC_INT8_FLAG(Options),
    GEC_EXACT_FLAG(Options),
    GEC_MODEL_FLAGS(Options),
    {0},
};

static void print_counts(GecCounts counts)
{
    printf(" %7lld %7lld %7lld %10.2f %7.2f %7.2f %7.2f %7.2f\n", (long long)counts.tp, (long long)counts.fp,
           (long long)counts.fn, 100 * gec_precision(counts), 100 * gec_recall(counts),
           100 * gec_f_score(counts, 0.3), 100 * gec_f_score(counts, 0.5), 100 * gec_f_score(counts, 1));
}

static void print_table(const GecSweep *sweep)
{
    static const char COLUMNS[] = "      TP      FP      FN  precision  recall    F0.3    F0.5      F1\n";
    printf("lambda%s", COLUMNS);
    for (int l = 0; l < sweep->n_points; l++) {
        printf("%6.2f", sweep->points[l].lambda);
        print_counts(sweep->points[l].counts[0]);
    }
    printf("\nThose have no floor. The settings, chosen on %zu sentences:\n\nsetting   lambda  floor%s",
           sweep->n_lines, COLUMNS);
    for (int s = GEC_PRECISION; s < GEC_N_SETTINGS; s++) {
        GecOperatingPoint point = sweep->settings[s].point;
        printf("%-9s %6.2f %6.2f", gec_setting_names[s], point.lambda, point.min_confidence);
        print_counts(sweep->settings[s].counts);
    }
}

static bool print_json(const GecSweep *sweep, GecArena *arena, GecError *err)
{
    GecSweepResult result;
    gec_record_clear(gec_sweep_fields, &result);
    return gec_sweep_result_fill(&result, sweep, arena, err) &&
           gec_json_print(gec_record_json(gec_sweep_fields, &result, err), err);
}

static bool read_gold(const Options *options, GecTextStyle style, GecArena *arena, GecTestSet *set,
                      GecError *err)
{
    GecTokenizeRule tokenize_rule = {GEC_TOKENIZE_IF_RAW, style, .follows_style = true,
                                     .leaves_chinese = true};
    GecTestSetSpec spec = {.metric = gec_metrics[options->metric],
                           .language = options->language,
                           .gold_paths = {(const char *[]){options->gold}, 1},
                           .encoding = options->encoding,
                           .columns = options->columns,
                           .tokenize_rule = &tokenize_rule};
    GecWarnings warnings = {0};
    bool ok = gec_test_set_read(&spec, &warnings, arena, set, err);
    for (size_t i = 0; i < warnings.count; i++)
        fprintf(stderr, "gectrain: warning: %s\n", warnings.items[i]);
    return ok;
}

static GecDecodeSettings decode_settings(const GecEnsemble *models, const Options *options)
{
    GecDecodeSettings decode = models->members[0]->decode;
    if (options->beam)
        decode.beam = options->beam;
    decode.int8 = models->is_int8;
    return decode;
}

static const GecSweep *sweep_with(const GecEnsemble *models, const GecTestSet *set, const Options *options,
                                  GecArena *arena, GecError *err)
{
    if (!isnan(options->margin))
        models->members[0]->decode.margin = options->margin;
    GecLineEditJob job = {models->corrector, options->beam, options->batch,
                          gec_progress_on_terminal("sweep", "sentences")};
    GecSweepOptions settings = {
        options->grid, {.metric = set->metric, .language = set->language}, gec_find_line_edits, &job};
    const GecSweep *sweep = gec_sweep(&set->gold, &settings, arena, err);
    gec_progress_end(job.progress);
    if (!sweep || (options->json && !print_json(sweep, arena, err)))
        return NULL;
    if (!options->json)
        print_table(sweep);
    fflush(stdout);
    if (gec_sweep_warning(sweep))
        fprintf(stderr, "gectrain: warning: %s\n", gec_sweep_warning(sweep));
    return sweep;
}

static bool store_picks(const GecSweep *sweep, GecEditPolicy *policy, GecDecodeSettings decode,
                        GecDigest ensemble, const char *path, GecDevice *device, GecError *err)
{
    gec_sweep_adopt(sweep, policy);
    if (!gec_model_file_amend(path, decode, policy, ensemble, device, err))
        return false;
    fprintf(stderr, "gectrain: stored the picks in %s\n", path);
    return true;
}

static bool run(const void *parsed, GecTextList operands, GecArena *arena, GecError *err)
{
    const Options *options = parsed;
    if (!options->gold)
        return gec_fail_usage(err, "expected --gold DEV.m2");
    if (options->save && (!gec_names_model_file(operands.items[0]) || gec_is_gector_file(operands.items[0])))
        return gec_fail_usage(err, "--save needs a model.h5; make one with gectrain convert");
    GecTestSet set;
    if (options->save && (options->reads >= 0 || options->prefix))
        return gec_fail_usage(
            err, "to save settings for --reads or --prefix, first store those with gectrain convert --to h5");
    GecEnsembleSpec spec = {
        .paths = operands.items, .n_paths = operands.count, .input = GEC_MODEL_INPUT(options)};
    if (!gec_lambda_grid_check(options->grid, err))
        return gec_fail_usage(err, "%s", err->message);
    const GecSweep *sweep = NULL;
    GecDevice *device = NULL;
    GecEnsemble models = {0};
    bool ok =
        gec_arithmetic_choose(options->int8, options->exact, &spec.arithmetic, err) &&
        (device = gec_open_flagged_device(gec_device_choice(options->device, options->int8 || options->exact),
                                          options->threads, err)) &&
        gec_ensemble_open(&models, &spec, device, err) &&
        read_gold(options, models.corrector->style, arena, &set, err) &&
        (sweep = sweep_with(&models, &set, options, arena, err));
    GecDigest ensemble = models.digest;
    GecEditPolicy policy = ok ? models.corrector->policy : (GecEditPolicy){0};
    GecDecodeSettings decode = ok ? decode_settings(&models, options) : (GecDecodeSettings){0};
    gec_ensemble_close(&models);
    ok = ok &&
         (!options->save || store_picks(sweep, &policy, decode, ensemble, operands.items[0], device, err));
    gec_device_close(device);
    return ok;
}

const GecCommand gec_command_sweep = {
    .name = "sweep",
    .operands = "MODEL... --gold DEV.m2",
    .summary = "Scores a model at each lambda and floor of confidence, and picks three settings",
    .details =
        "The picks are precision (the best F0.3), balance (F0.5) and recall (F1). Each keeps lambda at 1\n"
        "unless another is clearly better. Several models are an ensemble; right-to-left ones re-rank.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
