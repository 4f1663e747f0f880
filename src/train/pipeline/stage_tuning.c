// Tunes BERT: as a masked language model, and to detect errors.
#include "train/pipeline/stages.h"

#include <string.h>

#include "bert/files.h"
#include "infer/word_states.h"
#include "io/weights_file.h"
#include "score/counts.h"
#include "train/pair_edits.h"
#include "train/pipeline/corpora.h"
#include "train/pipeline/scoring.h"
#include "train/tuning_task.h"

typedef struct {
    const char *name, *unit;
    GecBertHead head;
    const GecTuningSection *section;
    GecPairs pairs;
} Tuning;

static Tuning mlm_of(const GecRun *run)
{
    return (Tuning){"mlm", "masks", GEC_BERT_MLM_HEAD, &run->config->mlm, run->mlm};
}

static Tuning ged_of(const GecRun *run)
{
    return (Tuning){"ged", "words", GEC_BERT_GED_HEAD, &run->config->ged, run->ged};
}

// An edit labels the words that gec_labels_mark_edit marks.
static bool label_types(const GecAnnotator *annotator, GecPair pair, GecArena *scratch, uint8_t *labels,
                        GecError *err)
{
    GecPairEdits found;
    gec_arena_reset(scratch);
    if (!gec_pair_edits(annotator, pair, scratch, &found, err))
        return false;
    memset(labels, GEC_LABEL_WRONG, pair.n_words);
    for (const GecTypedEdit *edit = found.edits.items; edit < found.edits.items + found.edits.count; edit++)
        memset(labels + GEC_MIN(edit->start, (size_t)pair.n_words - 1),
               GEC_LABEL_FIRST_TYPE + gec_error_type_number(edit->type), GEC_MAX(edit->end - edit->start, 1));
    return true;
}

static bool add_types(GecPairs pairs, GecLabelledSentence *sentences, GecArena *arena, GecError *err)
{
    GecAnnotator *annotator = gec_annotator_for_pairs(pairs, err);
    GecArena *scratch = annotator ? gec_arena_new(err) : NULL;
    bool ok = scratch;
    for (size_t i = 0; ok && i < pairs.count; i++) {
        uint8_t *labels = GEC_NEW(arena, uint8_t, pairs.items[i].n_words, err);
        ok = (sentences[i].labels = labels) && label_types(annotator, pairs.items[i], scratch, labels, err);
    }
    gec_arena_free(scratch);
    gec_annotator_close(annotator);
    return ok;
}

static bool label_sentences(const GecRun *run, const Tuning *tuning, GecPairs pairs, int max_pieces,
                            GecArena *arena, GecLabelledSet *set, GecError *err)
{
    max_pieces = GEC_MIN(max_pieces, gec_bert_max_pieces(&run->bert.shape));
    GecLabelledSentence *items = GEC_NEW(arena, GecLabelledSentence, pairs.count, err);
    bool ok = items;
    for (size_t i = 0; ok && i < pairs.count; i++) {
        items[i].is_wrong = pairs.items[i].is_wrong;
        ok = gec_wordpiece_encode_words(run->bert.wordpiece, pairs.items[i].source, max_pieces, arena,
                                        &items[i].pieces, err);
    }
    *set = (GecLabelledSet){items, pairs.count};
    bool has_types = tuning->head == GEC_BERT_GED_HEAD && run->bert.shape.detects_types;
    return ok && (!has_types || add_types(pairs, items, arena, err));
}

static GecTask *make_task(const GecRun *run, const Tuning *tuning, const GecBert *bert, GecArena *arena,
                          GecError *err)
{
    const GecTuningSection *section = tuning->section;
    GecTuningSpec spec = {.head = tuning->head,
                          .bert = bert,
                          .wordpiece = run->bert.wordpiece,
                          .batch_sentences = section->batch,
                          .n_frozen_layers = section->frozen_layers,
                          .dropout = section->dropout,
                          .seed = gec_run_key(run, tuning->name, GEC_DRAW_BATCHES)};
    bool ok = label_sentences(run, tuning, tuning->pairs, section->max_pieces, arena, &spec.train, err) &&
              label_sentences(run, tuning, run->dev, INT_MAX, arena, &spec.dev, err);
    return ok ? gec_tuning_task(&spec, arena, err) : NULL;
}

static bool train(GecRun *run, const Tuning *tuning, GecTask *task, GecLoopState *state, GecError *err)
{
    const GecTuningSection *section = tuning->section;
    GecLoopSettings settings = {
        .stage = tuning->name,
        .unit = tuning->unit,
        .select = GEC_SELECT_LAST,
        .trainer = {.beta1 = 0.9f,
                    .beta2 = 0.999f,
                    .clip_norm = section->clip_norm,
                    .weight_decay = section->weight_decay},
        .schedule = {.kind = GEC_SCHEDULE_POLYNOMIAL, .lr = section->lr, .warmup = section->warmup},
        .max_epochs = section->epochs,
        .max_updates = section->max_updates,
        .batches_per_update = section->update_freq,
    };
    return gec_run_train(run, task, settings, state, err);
}

