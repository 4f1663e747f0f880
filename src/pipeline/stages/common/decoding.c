#include "pipeline/stages/common/decoding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "proofread/line_edits.h"
#include "tensor/weights_file.h"
#include "train/interruption.h"

static const GecStoreFormat FORMAT = {"decoding checkpoint", 2};

typedef struct {
    size_t index, length;
} Line;

typedef struct {
    const GecRun *run;
    const char *stage;
    GecLineEditJob proposing;
    GecLambdas lambdas;
    const char *path;
    const char *const *texts;
    Line *lines; // longest first, so that a block's sentences end together and no block outlasts the last
    size_t n_lines;
    GecDigest digest; // of the sentences and the λ values
    // For each of `lines` so far, and each λ: null if as at the λ before, or else [was_abandoned, edits...],
    // each edit as [start, end, replacement, confidence].
    json_t *done;
    json_t *lists; // digest → {done, seconds}, for this list of sentences and the stage's others
    double started_at, earlier_seconds;
} Job;

static int longer_first(const void *left, const void *right)
{
    const Line *a = left, *b = right;
    return a->length != b->length ? (a->length < b->length ? 1 : -1)
                                  : (a->index > b->index) - (a->index < b->index);
}

static bool plan(Job *job, const char *manner, GecArena *arena, GecError *err)
{
    GecHasher *hasher;
    if (!(job->path = gec_run_path(job->run, job->stage, ".checkpoint.h5", err)) ||
        !(job->lines = GEC_NEW(arena, Line, job->n_lines, err)) || !(hasher = gec_hasher_new(err)))
        return false;
    for (size_t i = 0; i < job->n_lines; i++) {
        job->lines[i] = (Line){i, strlen(job->texts[i])};
        gec_hasher_add_text(hasher, job->texts[i]);
    }
    gec_hasher_add(hasher, job->lambdas.items, job->lambdas.count * sizeof *job->lambdas.items);
    if (manner)
        gec_hasher_add_text(hasher, manner);
    job->digest = gec_hasher_finish(hasher);
    qsort(job->lines, job->n_lines, sizeof *job->lines, longer_first);
    return true;
}

// As bytes, since the run's own progress may pass the limit on a stranger's JSON. Format 1 has texts without
// confidences, and no `lists`, so its sentences are decoded again.
static bool load(Job *job, GecError *err)
{
    size_t size_bytes;
    json_t *saved = NULL;
    GecArena *arena = gec_arena_new(err);
    GecStore *store = arena ? gec_store_open(job->path, FORMAT, err) : NULL;
    const char *text = store ? gec_store_get_bytes(store, "progress", arena, &size_bytes, err) : NULL;
    bool ok = text && gec_json_parse(text, size_bytes, 0, &saved, NULL, err) &&
              (saved || gec_fail(err, "%s is damaged; delete it", job->path));
    job->lists = json_incref(json_object_get(saved, "lists"));
    json_decref(saved);
    gec_store_close(store);
    gec_arena_free(arena);
    return ok;
}

static bool resume(Job *job, GecError *err)
{
    if (gec_file_exists(job->path) && !load(job, err))
        return false;
    const json_t *own = json_object_get(job->lists, job->digest.hex);
    job->earlier_seconds = json_number_value(json_object_get(own, "seconds"));
    if ((job->done = json_incref(json_object_get(own, "done"))))
        fprintf(stderr, "%s: resumes after %zu of %zu sentences\n", job->stage, json_array_size(job->done),
                job->n_lines);
    return (job->lists || (job->lists = gec_json_made(json_object(), err))) &&
           (job->done || (job->done = gec_json_made(json_array(), err)));
}

static bool save(const Job *job, GecError *err)
{
    double seconds = job->earlier_seconds + gec_clock_seconds() - job->started_at;
    if (json_object_set_new(job->lists, job->digest.hex,
                            json_pack("{sf sO}", "seconds", seconds, "done", job->done)) != 0)
        return gec_fail(err, "out of memory");
    json_t *saved = gec_json_made(json_pack("{sO}", "lists", job->lists), err);
    GecStoreWriter *writer = saved ? gec_store_create(job->path, FORMAT, err) : NULL;
    bool ok = gec_store_finish(writer, writer && gec_store_put_json(writer, "progress", saved, err), err);
    json_decref(saved);
    return ok;
}

static bool record(Job *job, const GecLineEdits *line, int n_lambdas, GecError *err)
{
    json_t *entry = json_array();
    bool ok = json_array_append_new(job->done, entry) == 0;
    for (int l = 0; ok && l < n_lambdas; l++) {
        GecEdits edits = line[l].edits;
        bool repeats = l && line[l].was_abandoned == line[l - 1].was_abandoned &&
                       edits.items == line[l - 1].edits.items && edits.count == line[l - 1].edits.count;
        json_t *proposal = repeats ? json_null() : json_pack("[b]", line[l].was_abandoned);
        ok = json_array_append_new(entry, proposal) == 0;
        for (const GecEdit *edit = edits.items; ok && !repeats && edit < edits.items + edits.count; edit++)
            ok = json_array_append_new(proposal,
                                       json_pack("[IIsf]", (json_int_t)edit->start, (json_int_t)edit->end,
                                                 edit->replacement, edit->confidence)) == 0;
    }
    return ok || gec_fail(err, "out of memory");
}

