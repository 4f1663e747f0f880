// The headline scores, each with what it was measured on and how, and the table of chosen settings.
#include <math.h>
#include <string.h>

#include "train/report/sections.h"

const char *const gec_report_pick_names[] = {"precision", "balance", "recall"};

static const json_t *picked_point(const json_t *sweep, const char *pick)
{
    const json_t *points = json_object_get(sweep, "points");
    double lambda = gec_json_number(json_object_get(sweep, "chosen"), pick);
    for (size_t i = 0; i < json_array_size(points); i++)
        if (fabs(gec_json_number(json_array_get(points, i), "lambda") - lambda) < 1e-6)
            return json_array_get(points, i);
    return NULL;
}

static bool is_errant(const json_t *method)
{
    return strcmp(gec_json_text(method, "metric"), "errant") == 0;
}

static void open_card(FILE *out, const char *title, const char *metric, const json_t *score)
{
    fprintf(out, "<div class='card'><h3>%s</h3>\n<p><b class='figure'>", title);
    gec_markup_percent(out, json_object_get(score, "f"));
    fputs("</b> ", out);
    gec_markup_text(out, metric);
    fputs(" F<sub>0.5</sub></p>\n<p>precision <b>", out);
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

static void write_gold_digest(FILE *out, const json_t *corpora, const char *gold)
{
    for (size_t i = 0; i < json_array_size(corpora); i++) {
        const json_t *corpus = json_array_get(corpora, i);
        const char *digest = gec_json_text(corpus, "digest");
        if (*digest && strcmp(gec_json_text(corpus, "path"), gold) == 0) {
            fputs(" · gold digest ", out);
            gec_markup_digest(out, digest);
            return;
        }
    }
}

static void write_flags(FILE *out, const json_t *results, const json_t *method, const json_t *score)
{
    const json_t *decode = json_object_get(json_object_get(results, "config"), "decode");
    fputs("<pre>correct --tokenized\n ", out);
    if (json_is_number(json_object_get(score, "lambda")))
        fprintf(out, " --lambda %g", gec_json_number(score, "lambda"));
    if (json_is_number(json_object_get(decode, "beam")))
        fprintf(out, " --beam %g", gec_json_number(decode, "beam"));
    fputs("\nscore", out);
    static const char *const KEYS[] = {"metric", "gold"};
    for (size_t i = 0; i < GEC_COUNT(KEYS); i++)
        if (*gec_json_text(method, KEYS[i])) {
            fprintf(out, "%s --%s ", i ? "\n " : "", KEYS[i]);
            gec_markup_shell_word(out, gec_json_text(method, KEYS[i]));
        }
    fputs("</pre>", out);
}

// `method` has the metric and the gold file; `score` has the figures and their lambda.
static void write_correction_card(FILE *out, const char *title, const json_t *results, const json_t *method,
                                  const json_t *score)
{
    const char *metric = gec_json_text(method, "metric");
    open_card(out, title, is_errant(method) ? "ERRANT" : strcmp(metric, "m2") == 0 ? "M²" : metric, score);
    fputs("<p class='note'>Single model", out);
    if (json_object_get(method, "sentences")) {
        fputs(" · ", out);
        gec_markup_count(out, json_object_get(method, "sentences"));
        fputs(" sentences", out);
    }
    write_gold_digest(out, json_object_get(results, "corpora"), gec_json_text(method, "gold"));
    fputs("</p>\n", out);
    write_flags(out, results, method, score);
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

void gec_report_headlines(FILE *out, const json_t *results)
{
    const json_t *test = json_object_get(results, "test"), *sweep = json_object_get(results, "sweep");
    const json_t *balance = picked_point(sweep, "balance"), *ged = json_object_get(results, "ged");
    fputs("<div class='grid scores'>\n", out);
    if (json_is_object(test))
        write_correction_card(out, "Correction, test set", results, test, test);
    if (balance)
        write_correction_card(out, "Correction, dev set", results, sweep, balance);
    if (json_is_object(ged)) {
        open_card(out, "Detection, dev set", "word", ged);
        fputs(
            "<p class='note'>The tuned BERT alone. A word is flagged when its chance of being wrong is above "
            "0.5.</p></div>\n",
            out);
    }
    fputs("</div>\n", out);
    write_absent_corpora(out, json_object_get(results, "corpora"));
    if (balance)
        fputs("<p class='note'>The dev set chose λ, so its score is not a held-out one.</p>\n", out);
    if (is_errant(test) || is_errant(sweep))
        fputs("<p class='note'>ERRANT figures come from gectrain's own analysis of the words rather than "
              "spaCy's, so they can differ from the official tool's.</p>\n",
              out);
}

void gec_report_picks(FILE *out, const json_t *sweep)
{
    static const char *const BETAS[] = {"0.3", "0.5", "1"};
    static const char *const COLUMNS[] = {"precision", "recall", "f"};
    const json_t *chosen = json_object_get(sweep, "chosen");
    if (!chosen)
        return;
    fputs("<table><tr><th>setting<th>has the best<th class='n'>λ<th class='n'>precision<th class='n'>recall"
          "<th class='n'>F<sub>0.5</sub>\n",
          out);
    for (size_t i = 0; i < GEC_REPORT_N_PICKS; i++) {
        fprintf(out, "<tr><td><code>--lambda %s</code><td>F<sub>%s</sub><td class='n'>",
                gec_report_pick_names[i], BETAS[i]);
        gec_markup_value(out, json_object_get(chosen, gec_report_pick_names[i]));
        for (size_t j = 0; j < GEC_COUNT(COLUMNS); j++) {
            fputs("<td class='n'>", out);
            gec_markup_percent(out,
                               json_object_get(picked_point(sweep, gec_report_pick_names[i]), COLUMNS[j]));
        }
        fputs("\n", out);
    }
    fputs("</table>\n", out);
}
