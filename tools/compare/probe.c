// Writes what gectrain computes to an HDF5 file, for the scripts beside this one to compare with PyTorch.
//
//   probe bert FOLDER SENTENCES OUT     every sentence's pieces; states and MLM logits of the first few
//   probe train MODEL PAIRS OUT         one batch's loss and gradients, and the weights after some updates
//   probe corrector MODEL SENTENCES OUT every sentence's pieces; logits of the first few, each its own target
//   probe head FILE SENTENCES OUT       the logits of a stored BERT's head on the first sentence
#include <stdio.h>

#include "backend/device.h"
#include "base/choice.h"
#include "base/lines.h"
#include "bert/files.h"
#include "data/corpus/corpus.h"
#include "infer/model_file.h"
#include "tensor/weights_file.h"
#include "train/tasks/correction.h"
#include "train/trainer.h"

enum { N_ENCODED = 48, N_COPIED = 8, N_UPDATES = 10 };
static const GecTrainerSettings ADAM = {
    .beta1 = 0.9f, .beta2 = 0.98f, .clip_norm = 0.1f, .weight_decay = 0.01f};
static const double LR = 1e-3;

// The program is short-lived, and leaves what it opens to the system.
typedef struct {
    GecArena *arena;
    GecDevice *device;
    GecTape *tape;
    GecStoreWriter *out;
} Probe;

static json_t *ids_json(GecIds ids)
{
    json_t *list = json_array();
    for (int i = 0; i < ids.count; i++)
        json_array_append_new(list, json_integer(ids.items[i]));
    return list;
}

static bool put_tensor(Probe *probe, const char *name, const GecTensor *tensor, GecError *err)
{
    const float *values = gec_tensor_download(probe->tape, tensor);
    return gec_tape_check(probe->tape, err) &&
           gec_store_put_matrix(probe->out, name, values, tensor->value.n_rows, tensor->value.n_cols, err);
}

static bool probe_bert(Probe *probe, const char *folder, const char *path, GecError *err)
{
    GecBertShape shape;
    GecLines lines;
    GecBert *bert;
    GecIds *sentences;
    const GecVocab *vocab = gec_bert_folder_describe(folder, &shape, err);
    if (!vocab || !(bert = gec_bert_new(probe->device, &shape, GEC_BERT_MLM_HEAD, err)) ||
        !gec_bert_folder_load(folder, bert, err) || !gec_lines_read(path, probe->arena, &lines, err) ||
        !(sentences = GEC_NEW(probe->arena, GecIds, lines.count, err)))
        return false;
    json_t *pieces = json_array();
    for (size_t i = 0; i < lines.count; i++) {
        if (!gec_vocab_encode_cut(vocab, lines.items[i], gec_bert_max_pieces(&shape), probe->arena,
                                  &sentences[i], err))
            return false;
        json_array_append_new(pieces, ids_json(sentences[i]));
    }
    gec_tape_begin(probe->tape, (GecPass){0});
    GecPacked input = gec_pack(probe->tape, sentences, GEC_MIN(lines.count, N_ENCODED));
    GecTensor *states = gec_bert_encode(probe->tape, bert, &input, 0);
    return gec_store_put_json(probe->out, "pieces", pieces, err) &&
           put_tensor(probe, "states", states, err) &&
           put_tensor(probe, "logits",
                      gec_bert_predict(probe->tape, bert, states, (int32_t[]){0, 1, 2}, 3, 0), err);
}

static bool probe_head(Probe *probe, const char *model_path, const char *path, GecError *err)
{
    GecBertShape shape;
    GecLines lines;
    GecIds ids;
    GecStore *store = gec_store_open(model_path, gec_bert_format, err);
    store = store ? store : gec_store_open(model_path, gec_model_format, err);
    const GecVocab *vocab = store ? gec_bert_store_describe(store, &shape, err) : NULL;
    const GecBert *bert = vocab ? gec_bert_store_load(store, &shape, false, probe->device, err) : NULL;
    if (!bert || !gec_lines_read(path, probe->arena, &lines, err) ||
        !gec_vocab_encode_cut(vocab, lines.items[0], gec_bert_max_pieces(&shape), probe->arena, &ids, err))
        return false;
    int32_t rows[GEC_MAX_SEQUENCE];
    for (int i = 0; i < ids.count; i++)
        rows[i] = i;
    gec_tape_begin(probe->tape, (GecPass){0});
    GecPacked input = gec_pack(probe->tape, &ids, 1);
    GecTensor *x = gec_bert_encode(probe->tape, bert, &input, 0);
    return put_tensor(probe, "logits",
                      gec_bert_head(bert) ? gec_bert_predict(probe->tape, bert, x, rows, ids.count, 0) : x,
                      err);
}

