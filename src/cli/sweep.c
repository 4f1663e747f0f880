#include "infer/sweep.h"
#include "base/json.h"
#include "cli/commands.h"
#include "cli/model_flags.h"
#include "infer/models.h"
#include "score/testset.h"

typedef struct {
    const char *gold, *encoding, *device;
    int metric, language, beam, batch, threads;
    bool save, json, int8;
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
    {"--save", FLAG_BOOL, offsetof(Options, save),
     .help = "Store the three picks, and any --beam, in the first model"},
    {"--json", FLAG_BOOL, offsetof(Options, json), .help = "Print JSON rather than a table"},
    {"--beam", FLAG_INT, offsetof(Options, beam), "K", .min = 1, .max = GEC_MAX_BEAM,
     .help = "Hypotheses kept per sentence and lambda (default: the model's)"},
    {"--batch", FLAG_INT, offsetof(Options, batch), "N", .min = 1, .max = 1e6,
     .help = "The most sentences decoded together (default: as many as fill a pass)"},
    GEC_INT8_FLAG(Options),
    GEC_MODEL_FLAGS(Options),
    {0},
};

static void print_table(const GecSweep *sweep)
{
    printf("lambda      TP      FP      FN  precision  recall    F0.3    F0.5      F1\n");
    for (int l = 0; l < GEC_N_SWEEP_POINTS; l++) {
        GecCounts counts = sweep->points[l].counts;
        printf("%6.2f %7lld %7lld %7lld %10.2f %7.2f %7.2f %7.2f %7.2f%s%s%s\n", sweep->points[l].lambda,
               (long long)counts.tp, (long long)counts.fp, (long long)counts.fn, 100 * gec_precision(counts),
               100 * gec_recall(counts), 100 * gec_f_score(counts, 0.3), 100 * gec_f_score(counts, 0.5),
               100 * gec_f_score(counts, 1), l == sweep->precision ? "  precision" : "",
               l == sweep->balance ? "  balance" : "", l == sweep->recall ? "  recall" : "");
    }
    GecLambdas chosen = gec_sweep_lambdas(sweep);
    printf("\nchosen on %zu sentences: precision %.2f, balance %.2f, recall %.2f\n", sweep->n_lines,
           chosen.precision, chosen.balance, chosen.recall);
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
    return decode;
}

static const GecSweep *sweep_with(const GecModels *models, const GecTestSet *set, const Options *options,
                                  GecArena *arena, GecError *err)
{
    GecSweepOptions settings = {.decode = decode_settings(models, options),
                                .scoring = {.metric = options->metric, .language = set->language},
                                .batch = options->batch,
                                .progress = gec_progress_start("sweep", "sentences", 0)};
    const GecSweep *sweep = gec_sweep(models->predictor, &set->gold, &settings, arena, err);
    gec_progress_end(settings.progress);
    if (!sweep || (options->json && !gec_json_print(gec_sweep_json(sweep, err), err)))
        return NULL;
    if (!options->json)
        print_table(sweep);
    fflush(stdout);
    return sweep;
}

static bool store_picks(const GecSweep *sweep, GecDecodeSettings decode, GecDigest ensemble, const char *path,
                        GecDevice *device, GecError *err)
{
    GecLambdas picks = gec_sweep_lambdas(sweep);
    if (!gec_model_file_amend(path, decode, &picks, ensemble, device, err))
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
    GecModelsSpec spec = {operands.items, operands.count, .as_int8 = options->int8};
    const GecSweep *sweep = NULL;
    GecDevice *device = NULL;
    GecModels models = {0};
    bool ok = (device = gec_open_flagged_device(gec_device_choice(options->device, options->int8),
                                                options->threads, err)) &&
              gec_models_open(&models, &spec, device, err) &&
              read_gold(options, models.predictor->style, arena, &set, err) &&
              (sweep = sweep_with(&models, &set, options, arena, err));
    GecDigest ensemble = models.ensemble;
    GecDecodeSettings decode = ok ? decode_settings(&models, options) : (GecDecodeSettings){0};
    gec_models_free(&models);
    ok = ok && (!options->save || store_picks(sweep, decode, ensemble, operands.items[0], device, err));
    gec_device_close(device);
    return ok;
}

const GecCommand gec_command_sweep = {
    .name = "sweep",
    .operands = "MODEL... --gold DEV.m2",
    .summary = "Scores a model at 49 values of lambda, and picks three",
    .details = "Lambda runs from 0.1 to 2.5. The picks are precision (the best F0.3), balance (F0.5) and\n"
               "recall (F1). Several models are an ensemble; right-to-left ones re-rank.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
