#include "pipeline/plan.h"

#include <inttypes.h>
#include <string.h>

#include "base/escape.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/wrap.h"
#include "pipeline/members.h"
#include "pipeline/stage_cache.h"

static void print_remark(FILE *stream, const char *label, const char *text)
{
    if (!text || !*text)
        return;
    fprintf(stream, "  %-9s", label);
    gec_write_escaped(stream, text, GEC_AS_TERMINAL);
    fputc('\n', stream);
}

static void print_corpus(FILE *stream, const GecCorpusListing *corpus)
{
    const struct {
        int64_t count;
        const char *what;
    } notes[] = {{corpus->dropped_empty, "dropped for an empty side"},
                 {corpus->excluded, "left out by data.dev_excludes"},
                 {corpus->in_training, "also in the training data"},
                 {corpus->held_out, "are dev or test sentences, or their corrections"}};
    fprintf(stream, "  %-9s%s: ", corpus->role, corpus->path);
    if (corpus->used)
        fprintf(stream, "%" PRId64 " sentences (%s)", corpus->sentences, corpus->format);
    else
        fprintf(stream, "optional and not there, so not used");
    if (corpus->tokenized_here)
        fprintf(stream, "; raw text, tokenised here");
    for (size_t i = 0; i < GEC_COUNT(notes); i++)
        if (notes[i].count > 0)
            fprintf(stream, "; %" PRId64 " %s", notes[i].count, notes[i].what);
    fprintf(stream, "\n");
    print_remark(stream, "", corpus->example);
    print_remark(stream, "warning", corpus->warning);
}

static void print_corpora(FILE *stream, const GecRun *run)
{
    for (size_t i = 0; i < run->data->listings.count; i++)
        print_corpus(stream, &run->data->listings.items[i]);
    fprintf(stream, "  %-9sM2 corrections are annotator %d's\n", "", run->config->data.annotator);
}

static bool has_large_corpus(const GecRunData *data)
{
    for (size_t i = 0; i < data->training_sets.count; i++)
        if (data->training_sets.items[i]->is_large)
            return true;
    return false;
}

static void print_models(FILE *stream, const GecRun *run)
{
    const GecConfig *config = run->config;
    const GecBertOrigin *bert = &run->origins->bert;
    const GecTransformerShape *shape = &run->origins->shape;
    if (bert->is_remote)
        fprintf(stream, "  %-9s%s, to be downloaded (estimates assume %d layers, width %d)\n", "bert",
                config->bert.model, bert->shape.n_layers, bert->shape.width);
    else if (config->bert.enabled || shape->bert_width)
        fprintf(stream, "  %-9s%s%s: %d layers, width %d\n", "bert", bert->store ? "the one in " : "",
                bert->store ? config->model.init : config->bert.model, bert->shape.n_layers,
                bert->shape.width);
    for (size_t m = 0; m < run->origins->combined.count; m++)
        print_remark(stream, "member", run->origins->combined.items[m]);
    if (config->distill.enabled)
        print_remark(stream, "teacher", config->distill.teacher);
    if (config->tagger.enabled)
        print_remark(stream, "model", "a tagger, with that BERT as its encoder");
    else if (config->train.enabled)
        fprintf(stream, "  %-9s%d+%d layers, width %d, %d pieces%s%s%s\n", "model", shape->n_encoder_layers,
                shape->n_decoder_layers, shape->width, shape->vocab_size,
                shape->bert_width ? ", fused with BERT" : "",
                config->model.init ? "; weights and vocabulary from " : "",
                config->model.init ? config->model.init : "");
}

typedef struct {
    const GecStageState *state;
    GecName name;
    bool is_reused;
    GecCost cost; // none, if it is done or reused
    double seconds;
} Step;

typedef GEC_LIST(Step) Steps;