// With how the training text was cut, so that `detect` can cut raw text likewise.
static bool save(const GecRun *run, const Tuning *tuning, const GecBert *bert, GecError *err)
{
    const char *path = gec_run_path(run, tuning->name, ".h5", err);
    GecTextStyle found =
        gec_style_of_sources(&tuning->pairs.items->source, tuning->pairs.count, sizeof(GecPair));
    if (!path || (run->bert.store && !gec_run_text_style(run, tuning->pairs, &found, err))) // of model.init
        return false;
    json_t *style = gec_json_made(gec_text_style_json(found), err);
    GecStoreWriter *writer = style ? gec_store_create(path, gec_bert_format, err) : NULL;
    bool ok = writer && gec_bert_put(writer, bert, run->bert.wordpiece, err) &&
              gec_store_put_json(writer, "text_style", style, err);
    json_decref(style);
    return gec_store_finish(writer, ok, err);
}

static json_t *score_detection(const GecRun *run, const GecBert *bert, GecArena *arena, GecError *err)
{
    GecWords sentences = {GEC_NEW(arena, const char *, run->dev.count, err), run->dev.count};
    if (!sentences.items)
        return NULL;
    for (size_t i = 0; i < sentences.count; i++)
        sentences.items[i] = run->dev.items[i].source;
    GecWordReader reader = {bert, run->bert.wordpiece, gec_tape_new(run->device, err)};
    const float *chance = reader.tape ? gec_words_detect(&reader, sentences, arena, err) : NULL;
    gec_tape_free(reader.tape);
    if (!chance)
        return NULL;
    GecCounts counts = {0};
    for (const GecPair *pair = run->dev.items; pair < run->dev.items + run->dev.count; pair++)
        for (int word = 0; word < pair->n_words; word++) {
            bool is_found = *chance++ > GEC_WRONG_ABOVE, is_wrong = pair->is_wrong[word];
            counts = gec_counts_add(
                counts, (GecCounts){is_found && is_wrong, is_found && !is_wrong, !is_found && is_wrong});
        }
    json_t *score = gec_json_merged(gec_run_dev_method(run, run->dev.count, err),
                                    gec_counts_json(counts, GEC_STANDARD_BETA));
    if (score)
        gec_print_score("ged", "dev", score);
    return gec_json_made(score, err);
}

static json_t *summarise(const GecRun *run, const Tuning *tuning, const GecBert *bert,
                         const GecLoopState *state, GecArena *arena, GecError *err)
{
    json_t *summary = tuning->head == GEC_BERT_GED_HEAD ? score_detection(run, bert, arena, err)
                                                        : gec_json_made(json_object(), err);
    if (!summary)
        return NULL;
    summary = gec_json_merged(
        summary, json_pack("{si sf}", "updates", state->n_updates, "dev_loss", state->kept_dev_loss));
    return gec_json_made(json_pack("{so}", tuning->name, summary), err);
}

static json_t *tune(GecRun *run, Tuning tuning, GecArena *arena, GecError *err)
{
    GecLoopState state;
    GecBert *bert = gec_run_open_bert(run, tuning.name, tuning.head, err);
    GecTask *task = bert ? make_task(run, &tuning, bert, arena, err) : NULL;
    bool ok = task && train(run, &tuning, task, &state, err);
    json_t *summary = NULL;
    if (ok && !gec_ranks_is_leader(run->ranks))
        summary = json_null();
    else if (ok && save(run, &tuning, bert, err))
        summary = summarise(run, &tuning, bert, &state, arena, err);
    gec_bert_free(bert);
    return summary;
}

static bool has_mlm(const GecRun *run)
{
    return run->config->mlm.enabled;
}

static GecCost estimate_mlm(const GecRun *run)
{
    return gec_tuning_cost(run, &run->config->mlm, run->mlm, GEC_BERT_MLM_HEAD);
}

static json_t *run_mlm(GecRun *run, GecArena *arena, GecError *err)
{
    return tune(run, mlm_of(run), arena, err);
}

static bool has_ged(const GecRun *run)
{
    return run->config->ged.enabled;
}

static GecCost estimate_ged(const GecRun *run)
{
    return gec_tuning_cost(run, &run->config->ged, run->ged, GEC_BERT_GED_HEAD);
}

static json_t *run_ged(GecRun *run, GecArena *arena, GecError *err)
{
    return tune(run, ged_of(run), arena, err);
}

const GecStage gec_stage_mlm = {
    .name = "mlm",
    .output = "mlm.h5",
    .keys = (const char *const[]){"run.seed", "run.precision", "data.dev", "bert.model", "mlm.", NULL},
    .trains = true,
    .is_enabled = has_mlm,
    .estimate = estimate_mlm,
    .run = run_mlm,
};

const GecStage gec_stage_ged = {
    .name = "ged",
    .output = "ged.h5",
    .keys = (const char *const[]){"run.seed", "run.precision", "data.dev", "bert.model", "ged.", NULL},
    .trains = true,
    .is_enabled = has_ged,
    .estimate = estimate_ged,
    .run = run_ged,
};
