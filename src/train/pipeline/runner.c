#include "train/pipeline/runner.h"

#include <malloc.h>
#include <math.h>

#include "base/progress.h"
#include "train/pipeline/folder.h"
#include "train/pipeline/share.h"
#include "train/pipeline/team.h"

// Returns the record: {seconds, summary}.
static json_t *work(GecRun *run, const GecPlannedStage *planned, GecError *err)
{
    double started_at = gec_clock_seconds();
    run->resumed_seconds = 0;
    run->address = planned->address.hex;
    if (planned->stage->trains)
        gec_team_call(run, planned->stage);
    GecArena *arena = gec_arena_new(err);
    json_t *summary = arena ? planned->stage->run(run, arena, err) : NULL;
    gec_arena_free(arena);
    malloc_trim(0); // so that what a stage freed does not add to the next one's memory
    if (!summary)
        return NULL;
    double seconds = round(10 * (run->resumed_seconds + gec_clock_seconds() - started_at)) / 10;
    fprintf(stderr, "%s: done in %s\n", planned->stage->name, gec_duration(seconds).text);
    return gec_json_made(json_pack("{sf so}", "seconds", seconds, "summary", summary), err);
}

// It is given to other runs before the ledger calls it done, so no kill leaves it done and not shared.
static bool run_stage(GecRun *run, GecLedger *ledger, const GecPlannedStage *planned, GecError *err)
{
    GecShare share;
    json_t *record = NULL;
    bool ok = gec_share_open(&share, run, planned, err) && gec_ledger_begin(ledger, run, planned, err) &&
              gec_share_take(&share, run, planned->stage, &record, err);
    if (record)
        fprintf(stderr, "%s: reused from %s\n", planned->stage->name, share.folder.text);
    else if (ok)
        ok = (record = work(run, planned, err)) && gec_share_give(&share, run, planned, record, err);
    gec_share_close(&share);
    ok = ok && gec_ledger_finish(ledger, run, planned, record, err);
    json_decref(record);
    return ok;
}

static bool keep_model_as_output(const GecRun *run, const GecStage *stage, GecError *err)
{
    const char *model = gec_run_path(run, GEC_MODEL_FILE, "", err);
    const char *output = model ? gec_run_path(run, stage->output, "", err) : NULL;
    return output && gec_file_link_or_copy(model, output, err);
}

bool gec_run_stages(GecRun *run, GecLedger *ledger, GecError *err)
{
    const char *outputs = gec_run_path(run, "outputs", "", err);
    if (!outputs || !gec_make_folders(run->config->run.dir, err))
        return false;
    gec_folder_remove_drafts(run->config->run.dir);
    gec_folder_remove_drafts(outputs);
    run->records = ledger->records;
    for (size_t i = 0; i < ledger->n_stages; i++) {
        const GecPlannedStage *planned = &ledger->stages[i];
        if ((planned->status != STAGE_DONE && !run_stage(run, ledger, planned, err)) ||
            (planned->made_model && !keep_model_as_output(run, planned->stage, err)) ||
            !gec_stage_remove_checkpoints(run, planned->stage, err))
            return gec_fail_within(err, "%s", planned->stage->name);
    }
    return true;
}
