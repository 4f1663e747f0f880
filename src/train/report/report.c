// The page's frame and its tables.
#include "train/report/report.h"

#include <string.h>

#include "base/files.h"
#include "train/report/noise.h"
#include "train/report/sections.h"

static const char HEAD[] =
    "<!doctype html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
    "<style>\n"
    ":root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1f2530; --soft: #5d6675;\n"
    "  --line: #e0e3e9; --del: #b3261e; --del-back: #fdeceb; --ins: #0d6b43; --ins-back: #dff5e8 }\n"
    "@media (prefers-color-scheme: dark) { :root { --page: #11151b; --card: #1a1f27; --ink: #e4e8ee;\n"
    "  --soft: #9aa4b2; --line: #2c333e; --del: #ff9d94; --del-back: #3d2022; --ins: #7fe0ac;\n"
    "  --ins-back: #16372a } }\n"
    "body { max-width: 960px; margin: 0 auto; padding: 40px 20px 60px; background: var(--page);\n"
    "  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }\n"
    "h1 { margin: 0; font-size: 30px; letter-spacing: -.02em }\n"
    "h2 { margin: 40px 0 10px; font-size: 19px }\n"
    "h3 { margin: 0 0 6px; font-size: 13px; font-weight: 600; color: var(--soft) }\n"
    "p { margin: 4px 0 } sub { line-height: 0 }\n"
    "code, pre, .settings dl { font: 12px/1.6 ui-monospace, monospace }\n"
    "pre { margin: 10px 0 0; padding: 8px 10px; border-radius: 6px; background: var(--page);\n"
    "  white-space: pre-wrap }\n"
    "svg { display: block; width: 100%; height: auto; margin: auto }\n"
    "div > svg { min-width: 560px } figure svg { max-width: 400px }\n"
    ".note, dt { color: var(--soft); font-size: 13px }\n"
    ".caution { margin: 12px 0; padding: 2px 12px; border-left: 3px solid #e0802b }\n"
    ".card { margin: 10px 0; padding: 14px 18px; border: 1px solid var(--line); border-radius: 10px;\n"
    "  background: var(--card); overflow-x: auto }\n"
    ".grid { display: grid; gap: 12px; margin: 12px 0;\n"
    "  grid-template-columns: repeat(auto-fit, minmax(min(280px, 100%), 1fr)) }\n"
    ".grid .card { margin: 0 }\n"
    ".scores { margin-top: 24px; grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr)) }\n"
    ".figure { font-size: 38px; line-height: 1.1; letter-spacing: -.02em }\n"
    "table { width: 100%; min-width: 520px; border-collapse: collapse; font-size: 14px }\n"
    "th { color: var(--soft); font-size: 13px; font-weight: 600 }\n"
    "th, td { padding: 6px 10px; text-align: left } td { border-top: 1px solid var(--line) }\n"
    ".n { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }\n"
    ".word { white-space: nowrap }\n"
    "dl { display: grid; grid-template-columns: auto 1fr; gap: 2px 14px; align-items: baseline; margin: 0 }\n"
    "dd { margin: 0 } .settings dt { font-size: inherit; white-space: nowrap }\n"
    ".example { grid-template-columns: min(170px, 28%) 1fr }\n"
    "del, ins { padding: 1px 4px; border-radius: 4px }\n"
    "del { color: var(--del); background: var(--del-back) }\n"
    "ins { color: var(--ins); background: var(--ins-back); text-decoration: none; font-weight: 600 }\n"
    "summary { margin-top: 40px; font-size: 19px; font-weight: 700; cursor: pointer }\n"
    "</style>\n";

typedef void Writer(FILE *out, const json_t *value);

static void write_loss(FILE *out, const json_t *value)
{
    fprintf(out, "%.3f", json_number_value(value));
}

typedef struct {
    const char *key, *before, *after;
    Writer *write;
} Fact;

// Those of `facts` that `object` has, as one line. The list ends with a zeroed row.
static void write_facts(FILE *out, const json_t *object, const Fact *facts)
{
    for (const char *separator = ""; facts->key; facts++) {
        const json_t *value = json_object_get(object, facts->key);
        if (!value || json_is_null(value))
            continue;
        fprintf(out, "%s%s", separator, facts->before);
        facts->write(out, value);
        fputs(facts->after, out);
        separator = " · ";
    }
}

static void write_cell(FILE *out, const char *opening, Writer *write, const json_t *row, const char *key)
{
    fputs(opening, out);
    write(out, json_object_get(row, key));
}

static void write_header(FILE *out, const json_t *results)
{
    static const Fact FACTS[] = {
        {"version", "gectrain ", "", gec_markup_value},
        {"device", "", "", gec_markup_value},
        {"seconds", "", "", gec_markup_duration},
        {0},
    };
    const char *name = *gec_json_text(results, "name") ? gec_json_text(results, "name") : "Run";
    fprintf(out, "%s<title>", HEAD);
    gec_markup_text(out, name);
    fputs(" · gectrain</title>\n<h1>", out);
    gec_markup_text(out, name);
    fputs("</h1>\n<p class='note'>", out);
    write_facts(out, results, FACTS);
    fputs("</p>\n", out);
}

