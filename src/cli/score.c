#include <string.h>

#include "base/escape.h"
#include "base/json.h"
#include "cli/commands.h"
#include "cli/score_report.h"

typedef struct {
    int metric, language, tier, match, edits, max_unchanged_words, n_resamples, seed;
    GecTextList gold, ignored_types;
    const char *source, *against, *encoding, *columns, *hypothesis_columns;
    double beta;
    bool types, sentences, json, ignore_whitespace_casing;
} Options;

#define FIELD(name) offsetof(Options, name)

static const GecOption FLAGS[] = {
    {"--metric", FIELD(metric), OPTION_CHOICE, NULL,
     "MaxMatch (CoNLL-2014), ERRANT (BEA-2019), GLEU (JFLEG) or token-level detection",
     .value = GEC_METRIC_CHOICES},
    {"--gold", FIELD(gold), OPTION_LIST, NULL,
     "M2, a table of corrections, or labels; with --source, corrected text, once for each reference",
     .value = "GOLD"},
    {"--source", FIELD(source), OPTION_TEXT, NULL, "The uncorrected text, when GOLD is corrected text",
     .value = "SRC"},
    {"--language", FIELD(language), OPTION_CHOICE, NULL,
     "How text becomes edits (default: told from the gold)", .value = GEC_LANGUAGE_CHOICES},
    {"--beta", FIELD(beta), OPTION_REAL, "0.5", "The weight of recall in F", .value = "B", .min = 0.001,
     .max = 1000},
    {"--types", FIELD(types), OPTION_BOOL, .help = "Add a table by error type"},
    {"--tier", FIELD(tier), OPTION_CHOICE, NULL,
     "Add that table with rows such as R, VERB:SVA (as --types does) or R:VERB:SVA",
     .value = "operation|main|full"},
    {"--sentences", FIELD(sentences), OPTION_BOOL,
     .help = "List each sentence's hits, false alarms and misses"},
    {"--against", FIELD(against), OPTION_TEXT, NULL,
     "Score a second system too, and test whether the two differ", .value = "OTHER"},
    {"--resamples", FIELD(n_resamples), OPTION_INT, "1000",
     "Samples behind each interval and test; 0 leaves them out", .value = "N", .max = 1e6},
    {"--seed", FIELD(seed), OPTION_INT, "1", "Of those samples", .value = "N", .max = 2e9},
    {"--match", FIELD(match), OPTION_CHOICE, "cs",
     "ERRANT: a hit needs the same correction (cs), correction and type (cse), span (ds) or token (dt)",
     .value = "cs|cse|ds|dt"},
    {"--edits", FIELD(edits), OPTION_CHOICE, "all",
     "ERRANT: count only edits with at most one word a side, or only the others",
     .value = "all|single|multi"},
    {"--ignore-type", FIELD(ignored_types), OPTION_LIST, NULL,
     "ERRANT: leave out edits of this full type, such as R:SPELL; may repeat", .value = "TYPE"},
    {"--max-unchanged-words", FIELD(max_unchanged_words), OPTION_INT, "2",
     "M2: unchanged words that one edit may span", .value = "N", .max = GEC_MOST_UNCHANGED_WORDS},
    {"--ignore-whitespace-casing", FIELD(ignore_whitespace_casing), OPTION_BOOL,
     .help = "M2: drop proposed edits that change only spaces or case"},
    {"--columns", FIELD(columns), OPTION_TEXT, NULL,
     "The columns of GOLD, or of HYP if only that is a table, each by its name or its number from 1",
     .value = "SOURCE,CORRECTION..."},
    {"--hyp-columns", FIELD(hypothesis_columns), OPTION_TEXT, NULL, "Likewise of HYP",
     .value = "SOURCE,OUTPUT"},
    {"--encoding", FIELD(encoding), OPTION_TEXT, NULL,
     "Of every file without a byte-order mark, as iconv names it (default: UTF-8)", .value = "NAME"},
    {"--json", FIELD(json), OPTION_BOOL, .help = "Print one JSON object"},
    {0},
};

static const char *title_of(const Options *options)
{
    static const char *const MATCHES[] = {[GEC_MATCH_TYPED] =
                                              "ERRANT span-based correction and classification",
                                          [GEC_MATCH_SPAN] = "ERRANT span-based detection",
                                          [GEC_MATCH_TOKEN] = "ERRANT token-based detection"};
    return options->match ? MATCHES[options->match] : gec_metrics[options->metric]->title;
}