static bool correct_block(Job *job, size_t count, GecArena *scratch, GecError *err)
{
    gec_arena_reset(scratch);
    const char **texts = GEC_NEW(scratch, const char *, count, err);
    if (!texts)
        return false;
    for (size_t i = 0; i < count; i++)
        texts[i] = job->texts[job->lines[json_array_size(job->done) + i].index];
    int n_lambdas = job->lambdas.count;
    const GecLineEdits *all =
        gec_find_line_edits(&job->proposing, job->lambdas, (GecWords){texts, count}, scratch, err);
    bool ok = all;
    for (size_t i = 0; ok && i < count; i++)
        ok = record(job, &all[i * n_lambdas], n_lambdas, err);
    return ok;
}

static double bytes_before(const Job *job, size_t end)
{
    double n_bytes = 0;
    for (size_t i = 0; i < GEC_MIN(end, job->n_lines); i++)
        n_bytes += (double)job->lines[i].length;
    return n_bytes;
}

// Blocks start as one sentence, and grow while they stay well within the time between checkpoints.
static bool correct_rest(Job *job, GecError *err)
{
    enum { MOST_SENTENCES = 512, ENOUGH_SECONDS = 5 };
    double interval = 60 * job->run->config->run.checkpoint_minutes, saved_at = gec_clock_seconds();
    GecProgress *progress = gec_progress_start(job->stage, "bytes", bytes_before(job, job->n_lines));
    gec_progress_resume(progress, bytes_before(job, json_array_size(job->done)));
    GecArena *scratch = gec_arena_new(err);
    GecInterruptionWatch watch = gec_interruption_watch();
    bool ok = scratch, must_stop = false;
    for (size_t block = 1, n_done;
         ok && !must_stop && (n_done = json_array_size(job->done)) < job->n_lines;) {
        size_t count = GEC_MIN(block, job->n_lines - n_done);
        double started_at = gec_clock_seconds();
        ok = correct_block(job, count, scratch, err);
        double now = gec_clock_seconds(), seconds = now - started_at;
        if (block < MOST_SENTENCES && 8 * seconds < interval &&
            (block < (size_t)job->proposing.batch || seconds < ENOUGH_SECONDS))
            block *= 2;
        must_stop = gec_is_interrupted();
        if (ok && (must_stop || now + 2 * seconds - saved_at >= interval || n_done + count == job->n_lines)) {
            ok = save(job, err);
            saved_at = gec_clock_seconds();
        }
        gec_progress_update(progress, bytes_before(job, n_done + count), NULL);
    }
    gec_arena_free(scratch);
    gec_progress_end(progress);
    gec_interruption_unwatch(&watch);
    return ok && (!gec_is_interrupted() ||
                  gec_fail(err, "interrupted after %zu sentences, which are saved; the same command resumes",
                           json_array_size(job->done)));
}

static bool unpack_proposal(const Job *job, json_t *stored, size_t line_bytes, GecArena *arena,
                            GecLineEdits *proposal, GecError *err)
{
    bool is_whole = json_is_boolean(json_array_get(stored, 0));
    proposal->was_abandoned = json_is_true(json_array_get(stored, 0));
    json_int_t start, end = 0, done = 0;
    for (size_t i = 1; is_whole && i < json_array_size(stored); i++, done = end) {
        const char *text = "";
        GecEdit *edit = GEC_PUSH(arena, &proposal->edits, err);
        if (!edit)
            return false;
        is_whole =
            json_unpack(json_array_get(stored, i), "[IIsF]", &start, &end, &text, &edit->confidence) == 0 &&
            done <= start && start <= end && (size_t)end <= line_bytes;
        edit->start = is_whole ? start : 0;
        edit->end = end;
        if (!(edit->replacement = gec_arena_strndup(arena, text, strlen(text), err)))
            return false;
    }
    return is_whole || gec_fail(err, "%s is damaged; delete it", job->path);
}

static GecLineEdits *unpack(const Job *job, int n_lambdas, GecArena *arena, GecError *err)
{
    GecLineEdits *all = GEC_NEW(arena, GecLineEdits, job->n_lines * n_lambdas, err);
    for (size_t i = 0; all && i < job->n_lines; i++)
        for (int l = 0; l < n_lambdas; l++) {
            GecLineEdits *out = &all[job->lines[i].index * n_lambdas + l];
            json_t *stored = json_array_get(json_array_get(job->done, i), l);
            if (l && json_is_null(stored))
                *out = out[-1];
            else if (!unpack_proposal(job, stored, job->lines[i].length, arena, out, err))
                return NULL;
        }
    return all;
}

GecLineEdits *gec_stage_find_edits(void *context, GecLambdas lambdas, GecWords lines, GecArena *arena,
                                   GecError *err)
{
    const GecStageDecoding *stage = context;
    const GecRun *run = stage->context->run;
    Job job = {run,
               stage->context->stage->name,
               {stage->corrector, .batch = run->config->decode.batch},
               lambdas,
               .texts = lines.items,
               .n_lines = lines.count,
               .started_at = gec_clock_seconds()};
    bool ok = plan(&job, stage->manner, arena, err) && resume(&job, err) && correct_rest(&job, err);
    GecLineEdits *all = ok ? unpack(&job, lambdas.count, arena, err) : NULL;
    stage->context->resumed_seconds += job.earlier_seconds;
    json_decref(job.done);
    json_decref(job.lists);
    return all;
}

GecLineEdits *gec_stage_find_edits_at(GecStageDecoding *stage, const GecOperatingPoint *points,
                                      GecWords lines, GecError *err)
{
    double lambdas[GEC_N_SETTINGS];
    for (int s = 0; s < GEC_N_SETTINGS; s++)
        lambdas[s] = isnan(points[s].lambda) ? 1 : points[s].lambda;
    return gec_stage_find_edits(stage, (GecLambdas){lambdas, GEC_N_SETTINGS}, lines, stage->context->arena,
                                err);
}