static void write_stages(FILE *out, const json_t *results)
{
    static const Fact FACTS[] = {
        {"parameters", "", " parameters", gec_markup_count},
        {"pairs", "", " pairs", gec_markup_count},
        {"epochs", "epochs: ", "", gec_markup_value},
        {"best_epoch", "kept epoch ", "", gec_markup_value},
        {"best_update", "kept update ", "", gec_markup_value},
        {"edits", "", " edits", gec_markup_count},
        {"dev_loss", "dev loss ", "", write_loss},
        {0},
    };
    const json_t *stages = json_object_get(results, "stages");
    if (!json_array_size(stages))
        return;
    fputs("<h2>Stages</h2>\n<div class='card'><table><tr><th>stage<th class='n'>time<th "
          "class='n'>updates<th>\n",
          out);
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *stage = json_array_get(stages, i);
        write_cell(out, "<tr><td class='word'>", gec_markup_value, stage, "name");
        write_cell(out, "<td class='n'>", gec_markup_duration, stage, "seconds");
        write_cell(out, "<td class='n'>", gec_markup_count, stage, "updates");
        fputs("<td class='note'>", out);
        write_facts(out, json_object_get(results, gec_json_text(stage, "name")), FACTS);
        fputs("\n", out);
    }
    fputs("</table></div>\n", out);
}

static void write_corpora(FILE *out, const json_t *corpora)
{
    if (!json_array_size(corpora))
        return;
    fputs("<h2>Corpora</h2>\n<div class='card'><table><tr><th>corpus<th>role<th class='n'>sentences"
          "<th class='n'>also in training<th class='n'>digest\n",
          out);
    for (size_t i = 0; i < json_array_size(corpora); i++) {
        const json_t *corpus = json_array_get(corpora, i);
        write_cell(out, "<tr><td>", gec_markup_value, corpus, "path");
        write_cell(out, "<td class='word'>", gec_markup_value, corpus, "role");
        if (json_is_false(json_object_get(corpus, "used")))
            fputs("<td class='n note'>absent, not used", out);
        else
            write_cell(out, "<td class='n'>", gec_markup_count, corpus, "sentences");
        write_cell(out, "<td class='n'>", gec_markup_count, corpus, "in_training");
        fputs("<td class='n'><code>", out);
        gec_markup_digest(out, gec_json_text(corpus, "digest"));
        fputs("</code>\n", out);
    }
    fputs("</table></div>\n", out);
}

static void write_settings(FILE *out, json_t *config)
{
    if (!json_object_size(config))
        return;
    fputs("<details><summary>Settings</summary>\n<div class='grid settings'>\n", out);
    const char *section, *key;
    json_t *keys, *value;
    json_object_foreach (config, section, keys) {
        if (json_is_false(json_object_get(keys, "enabled")))
            continue;
        fputs("<div class='card'><h3>[", out);
        gec_markup_text(out, section);
        fputs("]</h3><dl>\n", out);
        json_object_foreach (keys, key, value) {
            fputs("<dt>", out);
            gec_markup_text(out, key);
            fputs("<dd>", out);
            gec_markup_value(out, value);
            fputs("\n", out);
        }
        fputs("</dl></div>\n", out);
    }
    fputs("</div></details>\n", out);
}

typedef struct {
    const json_t *results, *log, *sweep, *states;
    GecArena *arena;
} Report;

static bool write_page(FILE *out, const void *context, GecError *err)
{
    static const Fact FOOTER[] = {{"weights_digest", "Weights digest <code>", "</code>", gec_markup_value},
                                  {0}};
    const Report *report = context;
    const json_t *results = report->results;
    GecScoredSets sets;
    if (!gec_scored_sets(results, report->arena, &sets, err))
        return false;
    write_header(out, results);
    gec_report_headlines(out, results, sets);
    if (json_array_size(json_object_get(report->sweep, "points"))) {
        fputs("<h2>Precision against recall</h2>\n<div class='card'>\n", out);
        if (!gec_report_lambda_plot(out, report->sweep, false, report->arena, err))
            return false;
        gec_report_settings_table(out, sets);
        fputs("</div>\n", out);
    }
    gec_report_timing(out, json_object_get(results, "timing"));
    if (report->states) {
        fputs("<h2>Hidden states</h2>\n<div class='card'>\n", out);
        gec_report_states_plot(out, report->states, false);
        fputs("</div>\n", out);
    }
    if (!gec_report_types(out, results, report->arena, err) ||
        !gec_report_loss_curves(out, report->log, report->arena, err) ||
        !gec_report_noise(out, results, report->arena, err))
        return false;
    write_stages(out, results);
    write_corpora(out, json_object_get(results, "corpora"));
    if (!gec_report_examples(out, results, report->arena, err))
        return false;
    write_settings(out, json_object_get(results, "config"));
    fputs("<p class='note'>", out);
    write_facts(out, results, FOOTER);
    fputs("</p>\n</html>\n", out);
    return true;
}

static bool write_plot(FILE *out, const void *context, GecError *err)
{
    const Report *report = context;
    return gec_report_lambda_plot(out, report->sweep, true, report->arena, err);
}

static bool write_states(FILE *out, const void *states, GecError *err)
{
    (void)err;
    gec_report_states_plot(out, states, true);
    return true;
}

static bool publish(const char *path, GecFileWriter *write, Report report, GecError *err)
{
    bool ok = (report.arena = gec_arena_new(err)) && gec_file_write(path, write, &report, err);
    gec_arena_free(report.arena);
    return ok;
}

bool gec_report_write(const char *path, const json_t *results, const json_t *log, GecError *err)
{
    Report report = {.results = results,
                     .log = log,
                     .sweep = json_object_get(results, "sweep"),
                     .states = json_object_get(json_object_get(results, "analysis"), "hidden_states")};
    return publish(path, write_page, report, err);
}

bool gec_report_write_lambda_plot(const char *path, const json_t *sweep, GecError *err)
{
    return publish(path, write_plot, (Report){.sweep = sweep}, err);
}

bool gec_report_write_states_plot(const char *path, const json_t *states, GecError *err)
{
    return gec_file_write(path, write_states, states, err);
}
