// Example corrections, as word diffs against their source.
#include <string.h>

#include "report/sections.h"
#include "text/diff.h"

static void write_words(FILE *out, const char *tag, const char **words, size_t count)
{
    if (!count)
        return;
    fprintf(out, "<%s>", tag);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? " " : "", out);
        gec_markup_text(out, words[i]);
    }
    fprintf(out, "</%s> ", tag);
}

static bool write_diff(FILE *out, GecWords before, GecWords after, GecArena *arena, GecError *err)
{
    GecDifferences differences;
    if (!gec_words_differences(before, after, arena, &differences, err))
        return false;
    size_t n_written = 0;
    for (size_t i = 0; i < differences.count; i++) {
        GecDifference change = differences.items[i];
        write_words(out, "span", before.items + n_written, change.start - n_written);
        write_words(out, "del", before.items + change.start, change.end - change.start);
        write_words(out, "ins", after.items + change.target_start, change.target_end - change.target_start);
        n_written = change.end;
    }
    write_words(out, "span", before.items + n_written, before.count - n_written);
    return true;
}

static bool write_example(FILE *out, const GecExampleResult *example, GecArena *arena, GecError *err)
{
    static const char *const ROWS[] = {"reference", "precision", "balance", "plain", "recall"};
    const char *texts[] = {example->reference, example->outputs[GEC_PRECISION], example->outputs[GEC_BALANCE],
                           example->outputs[GEC_PLAIN], example->outputs[GEC_RECALL]};
    GecWords source, corrected;
    if (!gec_words_split(example->source, arena, &source, err))
        return false;
    fputs("<dl class='card example'>", out);
    for (size_t i = 0; i < GEC_COUNT(ROWS); i++) {
        if (!*texts[i])
            continue;
        fprintf(out, "<dt>%s", ROWS[i]);
        while (i > 0 && i + 1 < GEC_COUNT(ROWS) && strcmp(texts[i], texts[i + 1]) == 0)
            fprintf(out, ", %s", ROWS[++i]);
        fputs("</dt><dd>", out);
        if (!gec_words_split(texts[i], arena, &corrected, err) ||
            !write_diff(out, source, corrected, arena, err))
            return false;
        fputs("</dd>\n", out);
    }
    fputs("</dl>\n", out);
    return true;
}

static bool changes_with_lambda(const GecExampleResult *example)
{
    for (int setting = 0; setting < GEC_N_SETTINGS; setting++)
        if (*example->outputs[setting] &&
            strcmp(example->outputs[setting], example->outputs[GEC_BALANCE]) != 0)
            return true;
    return false;
}

bool gec_report_examples(FILE *out, const GecResults *results, GecArena *arena, GecError *err)
{
    GecExampleResults examples = results->examples;
    const GecSweepResult *sweep = results->sweep;
    if (examples.count) {
        fputs(
            "<h2>Examples</h2>\n<p class='note'>The reference and the model's output at each setting (plain "
            "is λ = 1 without a floor), as changes to the source: <del>removed</del> <ins>added</ins>. The "
            "settings disagree on ",
            out);
        gec_markup_count(out, sweep ? sweep->changed_by_lambda : -1);
        fputs(" of the ", out);
        gec_markup_count(out, sweep ? sweep->method.sentences : -1);
        fputs(" dev sentences.</p>\n", out);
    }
    for (size_t i = 0; i < examples.count; i++) {
        const GecExampleResult *example = &examples.items[i];
        bool changes = changes_with_lambda(example);
        if (!i || changes != changes_with_lambda(example - 1))
            fprintf(out, "<h4>%s</h4>\n",
                    changes ? "Corrections that change with the setting" : "Corrections at every setting");
        if (!write_example(out, example, arena, err))
            return false;
    }
    return true;
}
