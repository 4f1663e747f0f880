// The page's frame and its tables.
#include "report/report.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "base/files.h"
#include "report/sections.h"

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

// Facts stand in a line, with a dot between them.
typedef struct {
    FILE *out;
    bool has_begun;
} Facts;

static bool begin_fact(Facts *facts, bool is_present, const char *words)
{
    if (is_present)
        fprintf(facts->out, "%s%s", facts->has_begun ? " · " : "", words);
    facts->has_begun |= is_present;
    return is_present;
}

static void write_count_fact(Facts *facts, const char *before, int64_t count, const char *after)
{
    if (!begin_fact(facts, count >= 0, before))
        return;
    gec_markup_count(facts->out, count);
    fputs(after, facts->out);
}

static void write_header(FILE *out, const GecResults *results)
{
    const char *name = *results->name ? results->name : "Run";
    fprintf(out, "%s<title>", HEAD);
    gec_markup_text(out, name);
    fputs(" · gectrain</title>\n<h1>", out);
    gec_markup_text(out, name);
    fputs("</h1>\n<p class='note'>", out);
    Facts facts = {out, false};
    if (begin_fact(&facts, *results->version, "gectrain "))
        gec_markup_text(out, results->version);
    if (begin_fact(&facts, *results->device, ""))
        gec_markup_text(out, results->device);
    if (begin_fact(&facts, !isnan(results->seconds), ""))
        gec_markup_duration(out, results->seconds);
    fputs("</p>\n", out);
}

static void write_stage_facts(FILE *out, const GecResults *results, const char *stage)
{
    GecTrainingResult training = gec_training_of(results, stage);
    Facts facts = {out, false};
    write_count_fact(&facts, "", training.parameters, " parameters");
    write_count_fact(&facts, "", training.pairs, " pairs");
    write_count_fact(&facts, "epochs: ", training.epochs, "");
    write_count_fact(&facts, "kept epoch ", training.best_epoch, "");
    write_count_fact(&facts, "kept update ", training.best_update, "");
    if (results->calibration && strcmp(stage, "calibration") == 0)
        write_count_fact(&facts, "", results->calibration->edits, " edits");
    if (begin_fact(&facts, !isnan(training.dev_loss), "dev loss "))
        fprintf(out, "%.3f", training.dev_loss);
}

static void write_stages(FILE *out, const GecResults *results)
{
    if (!results->stages.count)
        return;
    fputs("<h2>Stages</h2>\n<div class='card'><table><tr><th>stage<th class='n'>time<th "
          "class='n'>updates<th>\n",
          out);
    for (size_t i = 0; i < results->stages.count; i++) {
        const GecStageTime *stage = &results->stages.items[i];
        fputs("<tr><td class='word'>", out);
        gec_markup_name(out, stage->name);
        fputs("<td class='n'>", out);
        gec_markup_duration(out, stage->seconds);
        fputs("<td class='n'>", out);
        gec_markup_count(out, stage->updates);
        fputs("<td class='note'>", out);
        write_stage_facts(out, results, stage->name);
        fputs("\n", out);
    }
    fputs("</table></div>\n", out);
}

static void write_corpora(FILE *out, GecCorpusListings corpora)
{
    if (!corpora.count)
        return;
    fputs("<h2>Corpora</h2>\n<div class='card'><table><tr><th>corpus<th>role<th class='n'>sentences"
          "<th class='n'>also in training<th class='n'>digest\n",
          out);
    for (const GecCorpusListing *corpus = corpora.items; corpus < corpora.items + corpora.count; corpus++) {
        fputs("<tr><td>", out);
        gec_markup_name(out, corpus->path);
        fputs("<td class='word'>", out);
        gec_markup_name(out, corpus->role);
        fputs(corpus->used ? "<td class='n'>" : "<td class='n note'>absent, not used", out);
        if (corpus->used)
            gec_markup_count(out, corpus->sentences);
        fputs("<td class='n'>", out);
        gec_markup_count(out, corpus->in_training);
        fputs("<td class='n'><code>", out);
        gec_markup_digest(out, corpus->digest);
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
            gec_markup_setting(out, value);
            fputs("\n", out);
        }
        fputs("</dl></div>\n", out);
    }
    fputs("</div></details>\n", out);
}

typedef struct {
    const GecResults *results;
    const json_t *log;
    const GecSweepResult *sweep;
    const GecHiddenStates *states;
    const char *stage_under_way; // or NULL
    GecArena *arena;
} Report;

static void write_caution(FILE *out, const char *stage)
{
    char when[64];
    strftime(when, sizeof when, "%F %T %Z", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    fprintf(out,
            "<meta http-equiv='refresh' content='%d'>\n<p class='caution'>This run is not finished. At %s it "
            "was in the stage ",
            GEC_REPORT_REFRESH_SECONDS, when);
    gec_markup_text(out, stage);
    fputs(".</p>\n", out);
}

static bool write_page(FILE *out, const void *context, GecError *err)
{
    const Report *report = context;
    const GecResults *results = report->results;
    GecScoredSets sets;
    if (!gec_scored_sets(results, report->arena, &sets, err))
        return false;
    write_header(out, results);
    if (report->stage_under_way)
        write_caution(out, report->stage_under_way);
    gec_report_headlines(out, results, sets);
    if (report->sweep && report->sweep->points.count) {
        fputs("<h2>Precision against recall</h2>\n<div class='card'>\n", out);
        if (!gec_report_lambda_plot(out, report->sweep, false, report->arena, err))
            return false;
        gec_report_settings_table(out, sets);
        fputs("</div>\n", out);
    }
    gec_report_timing(out, results->timing);
    if (report->states) {
        fputs("<h2>Hidden states</h2>\n<div class='card'>\n", out);
        gec_report_states_plot(out, report->states, false);
        fputs("</div>\n", out);
    }
    if (!gec_report_types(out, results, report->arena, err) ||
        !gec_report_loss_curves(out, report->log, report->arena, err) ||
        !gec_report_noise(out, results->pseudo, report->arena, err))
        return false;
    write_stages(out, results);
    write_corpora(out, results->corpora);
    if (!gec_report_examples(out, results, report->arena, err))
        return false;
    write_settings(out, results->config);
    fputs("<p class='note'>", out);
    if (*results->weights_digest) {
        fputs("Weights digest <code>", out);
        gec_markup_text(out, results->weights_digest);
        fputs("</code>", out);
    }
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

bool gec_report_write(const char *path, const GecResults *results, const json_t *log, GecError *err)
{
    Report report = {.results = results,
                     .log = log,
                     .sweep = results->sweep,
                     .states = results->analysis ? results->analysis->hidden_states : NULL};
    return publish(path, write_page, report, err);
}

bool gec_report_write_so_far(const char *path, const GecResults *results, const json_t *log,
                             const char *stage, GecError *err)
{
    return publish(path, write_page, (Report){results, log, .stage_under_way = stage}, err);
}

bool gec_report_write_lambda_plot(const char *path, const GecSweepResult *sweep, GecError *err)
{
    return publish(path, write_plot, (Report){.sweep = sweep}, err);
}

bool gec_report_write_states_plot(const char *path, const GecHiddenStates *states, GecError *err)
{
    return gec_file_write(path, write_states, states, err);
}
