#include "train/tasks/bert_tuning.h"

#include <string.h>

#include "data/noise/mlm_masking.h"
#include "nn/loss.h"

typedef struct {
    GecTask task;
    GecTuningSpec spec;
    GecEpochOrder order;
} TuningTask;

// A batch's input, and the rows of it that have a label. All on the host.
typedef struct {
    GecIds *sentences;
    int n_sentences, n_rows;
    int32_t *rows, *labels;
    int n_labels;
} Questions;

static void ask(Questions *questions, int piece, int32_t label)
{
    questions->rows[questions->n_labels] = questions->n_rows + piece;
    questions->labels[questions->n_labels++] = label;
}

static GecIds ask_about_words(Questions *questions, const GecLabelledSentence *sentence)
{
    for (int word = 0; word < sentence->pieces.n_words; word++) {
        int piece = sentence->pieces.first_piece[word];
        if (piece >= 0)
            ask(questions, piece, sentence->labels[word]);
    }
    return sentence->pieces.ids;
}

static GecIds ask_about_masks(Questions *questions, GecTape *tape, GecIds ids, const GecVocab *bert_vocab,
                              uint64_t key)
{
    GecIds masked = {gec_tape_scratch(tape, ids.count, sizeof *ids.items), ids.count};
    if (masked.items) {
        memcpy(masked.items, ids.items, ids.count * sizeof *ids.items);
        GecMaskPicks picks = gec_mask_pieces(masked, bert_vocab, &(GecRandom){.key = key});
        for (int i = 0; i < picks.count; i++)
            ask(questions, picks.positions[i], picks.originals[i]);
    }
    return masked;
}

static Questions make_questions(TuningTask *task, GecTape *tape, GecBatchId id)
{
    const GecTuningSpec *spec = &task->spec;
    GecLabelledSet set = id.is_dev ? spec->dev : spec->train;
    size_t first = id.position * spec->batch_sentences;
    int n_sentences = (int)GEC_MIN((size_t)spec->batch_sentences, set.count - first);
    size_t max_labels = (size_t)n_sentences * gec_bert_max_pieces(gec_bert_shape(spec->bert));
    Questions questions = {.sentences = gec_tape_scratch(tape, n_sentences, sizeof(GecIds)),
                           .rows = gec_tape_scratch(tape, max_labels, sizeof(int32_t)),
                           .labels = gec_tape_scratch(tape, max_labels, sizeof(int32_t))};
    if (!questions.sentences || !questions.rows || !questions.labels)
        return questions;

    // Training masks are new each epoch; dev masks never change, so that dev losses compare.
    uint64_t mask_key = gec_random_key(~spec->seed, id.is_dev ? 0 : id.epoch + 1);
    for (int i = 0; i < n_sentences; i++) {
        size_t index = id.is_dev ? first + i : gec_epoch_order_at(&task->order, id.epoch, first + i);
        GecLabelledSentence sentence;
        GecError problem;
        if (!gec_labelled_set_read(&set, index, gec_tape_arena(tape), &sentence, &problem)) {
            gec_tape_fail(tape, &problem);
            break;
        }
        GecIds ids = spec->head == GEC_BERT_GED_HEAD
                         ? ask_about_words(&questions, &sentence)
                         : ask_about_masks(&questions, tape, sentence.pieces.ids, spec->bert_vocab,
                                           gec_random_key(mask_key, index));
        questions.sentences[questions.n_sentences++] = ids;
        questions.n_rows += ids.count;
    }
    return questions;
}

static GecTensor *answer(const GecTuningSpec *spec, GecTape *tape, const Questions *questions)
{
    GecPacked input = gec_pack(tape, questions->sentences, questions->n_sentences);
    GecTensor *states = gec_bert_encode(tape, spec->bert, &input, spec->dropout);
    return gec_bert_predict(tape, spec->bert, states, questions->rows, questions->n_labels, spec->dropout);
}

static int tuning_loss(GecTask *base, GecTape *tape, GecBatchId id, GecLossSums *sums)
{
    TuningTask *task = (TuningTask *)base;
    Questions questions = make_questions(task, tape, id);
    const int32_t *labels = gec_tape_upload(tape, questions.labels, questions.n_labels, sizeof *labels);
    gec_cross_entropy(tape, answer(&task->spec, tape, &questions), labels, 0, sums);
    return questions.n_labels;
}

GecTask *gec_tuning_task(const GecTuningSpec *spec, GecArena *arena, GecError *err)
{
    TuningTask *task = GEC_NEW(arena, TuningTask, 1, err);
    if (!task || !gec_epoch_order_init(&task->order, spec->train.count, spec->seed, arena, err))
        return NULL;
    size_t batch = spec->batch_sentences;
    task->spec = *spec;
    task->task = (GecTask){.weights = gec_bert_weights(spec->bert),
                           .first_trained = gec_bert_first_trained(spec->bert, spec->n_frozen_layers),
                           .n_train_batches = (spec->train.count + batch - 1) / batch,
                           .n_dev_batches = (spec->dev.count + batch - 1) / batch,
                           .loss = tuning_loss};
    return &task->task;
}