static bool estimate_step(const GecRun *run, GecForecast *forecast, Step *step, GecError *err)
{
    const GecStageState *state = step->state;
    const char *folder =
        gec_stage_is_cached(run, state->stage) ? run->env->cache_folder : run->config->run.dir;
    bool is_new;
    if (!gec_forecast_add(forecast, folder, state, &is_new, err))
        return false;
    if (!(step->is_reused = !is_new || gec_stage_cache_has(run, state)))
        step->cost = state->stage->estimate(&(GecStageContext){run, .stage = state->stage});
    if (state->stage->trains)
        step->cost.flops /= gec_ranks_info(run->env->ranks).n_ranks;
    return true;
}

static bool list_steps(const GecRun *run, const GecStageStates *states, const char *member,
                       GecForecast *forecast, Steps *steps, GecError *err)
{
    for (const GecStageState *state = states->stages; state < states->stages + states->n_stages; state++) {
        if (state->stage->trains_members) {
            for (const GecMember *other = run->members; other < run->members + run->n_members; other++)
                if (!list_steps(&other->run, &other->states, other->name, forecast, steps, err))
                    return false;
            continue;
        }
        Step *step = GEC_PUSH(run->env->arena, steps, err);
        if (!step)
            return false;
        *step = (Step){state, .name = gec_name("%s%s%s", member, *member ? "/" : "", state->stage->name)};
        if (state->status != STAGE_DONE && !estimate_step(run, forecast, step, err))
            return false;
    }
    return true;
}

static GecName size_text(double n_bytes)
{
    return n_bytes < 1e9 ? gec_name("%.0f MB", 1e-6 * n_bytes) : gec_name("%.1f GB", 1e-9 * n_bytes);
}

static bool check_memory(const GecRun *run, Steps steps, GecError *err)
{
    const GecDevice *device = run->env->device;
    const Step *largest = steps.items;
    for (size_t i = 1; i < steps.count; i++)
        if (steps.items[i].cost.bytes > largest->cost.bytes)
            largest = &steps.items[i];
    double free_bytes = gec_run_free_bytes(run);
    return !largest || largest->cost.bytes <= free_bytes ||
           gec_fail(
               err, "the %s stage needs about %s more memory, but %s has %s free for this process; lower %s",
               largest->name.text, size_text(largest->cost.bytes).text, device->description,
               size_text(free_bytes).text, largest->cost.lower ? largest->cost.lower : "the corpora's size");
}

static void print_step(FILE *stream, const Step *step, int width, double held_bytes)
{
    static const char *const NOTES[] = {[STAGE_NEW] = "",
                                        [STAGE_STARTED] = "  (resumes from its checkpoint)",
                                        [STAGE_STALE] = "  (replaces earlier work)"};
    GecCost cost = step->cost;
    fprintf(stream, "  %-*s", width, step->name.text);
    if (step->is_reused || step->state->status == STAGE_DONE)
        fprintf(stream, "%23s\n", step->is_reused ? "reused" : "done");
    else
        fprintf(stream, "%9s%14s%11s%s\n", cost.n_updates > 0 ? gec_name("%.0f", cost.n_updates).text : "",
                gec_duration(step->seconds).text, size_text(held_bytes + cost.bytes + cost.cache_bytes).text,
                NOTES[step->state->status]);
}

static void print_warmups(FILE *stream, Steps steps)
{
    for (const Step *step = steps.items; step < steps.items + steps.count; step++)
        if (step->state->stage->trains && step->cost.fitted_warmup < step->cost.warmup)
            fprintf(stream, "%s.warmup is cut from %d to about %d updates, a quarter of its epochs.\n",
                    step->name.text, step->cost.warmup, step->cost.fitted_warmup);
}

typedef struct {
    const GecRun *run;
    Steps steps;
    GecDeviceRates rates;
    double seconds;
    const char *alternative;
    const char *misfit; // why it would not run here; or NULL
} Plan;