static bool probe_corrector(Probe *probe, const char *model_path, const char *path, GecError *err)
{
    GecLines lines;
    GecExample *examples;
    const GecModel *model = gec_model_file_load(model_path, probe->device, err);
    if (!model || !gec_lines_read(path, probe->arena, &lines, err) ||
        !(examples = GEC_NEW(probe->arena, GecExample, lines.count, err)))
        return false;
    json_t *pieces = json_array();
    for (size_t i = 0; i < lines.count; i++) {
        if (!gec_seq2seq_encode(&model->seq2seq, lines.items[i], probe->arena, &examples[i], err))
            return false;
        examples[i].target = examples[i].source;
        json_array_append_new(pieces, ids_json(examples[i].source));
    }
    GecTape *tape = probe->tape;
    int count = GEC_MIN(lines.count, N_COPIED);
    gec_tape_begin(tape, (GecPass){0});
    GecPacked source = gec_pack_side(tape, examples, count, GEC_SIDE_SOURCE);
    GecPacked input = gec_pack_decoder_input(tape, model->seq2seq.transformer, examples, count);
    GecMemory bert = gec_bert_states(tape, model->seq2seq.bert, examples, count, 0);
    GecMemory encoded =
        gec_transformer_encode(tape, model->seq2seq.transformer, &source, bert, (GecDropouts){0});
    return gec_store_put_json(probe->out, "pieces", pieces, err) &&
           put_tensor(probe, "logits",
                      gec_transformer_logits(tape, model->seq2seq.transformer, &input, encoded, bert,
                                             (GecDropouts){0}),
                      err);
}

static GecTask *read_task(Probe *probe, const GecModel *model, const char *path, json_t *batch, GecError *err)
{
    GecPairs pairs = {0};
    GecCorpusCounts counts;
    GecExample *examples;
    if (!gec_corpus_read(&(GecCorpusSpec){.path = path}, probe->arena, &pairs, &counts, err) ||
        !(examples = GEC_NEW(probe->arena, GecExample, pairs.count, err)))
        return NULL;
    for (size_t i = 0; i < pairs.count; i++) {
        GecExample *example = &examples[i];
        if (!gec_seq2seq_encode(&model->seq2seq, pairs.items[i].source, probe->arena, example, err) ||
            !gec_vocab_encode(model->seq2seq.vocab, pairs.items[i].target, probe->arena, &example->target,
                              err))
            return NULL;
        json_array_append_new(batch, json_pack("[ooo]", ids_json(example->source), ids_json(example->target),
                                               ids_json(example->bert)));
    }
    GecCorrectionSpec spec = {.model = model->seq2seq.transformer,
                              .bert = model->seq2seq.bert,

                              .smoothing = 0.1f};
    GecBatches batches;
    return gec_batches_plan(examples, pairs.count, INT32_MAX, 0, probe->arena, &batches, err) &&
                   gec_example_set_of(examples, pairs.count, batches, probe->arena, &spec.train, err)
               ? gec_correction_task(&spec, probe->arena, err)
               : NULL;
}

// Of the summed loss. They are cleared again, ready for the first update.
static bool put_gradients(Probe *probe, GecTask *task, GecError *err)
{
    GecLossSums *sums = gec_device_zeros(probe->device, sizeof *sums, err);
    if (!sums)
        return false;
    gec_tape_begin(probe->tape, (GecPass){.records = true});
    task->loss(task, probe->tape, (GecBatchId){0}, sums);
    bool ok = gec_tape_backward(probe->tape, err);
    for (const GecParam *param = task->first_trained; ok && param; param = param->next) {
        ok = put_tensor(probe, gec_name("gradients/%s", param->name).text,
                        &(GecTensor){.value = param->gradient}, err);
        GEC_RUN(probe->tape, clear, param->gradient.data, gec_param_count(param) * sizeof(float));
    }
    return ok;
}

static bool probe_training(Probe *probe, const char *model_path, const char *path, GecError *err)
{
    json_t *batch = json_array(), *losses = json_array();
    const GecModel *model = gec_model_file_load(model_path, probe->device, err);
    GecTask *task = model ? read_task(probe, model, path, batch, err) : NULL;
    GecTrainer *trainer = task ? gec_trainer_new(task, ADAM, err) : NULL;
    if (!trainer || !put_gradients(probe, task, err))
        return false;
    for (int number = 1; number <= N_UPDATES; number++) {
        GecTrainerMetrics metrics;
        if (!gec_trainer_update(trainer, (GecUpdate){.number = number, .lr = LR, .n_batches = 1}, err) ||
            !gec_trainer_metrics(trainer, &metrics, err))
            return false;
        json_array_append_new(losses, json_real(metrics.loss));
    }
    json_t *run =
        json_pack("{so so sf sf sf sf sf}", "batch", batch, "losses", losses, "lr", LR, "beta1", ADAM.beta1,
                  "beta2", ADAM.beta2, "clip_norm", ADAM.clip_norm, "weight_decay", ADAM.weight_decay);
    return gec_store_put_json(probe->out, "run", run, err) && gec_weights_put(probe->out, task->weights, err);
}

int main(int argc, char **argv)
{
    static bool (*const MODES[])(Probe *, const char *, const char *,
                                 GecError *) = {probe_bert, probe_training, probe_corrector, probe_head};
    int mode = argc == 5 ? gec_choice_index("bert|train|corrector|head", argv[1]) : -1;
    if (mode < 0) {
        fputs("usage: probe bert|train|corrector|head MODEL TEXT OUT\n", stderr);
        return 2;
    }
    GecError err;
    Probe probe = {0};
    bool ok = (probe.arena = gec_arena_new(&err)) && (probe.device = gec_device_open("cpu", 0, &err)) &&
              (probe.tape = gec_tape_new(probe.device, &err)) &&
              (probe.out = gec_store_create(argv[4], (GecStoreFormat){"probe", 1}, &err)) &&
              MODES[mode](&probe, argv[2], argv[3], &err);
    if (gec_store_finish(probe.out, ok, &err))
        return 0;
    fprintf(stderr, "probe: %s\n", err.message);
    return 1;
}
