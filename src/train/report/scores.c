// The headline scores, each with what it was measured on, and how.
#include <string.h>

#include "base/files.h"
#include "train/report/sections.h"

static bool has_metric(const GecScoredSet *set, const char *metric)
{
    return strcmp(set->metric, metric) == 0;
}

static void write_figures(FILE *out, const GecScoredSet *set, const json_t *score)
{
    bool is_gleu = has_metric(set, "gleu");
    const json_t *interval = json_object_get(score, "interval");
    fputs("<p><b class='figure'>", out);
    gec_markup_percent(out, json_object_get(score, is_gleu ? "gleu" : "f"));
    fputs("</b> ", out);
    gec_markup_text(out, gec_metric_title(set->metric));
    fputs(is_gleu ? "</p>\n" : " F<sub>0.5</sub></p>\n<p>precision <b>", out);
    if (!is_gleu) {
        gec_markup_percent(out, json_object_get(score, "precision"));
        fputs("</b> · recall <b>", out);
        gec_markup_percent(out, json_object_get(score, "recall"));
        fputs("</b></p>\n<p class='note'>TP ", out);
        gec_markup_count(out, json_object_get(score, "tp"));
        fputs(" · FP ", out);
        gec_markup_count(out, json_object_get(score, "fp"));
        fputs(" · FN ", out);
        gec_markup_count(out, json_object_get(score, "fn"));
        fputs("</p>\n", out);
    }
    if (interval) {
        fputs("<p class='note'>95% bootstrap interval ", out);
        gec_markup_percent(out, json_array_get(interval, 0));
        fputs(" to ", out);
        gec_markup_percent(out, json_array_get(interval, 1));
        fputs("</p>\n", out);
    }
    if (json_object_get(score, "false_alarms_per_1000_words"))
        fprintf(out, "<p><b>%.1f</b> false alarms per 1,000 words of correct text</p>\n",
                gec_json_number(score, "false_alarms_per_1000_words"));
}

static void write_argument(FILE *out, const char *before, const json_t *text)
{
    if (!json_is_string(text))
        return;
    fputs(before, out);
    gec_markup_shell_word(out, json_string_value(text));
}

// `name` is within the run's folder.
static void write_own_file(FILE *out, const char *before, const json_t *results, const char *name)
{
    const json_t *run = json_object_get(json_object_get(results, "config"), "run");
    GecPath path;
    GecError too_long;
    if (!name || !gec_path_format(&path, &too_long, "%s/%s", gec_json_text(run, "dir"), name))
        return;
    fputs(before, out);
    gec_markup_shell_word(out, path.text);
}

static void write_gold(FILE *out, const json_t *results, const json_t *method)
{
    const json_t *copy = json_object_get(method, "copy"), *copies = json_object_get(copy, "gold");
    const json_t *references = json_object_get(method, "references");
    write_own_file(out, "\n  --source ", results, json_string_value(json_object_get(copy, "source")));
    for (size_t i = 0; i < json_array_size(copies); i++)
        write_own_file(out, "\n  --gold ", results, json_string_value(json_array_get(copies, i)));
    if (copy)
        return;
    write_argument(out, "\n  --source ", json_object_get(method, "source"));
    write_argument(out, "\n  --gold ", references ? NULL : json_object_get(method, "gold"));
    for (size_t i = 0; i < json_array_size(references); i++)
        write_argument(out, "\n  --gold ", json_array_get(references, i));
}