static bool write_plan(FILE *stream, const void *context, GecError *err)
{
    (void)err;
    const Plan *plan = context;
    const GecRun *run = plan->run;
    const GecDevice *device = run->env->device;
    Steps steps = plan->steps;
    double held_bytes = device->is_gpu ? 0 : (double)gec_memory_used_bytes(); // the program and the corpora

    fprintf(stream, "%s -> %s, on %s\n", run->config->path, run->config->run.dir, device->description);
    if (*device->why_no_gpu)
        fprintf(stream, "  %-9s%s\n", "no GPU", device->why_no_gpu);
    if (run->env->ranks)
        fprintf(stream,
                "  %-9s%d, which multiplies every update_freq; memory is for each, and time leaves out their "
                "exchanges\n",
                "ranks", gec_ranks_info(run->env->ranks).n_ranks);
    print_corpora(stream, run);
    print_models(stream, run);
    if (run->config->pseudo.enabled && run->data->pretrain)
        fprintf(stream, "  %-9snone, since pretrain.train names the pairs\n", "pseudo");
    else if (run->config->pseudo.enabled && !run->data->clean)
        fprintf(stream, "  %-9snone, for lack of clean text; name some with pseudo.text=FILE\n", "pseudo");
    if (run->env->cache_folder)
        fprintf(stream, "  %-9sstages that other runs have done are reused from %s\n", "share",
                run->env->cache_folder);
    if (has_large_corpus(run->data))
        fprintf(stream, "  %-9slarge corpora are kept, read and encoded, in %s\n", "cache",
                run->env->storage.cache.folder);
    if (run->data->held_out.count)
        fprintf(stream, "  %-9s%zu training sentences, for [calibration]\n", "held out",
                run->data->held_out.count);
    int width = run->n_members ? 15 : 11;
    fprintf(stream, "\n  %-*s%9s%14s%11s\n", width, "stage", "updates", "time", "memory");
    for (const Step *step = steps.items; step < steps.items + steps.count; step++)
        print_step(stream, step, width, held_bytes);
    fprintf(stream, "\nEstimated time: %s, from this device's %.0f GFLOP/s.\n",
            gec_duration(plan->seconds).text, 1e-9 * plan->rates.flops_per_s);
    print_warmups(stream, steps);
    if (plan->misfit)
        fprintf(stream, "It would not run here: %s.\n", plan->misfit);
    if (plan->alternative)
        fprintf(stream, "This config is meant for a GPU, and none is in use.\n");
    if (plan->alternative && !run->config->run.inherits_alternative)
        fprintf(stream, "%s is sized for a CPU.\n", plan->alternative);
    fprintf(stream, "\n");
    return true;
}

bool gec_plan_print(const GecRun *run, const GecStageStates *states, bool is_dry, GecForecast *forecast,
                    GecError *err)
{
    enum { INDENT = 11 }; // past the labels
    GecDevice *device = run->env->device;
    Plan plan = {run, .alternative = device->is_gpu ? NULL : run->config->run.cpu_alternative};
    if (!list_steps(run, states, "", forecast, &plan.steps, err))
        return false;
    // A config for a GPU may be checked on a machine that could not run it.
    if (!check_memory(run, plan.steps, err) &&
        !(is_dry && plan.alternative &&
          (plan.misfit = gec_arena_strndup(run->env->arena, err->message, strlen(err->message), err))))
        return false;
    double flops = 0;
    for (size_t i = 0; i < plan.steps.count; i++)
        flops += plan.steps.items[i].cost.flops;
    if (!gec_measure_rates(device, flops, &plan.rates, err))
        return false;
    for (Step *step = plan.steps.items; step < plan.steps.items + plan.steps.count; step++) {
        step->seconds = gec_cost_seconds(step->cost, plan.rates);
        plan.seconds += step->seconds;
    }
    forecast->n_plans++;
    forecast->seconds += plan.seconds;
    return gec_write_wrapped(is_dry ? run->env->out : stderr, INDENT, write_plan, &plan, err);
}