static bool is_stdin(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool check_usage(const Options *options, const char *hypothesis, GecError *err)
{
    if (options->metric < 0)
        return gec_fail_usage(err, "say which metric: --metric %s", GEC_METRIC_CHOICES);
    const GecMetric *metric = gec_metrics[options->metric];
    if (!options->gold.count)
        return gec_fail_usage(err, "say what to score against: --gold GOLD");
    if (metric->uses_references && !options->source)
        return gec_fail_usage(err, "%s needs the uncorrected text too: --source SRC", metric->label);
    if (options->gold.count > 1 && !options->source)
        return gec_fail_usage(err, "--gold repeats only for corrected text, with --source");
    if (metric != &gec_metric_errant && (options->match || options->edits || options->ignored_types.count))
        return gec_fail_usage(err, "--match, --edits and --ignore-type are for --metric errant");
    if (metric != &gec_metric_m2 &&
        (options->max_unchanged_words != GEC_STANDARD_UNCHANGED_WORDS || options->ignore_whitespace_casing))
        return gec_fail_usage(err,
                              "--max-unchanged-words and --ignore-whitespace-casing are for --metric m2");
    if (metric->uses_references &&
        (options->types || options->tier >= 0 || options->beta != GEC_STANDARD_BETA))
        return gec_fail_usage(err, "%s counts no edits, so it has no --types, --tier or --beta",
                              metric->label);

    int n_from_stdin = is_stdin(hypothesis) + is_stdin(options->source) + is_stdin(options->against);
    for (size_t i = 0; i < options->gold.count; i++)
        n_from_stdin += is_stdin(options->gold.items[i]);
    return n_from_stdin < 2 || gec_fail_usage(err, "only one file can be standard input");
}

static bool print_report(const GecScoreReport *report, bool as_json, GecArena *arena, GecError *err)
{
    for (size_t i = 0; i < report->warnings.count; i++) {
        fputs("gectrain: warning: ", stderr);
        gec_write_string(stderr, report->warnings.items[i]);
        fputc('\n', stderr);
    }
    json_t *json = gec_score_report_json(report, arena, err);
    if (!json)
        return false;
    if (as_json)
        return gec_json_print(json, err);
    bool ok = gec_score_report_print(json, err);
    json_decref(json);
    return ok;
}

static bool run(const void *parsed, GecTextList operands, GecArena *arena, GecError *err)
{
    const Options *options = parsed;
    if (!check_usage(options, operands.items[0], err))
        return false;
    GecTestSetSpec spec = {gec_metrics[options->metric],
                           options->language,
                           {options->gold.items, options->gold.count},
                           options->source,
                           .encoding = options->encoding,
                           .columns = options->source ? NULL : options->columns};
    GecEvaluationOptions rules = {
        options->beta,
        {options->match, options->edits, {options->ignored_types.items, options->ignored_types.count}},
        {options->max_unchanged_words, options->ignore_whitespace_casing},
        options->hypothesis_columns,
    };
    GecTestSet set;
    GecEvaluation system = {0}, baseline = {0};
    GecScoreReport report = {
        .set = &set,
        .system = &system,
        .baseline = options->against ? &baseline : NULL,
        .title = title_of(options),
        .beta = options->beta,
        .resampling = {options->n_resamples, options->seed},
        .tier = options->tier < 0 && options->types ? GEC_TIER_MAIN : options->tier,
        .lists_sentences = options->sentences,
    };
    if (!gec_test_set_read(&spec, &report.warnings, arena, &set, err))
        return false;
    rules.columns = rules.columns || set.is_table ? rules.columns : options->columns;
    bool ok = gec_evaluate(&set, operands.items[0], &rules, &report.warnings, arena, &system, err) &&
              (!options->against ||
               gec_evaluate(&set, options->against, &rules, &report.warnings, arena, &baseline, err)) &&
              print_report(&report, options->json, arena, err);
    gec_evaluation_close(&system);
    gec_evaluation_close(&baseline);
    return ok;
}

const GecCommand gec_command_score = {
    .name = "score",
    .operands = "HYP",
    .summary = "Scores any system's output by M2, ERRANT, GLEU or error detection",
    .details =
        "HYP is tokenised text, one line for each gold sentence. It may also be an M2 file, whose edits\n"
        "ERRANT compares as they stand, or, for detection, token<TAB>c|i lines.\n\n"
        "  gectrain score --metric errant --gold dev.m2 --types output.txt\n"
        "  gectrain score --metric gleu --source test.src --gold test.ref0 --gold test.ref1 output.txt",
    .min_operands = 1,
    .max_operands = 1,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