static void write_commands(FILE *out, const json_t *results, const GecScoredSet *set, const json_t *score)
{
    const json_t *decode = json_object_get(json_object_get(results, "config"), "decode");
    const json_t *models = json_object_get(results, "models");
    fputs(has_metric(set, "ged") ? "<pre>detect ged.h5 --tokenized" : "<pre>correct", out);
    for (size_t i = 0; !has_metric(set, "ged") && i < json_array_size(models); i++)
        write_argument(out, i ? "\n  " : " ", json_array_get(models, i));
    if (json_is_number(json_object_get(score, "lambda"))) {
        fprintf(out, "\n  --tokenized --lambda %g --min-confidence %g", gec_json_number(score, "lambda"),
                json_number_value(json_object_get(score, "min_confidence")));
        if (json_is_number(json_object_get(decode, "beam")))
            fprintf(out, " --beam %g", gec_json_number(decode, "beam"));
        if (json_is_true(json_object_get(results, "int8")))
            fputs(" --int8", out);
    }
    if (*set->metric) {
        fputs("\nscore --metric ", out);
        gec_markup_shell_word(out, set->metric);
        write_gold(out, results, set->method);
        if (set->method == json_object_get(results, "sweep"))
            write_own_file(out, "\n  ", results, "outputs/sweep.balance.txt");
        write_argument(out, "\n  ", json_object_get(score, "output"));
    }
    fputs("</pre>", out);
}

static void write_card(FILE *out, const json_t *results, const GecScoredSet *set)
{
    const json_t *score = set->scores[set->scores[GEC_BALANCE] ? GEC_BALANCE : GEC_PLAIN];
    size_t n_models = json_array_size(json_object_get(results, "models"));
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
        write_argument(out, "<p>The gold is hidden. To submit: <code>", json_object_get(score, "output"));
        fputs("</code></p>\n", out);
    }
    if (has_metric(set, "ged"))
        fputs("<p class='note'>The tuned BERT alone", out);
    else if (n_models > 1)
        fprintf(out, "<p class='note'>Ensemble of %zu", n_models);
    else
        fputs("<p class='note'>Single model", out);
    if (json_object_get(set->method, "sentences")) {
        fputs(" · ", out);
        gec_markup_count(out, json_object_get(set->method, "sentences"));
        fputs(" sentences", out);
    }
    if (json_object_get(set->method, "gold_digest")) {
        fputs(*set->metric ? " · gold digest " : " · digest ", out);
        gec_markup_digest(out, gec_json_text(set->method, "gold_digest"));
    }
    fputs(set->is_unofficial ? " · not the official file</p>\n" : "</p>\n", out);
    write_commands(out, results, set, score);
    fputs("</div>\n", out);
}

static void write_absent_corpora(FILE *out, const json_t *corpora)
{
    bool has_begun = false;
    for (size_t i = 0; i < json_array_size(corpora); i++) {
        const json_t *corpus = json_array_get(corpora, i);
        bool is_new = json_is_false(json_object_get(corpus, "used")) &&
                      strcmp(gec_json_text(corpus, "role"), "test") != 0;
        for (size_t j = 0; is_new && j < i; j++)
            is_new =
                strcmp(gec_json_text(corpus, "path"), gec_json_text(json_array_get(corpora, j), "path")) != 0;
        if (!is_new)
            continue;
        fputs(has_begun ? ", <code>" : "<p class='caution'>This run went without <code>", out);
        gec_markup_text(out, gec_json_text(corpus, "path"));
        fputs("</code>", out);
        has_begun = true;
    }
    if (has_begun)
        fputs(". Its scores do not compare with those of runs that had every corpus.</p>\n", out);
}

static void write_leaks(FILE *out, const json_t *corpora)
{
    json_int_t count = 0;
    for (size_t i = 0; i < json_array_size(corpora); i++)
        count += (int)json_integer_value(json_object_get(json_array_get(corpora, i), "held_out"));
    if (count)
        fprintf(out,
                "<p class='caution'>Lines of the clean text that are dev or test sentences, or their "
                "corrections: %lld.</p>\n",
                count);
}

void gec_report_headlines(FILE *out, const json_t *results, GecScoredSets sets)
{
    bool has_errant = false;
    const char *warning = gec_json_text(json_object_get(results, "sweep"), "warning");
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
    write_absent_corpora(out, json_object_get(results, "corpora"));
    write_leaks(out, json_object_get(results, "corpora"));
    if (json_object_get(results, "sweep"))
        fputs("<p class='note'>The dev set chose λ and the floor, so its score is not a held-out one.</p>\n",
              out);
    if (has_errant)
        fputs("<p class='note'>ERRANT figures come from gectrain's own analysis of the words rather than "
              "spaCy's, so they can differ from the official tool's.</p>\n",
              out);
}
