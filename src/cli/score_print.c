#include "cli/score_report.h"

#include <string.h>

#include "base/files.h"

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

// The metric that uses references, if the row has the figure of one.
static const GecMetric *reference_metric(const json_t *row)
{
    for (int i = 0; i < GEC_N_METRICS; i++)
        if (gec_metrics[i]->uses_references && json_object_get(row, gec_metric_name(gec_metrics[i])))
            return gec_metrics[i];
    return NULL;
}

static void print_edit(FILE *out, const json_t *edit)
{
    fprintf(out, "  %-12s%.0f-%.0f  [%s]", text_at(edit, "verdict"), number_at(edit, "start"),
            number_at(edit, "end"), text_at(edit, "original"));
    if (text_at(edit, "correction"))
        fprintf(out, " -> [%s]", text_at(edit, "correction"));
    if (text_at(edit, "type"))
        fprintf(out, "  %s", text_at(edit, "type"));
    fprintf(out, "\n");
}

static void print_sentence(FILE *out, const json_t *sentence)
{
    fprintf(out, "sentence %.0f: ", number_at(sentence, "number"));
    const GecMetric *metric = reference_metric(sentence);
    if (metric)
        fprintf(out, "%s %.6f\n", metric->label, number_at(sentence, gec_metric_name(metric)));
    else
        fprintf(out, "TP %.0f, FP %.0f, FN %.0f against annotator %.0f\n", number_at(sentence, "tp"),
                number_at(sentence, "fp"), number_at(sentence, "fn"), number_at(sentence, "annotator"));
    fprintf(out, "  %-12s%s\n", "source", text_at(sentence, "source"));
    if (text_at(sentence, "hypothesis"))
        fprintf(out, "  %-12s%s\n", "hypothesis", text_at(sentence, "hypothesis"));
    const json_t *edits = json_object_get(sentence, "edits");
    for (size_t i = 0; i < json_array_size(edits); i++)
        print_edit(out, json_array_get(edits, i));
    fprintf(out, "\n");
}

static void print_headings(FILE *out, const json_t *report)
{
    char f_name[32];
    snprintf(f_name, sizeof f_name, "F%g", number_at(report, "beta"));
    const GecMetric *metric = reference_metric(report);
    if (metric)
        fprintf(out, "%9s %10s", metric->label, "Deviation");
    else
        fprintf(out, "%7s %7s %7s %10s %8s %8s", "TP", "FP", "FN", "Precision", "Recall", f_name);
}

static void print_figures(FILE *out, const json_t *row)
{
    const GecMetric *metric = reference_metric(row);
    if (metric)
        fprintf(out, "%9.6f %10.6f", number_at(row, gec_metric_name(metric)), number_at(row, "deviation"));
    else
        fprintf(out, "%7.0f %7.0f %7.0f %10.4f %8.4f %8.4f", number_at(row, "tp"), number_at(row, "fp"),
                number_at(row, "fn"), number_at(row, "precision"), number_at(row, "recall"),
                number_at(row, "f"));
}

static void print_interval(FILE *out, const json_t *interval)
{
    fprintf(out, "%.4f to %.4f", json_number_value(json_array_get(interval, 0)),
            json_number_value(json_array_get(interval, 1)));
}

static void print_types(FILE *out, const json_t *report, json_t *types)
{
    print_headings(out, report);
    fprintf(out, "  Type\n");
    for (void *at = json_object_iter(types); at; at = json_object_iter_next(types, at)) {
        print_figures(out, json_object_iter_value(at));
        fprintf(out, "  %s\n", json_object_iter_key(at));
    }
    fprintf(out, "\n");
}

static void print_system(FILE *out, const json_t *system, bool with_name)
{
    print_figures(out, system);
    if (json_object_get(system, "interval")) {
        fprintf(out, "  ");
        print_interval(out, json_object_get(system, "interval"));
    }
    fprintf(out, "%s%s\n", with_name ? "  " : "", with_name ? text_at(system, "hypothesis") : "");
}

static void print_difference(FILE *out, const json_t *baseline)
{
    fprintf(out, "Difference %+.4f", number_at(baseline, "difference"));
    if (json_object_get(baseline, "p_value")) {
        fprintf(out, ", 95%% interval ");
        print_interval(out, json_object_get(baseline, "difference_interval"));
        fprintf(out, ", p = %.3g", number_at(baseline, "p_value"));
    }
    fprintf(out, "\n");
}

static const char *analysis_note(const char *language)
{
    if (strcmp(language, "english") == 0)
        return "gectrain's own analysis of English, not spaCy's: close to official ERRANT, but not the same";
    return strcmp(language, "neutral") == 0 ? "gectrain's own language-neutral analysis"
                                            : "gectrain's own analysis, character by character";
}

static bool print_report(FILE *out, const void *report, GecError *err)
{
    (void)err;
    const json_t *sentences = json_object_get(report, "sentences"),
                 *baseline = json_object_get(report, "against");
    for (size_t i = 0; i < json_array_size(sentences); i++)
        print_sentence(out, json_array_get(sentences, i));
    if (json_object_get(report, "types"))
        print_types(out, report, json_object_get(report, "types"));

    double n_sentences = number_at(report, "n_sentences");
    fprintf(out, "%s, %.0f sentence%s\n", text_at(report, "title"), n_sentences, n_sentences == 1 ? "" : "s");
    print_headings(out, report);
    fprintf(out, "%s\n", json_object_get(report, "interval") ? "  95% interval" : "");
    print_system(out, report, baseline);
    if (baseline) {
        print_system(out, baseline, true);
        print_difference(out, baseline);
    }
    if (text_at(report, "own_analysis"))
        fprintf(out, "Edits are from %s.\n", analysis_note(text_at(report, "own_analysis")));
    return true;
}

bool gec_score_report_print(const json_t *report, GecError *err)
{
    return gec_stream_write(stdout, print_report, report, err);
}
