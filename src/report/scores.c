// The headline scores, each with what it was measured on, and how.
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/json.h"
#include "report/sections.h"

static bool has_metric(const GecScoredSet *set, const char *metric)
{
    return strcmp(set->metric, metric) == 0;
}

static void write_figures(FILE *out, const GecScoredSet *set, const GecScore *score)
{
    bool has_one_figure = gec_has_one_figure(set->metric);
    fputs("<p><b class='figure'>", out);
    gec_markup_percent(out, gec_headline_of(score));
    fputs("</b> ", out);
    gec_markup_text(out, gec_metric_title(set->metric));
    fputs(has_one_figure ? "</p>\n" : " F<sub>0.5</sub></p>\n<p>precision <b>", out);
    if (!has_one_figure) {
        gec_markup_percent(out, score->precision);
        fputs("</b> · recall <b>", out);
        gec_markup_percent(out, score->recall);
        fputs("</b></p>\n<p class='note'>TP ", out);
        gec_markup_count(out, score->tp);
        fputs(" · FP ", out);
        gec_markup_count(out, score->fp);
        fputs(" · FN ", out);
        gec_markup_count(out, score->fn);
        fputs("</p>\n", out);
    }
    if (!isnan(score->interval.low)) {
        fputs("<p class='note'>95% bootstrap interval ", out);
        gec_markup_percent(out, score->interval.low);
        fputs(" to ", out);
        gec_markup_percent(out, score->interval.high);
        fputs("</p>\n", out);
    }
    if (!isnan(score->false_alarms_per_1000_words))
        fprintf(out, "<p><b>%.1f</b> false alarms per 1,000 words of correct text</p>\n",
                score->false_alarms_per_1000_words);
}

static void write_argument(FILE *out, const char *before, const char *text)
{
    if (!*text)
        return;
    fputs(before, out);
    gec_markup_shell_word(out, text);
}

// `name` is within the run's folder.
static void write_own_file(FILE *out, const char *before, const GecResults *results, const char *name)
{
    const json_t *run = json_object_get(results->config, "run");
    GecPath path;
    GecError too_long;
    if (!*name || !gec_path_format(&path, &too_long, "%s/%s", gec_json_text(run, "dir"), name))
        return;
    fputs(before, out);
    gec_markup_shell_word(out, path.text);
}

#define AND " \\\n  " // goes on with a command

// The run's own copy of a gold file, where it has one, is what was scored.
static void write_file(FILE *out, const char *before, const GecResults *results, const char *copy,
                       const char *original)
{
    if (*copy)
        write_own_file(out, before, results, copy);
    else
        write_argument(out, before, original);
}

static void write_gold(FILE *out, const char *before, const GecResults *results, const GecMethod *method)
{
    size_t count = method->copy.gold.count ? method->copy.gold.count : GEC_MAX(method->references.count, 1);
    for (size_t i = 0; i < count; i++)
        write_file(out, before, results, method->copy.gold.count ? method->copy.gold.items[i] : "",
                   i < method->references.count ? method->references.items[i] : method->gold);
}

static void write_correcting(FILE *out, const GecResults *results, const GecScore *score)
{
    const json_t *decode = json_object_get(results->config, "decode");
    fputs("gectrain correct", out);
    for (size_t i = 0; i < results->models.count; i++)
        write_argument(out, i ? AND : " ", results->models.items[i]);
    fputs(AND "--tokenized", out);
    if (!isnan(score->lambda))
        fprintf(out, " --lambda %g --min-confidence %g", score->lambda, fmax(score->min_confidence, 0));
    if (json_is_number(json_object_get(decode, "beam")))
        fprintf(out, " --beam %g", gec_json_number(decode, "beam"));
    if (results->int8)
        fputs(" --int8", out);
}

// One pipeline, which gives the card's figures again from the folder in which the run was started.
static void write_commands(FILE *out, const GecResults *results, const GecScoredSet *set,
                           const GecScore *score)
{
    const GecMethod *method = set->method;
    bool has_source = *method->source || *method->copy.source;
    fputs("<pre>", out);
    if (!has_source && *set->metric) {
        fputs("gectrain convert --to source", out);
        write_gold(out, AND, results, method);
        fputs(" |\n", out);
    }
    if (has_metric(set, "ged"))
        write_own_file(out, "gectrain detect --tokenized ", results, "ged.h5");
    else
        write_correcting(out, results, score);
    write_file(out, AND, results, method->copy.source, method->source);
    if (*set->metric) {
        write_argument(out, " |\ngectrain score --metric ", set->metric);
        write_file(out, AND "--source ", results, method->copy.source, method->source);
        write_gold(out, AND "--gold ", results, method);
        fputs(" -", out);
    }
    fputs("</pre>", out);
}

