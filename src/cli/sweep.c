#include "infer/sweep.h"
#include "base/json.h"
#include "cli/commands.h"
#include "cli/model_flags.h"
#include "infer/models.h"
#include "score/testset.h"

typedef struct {
    const char *gold, *encoding, *device;
    int metric, language, beam, batch, threads;
    GecLambdaGrid grid;
    bool save, json, int8, exact;
} Options;

static const GecFlag FLAGS[] = {
    {"--gold", FLAG_TEXT, offsetof(Options, gold), "DEV.m2",
     .help = "The sentences and their edits or corrections, as score reads them; required"},
    {"--encoding", FLAG_TEXT, offsetof(Options, encoding), "NAME",
     .help = "The gold's, if it has no byte-order mark, as iconv names it (default: UTF-8)"},
    {"--metric", FLAG_CHOICE, offsetof(Options, metric), GEC_EDIT_METRIC_CHOICES, "errant",
     .help = "The scorer"},
    {"--language", FLAG_CHOICE, offsetof(Options, language), GEC_LANGUAGE_CHOICES,
     .help = "How errant cuts a correction into edits (default: told from the gold)"},
    {"--min-lambda", FLAG_REAL, offsetof(Options, grid.first), "X", "0.1", 0.001, GEC_MAX_LAMBDA,
     "The lowest lambda to try"},
    {"--max-lambda", FLAG_REAL, offsetof(Options, grid.last), "X", "2.5", 0.001, GEC_MAX_LAMBDA,
     "The highest"},
    {"--lambda-step", FLAG_REAL, offsetof(Options, grid.step), "X", "0.05", 0.001, GEC_MAX_LAMBDA,
     "The step between them"},
    {"--save", FLAG_BOOL, offsetof(Options, save),
     .help = "Store the three picks, with the beam and the arithmetic, in the first model"},
    {"--json", FLAG_BOOL, offsetof(Options, json), .help = "Print JSON rather than a table"},
    {"--beam", FLAG_INT, offsetof(Options, beam), "K", .min = 1, .max = GEC_MAX_BEAM,
     .help = "Hypotheses kept per sentence and lambda (default: the model's)"},
    {"--batch", FLAG_INT, offsetof(Options, batch), "N", .min = 1, .max = 1e6,
     .help = "The most sentences decoded together (default: as many as fill a pass)"},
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

static bool read_gold(const Options *options, GecTextStyle style, GecArena *arena, GecTestSet *set,
                      GecError *err)
{
    GecCutting cutting = {GEC_TOKENIZE_IF_RAW, style, .follows_style = true, .leaves_chinese = true};
    GecTestSetSpec spec = {.metric = options->metric == GEC_METRIC_M2 ? GEC_SCORE_M2 : GEC_SCORE_ERRANT,
                           .language = options->language,
                           .gold_paths = {(const char *[]){options->gold}, 1},
                           .encoding = options->encoding,
                           .cutting = &cutting};
    GecWarnings warnings = {0};
    bool ok = gec_test_set_read(&spec, &warnings, arena, set, err);
    for (size_t i = 0; i < warnings.count; i++)
        fprintf(stderr, "gectrain: warning: %s\n", warnings.items[i]);
    return ok;
}

static GecDecodeSettings decode_settings(const GecModels *models, const Options *options)
{
    GecDecodeSettings decode = models->members[0]->decode;
    if (options->beam)
        decode.beam = options->beam;
    decode.int8 = models->is_int8;
    return decode;
}

static const GecSweep *sweep_with(const GecModels *models, const GecTestSet *set, const Options *options,
                                  GecArena *arena, GecError *err)
{
    GecSweepOptions settings = {options->grid,
                                .scoring = {.metric = options->metric, .language = set->language}};
    GecProofreader proofreader = gec_models_proofreader(models);
    proofreader.search.decode = decode_settings(models, options);
    proofreader.search.batch = options->batch;
    proofreader.search.progress = gec_progress_start("sweep", "sentences", 0);
    const GecSweep *sweep = gec_sweep(&proofreader, &set->gold, &settings, arena, err);
    gec_progress_end(proofreader.search.progress);
    if (!sweep || (options->json && !gec_json_print(gec_sweep_json(sweep, err), err)))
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

static bool run(const void *parsed, GecArgList operands, GecArena *arena, GecError *err)
{
    const Options *options = parsed;
    if (!options->gold)
        return gec_fail_usage(err, "expected --gold DEV.m2");
    if (options->save && !gec_names_model_file(operands.items[0]))
        return gec_fail_usage(err, "--save needs a model.h5; make one with gectrain convert");
    GecTestSet set;
    GecModelsSpec spec = {.paths = operands.items, .n_paths = operands.count};
    if (!gec_lambda_grid_check(options->grid, err))
        return gec_fail_usage(err, "%s", err->message);
    const GecSweep *sweep = NULL;
    GecDevice *device = NULL;
    GecModels models = {0};
    bool ok =
        gec_arithmetic_choose(options->int8, options->exact, &spec.arithmetic, err) &&
        (device = gec_open_flagged_device(gec_device_choice(options->device, options->int8 || options->exact),
                                          options->threads, err)) &&
        gec_models_open(&models, &spec, device, err) &&
        read_gold(options, models.predictor->style, arena, &set, err) &&
        (sweep = sweep_with(&models, &set, options, arena, err));
    GecDigest ensemble = models.ensemble;
    GecEditPolicy policy = models.policy;
    GecDecodeSettings decode = ok ? decode_settings(&models, options) : (GecDecodeSettings){0};
    gec_models_free(&models);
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