static void write_card(FILE *out, const GecResults *results, const GecScoredSet *set)
{
    const GecScore *score = set->scores[set->scores[GEC_BALANCE] ? GEC_BALANCE : GEC_PLAIN];
    size_t n_models = results->models.count;
    if (!score)
        return;
    fputs("<div class='card'><h3>", out);
    gec_markup_text(out, set->name);
    fputs(" · ", out);
    gec_markup_text(out, set->split);
    fputs(" set</h3>\n", out);
    if (*set->metric) {
        write_figures(out, set, score);
    } else {
        write_argument(out, "<p>The gold is hidden. To submit: <code>", score->output);
        fputs("</code></p>\n", out);
    }
    if (has_metric(set, "ged"))
        fputs("<p class='note'>The tuned BERT alone", out);
    else if (n_models > 1)
        fprintf(out, "<p class='note'>Ensemble of %zu", n_models);
    else
        fputs("<p class='note'>Single model", out);
    if (set->method->sentences >= 0) {
        fputs(" · ", out);
        gec_markup_count(out, set->method->sentences);
        fputs(" sentences", out);
    }
    if (*set->method->gold_digest) {
        fputs(*set->metric ? " · gold digest " : " · digest ", out);
        gec_markup_digest(out, set->method->gold_digest);
    }
    fputs(set->is_unofficial ? " · not the official file</p>\n" : "</p>\n", out);
    write_commands(out, results, set, score);
    fputs("</div>\n", out);
}

static void write_absent_corpora(FILE *out, GecCorpusListings corpora)
{
    bool has_begun = false;
    for (size_t i = 0; i < corpora.count; i++) {
        const GecCorpusListing *corpus = &corpora.items[i];
        bool is_new = !corpus->used && strcmp(corpus->role, "test") != 0;
        for (size_t j = 0; is_new && j < i; j++)
            is_new = strcmp(corpus->path, corpora.items[j].path) != 0;
        if (!is_new)
            continue;
        fputs(has_begun ? ", <code>" : "<p class='caution'>This run went without <code>", out);
        gec_markup_text(out, corpus->path);
        fputs("</code>", out);
        has_begun = true;
    }
    if (has_begun)
        fputs(". Its scores do not compare with those of runs that had every corpus.</p>\n", out);
}

static void write_leaks(FILE *out, GecCorpusListings corpora)
{
    json_int_t count = 0;
    for (size_t i = 0; i < corpora.count; i++)
        count += GEC_MIN(GEC_MAX(corpora.items[i].held_out, 0), INT_MAX);
    if (count)
        fprintf(out,
                "<p class='caution'>Lines of the clean text that are dev or test sentences, or their "
                "corrections: %lld.</p>\n",
                count);
}

void gec_report_headlines(FILE *out, const GecResults *results, GecScoredSets sets)
{
    bool has_errant = false;
    const char *warning = results->sweep ? results->sweep->warning : "";
    if (*warning) {
        fputs("<p class='caution'><b>", out);
        gec_markup_text(out, warning);
        fputs("</b></p>\n", out);
    }
    fputs("<div class='grid scores'>\n", out);
    for (size_t i = 0; i < sets.count; i++) {
        write_card(out, results, &sets.items[i]);
        has_errant |= has_metric(&sets.items[i], "errant");
    }
    fputs("</div>\n", out);
    write_absent_corpora(out, results->corpora);
    write_leaks(out, results->corpora);
    if (results->sweep)
        fputs("<p class='note'>The dev set chose λ and the floor, so its score is not a held-out one.</p>\n",
              out);
    if (has_errant)
        fputs("<p class='note'>ERRANT figures come from gectrain's own analysis of the words rather than "
              "spaCy's, so they can differ from the official tool's.</p>\n",
              out);
}
