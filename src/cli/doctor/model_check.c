#include "cli/doctor/model_check.h"

#include <math.h>
#include <stdio.h>

#include "backend/device.h"
#include "data/vocab/wordpiece.h"
#include "train/tasks/bert_tuning.h"
#include "train/tasks/correction.h"

enum { N_SENTENCES = 3, N_PIECES = 12, N_PASSES = 3 };
static const float DROPOUT = 0.2f;
static const double CLOSE_ENOUGH = 0.01, F32_TOLERANCE = 0.06, BF16_TOLERANCE = 0.2;
static const char WORD_PIECES[] = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nb\nc\nd\ne\n##a\n##b\n";
static const char *const SENTENCES[N_SENTENCES] = {"a b cab d e a d", "e", "db c c ea"};
static const uint8_t LABELS[] = {1, 0, 0, 1, 0, 1, 0};

typedef struct {
    const char *name;
    GecBertHead head; // none: a corrector
    GecTying tying;
    int n_frozen_layers;
    bool adds_bert;
    bool is_bart; // which reads no BERT
    GecT5Shape t5;
} Model;

static const Model MODELS[] = {
    {"BERT-fuse, tied", GEC_BERT_NO_HEAD, .tying = GEC_TIE_ALL},
    {"BERT-fuse, untied", GEC_BERT_NO_HEAD, .tying = GEC_TIE_NONE},
    {"BERT-fuse, added", GEC_BERT_NO_HEAD, .tying = GEC_TIE_ALL, .adds_bert = true},
    {"BART", .tying = GEC_TIE_ALL, .is_bart = true},
    {"BART, top layers", .tying = GEC_TIE_ALL, .n_frozen_layers = 1, .is_bart = true},
    {"T5, fused", .tying = GEC_TIE_ALL, .adds_bert = true,
     .t5 = {8, 6, 12, .is_gated = true, .scales_output = true}},
    {"BERT MLM", GEC_BERT_MLM_HEAD, .n_frozen_layers = 0},
    {"BERT GED", GEC_BERT_GED_HEAD, .n_frozen_layers = 0},
    {"BERT MLM, top layer", GEC_BERT_MLM_HEAD, .n_frozen_layers = 1},
};

// One model on one device.
typedef struct {
    GecDevice *device;
    uint64_t seed;
    GecBert *bert;
    GecTransformer *transformer;
    GecTape *tape;
    GecTask *task;
    GecLossSums *sums;
} Subject;

// Real first values are small or constant, which would hide a gain mixed up with a bias.
static bool scatter(GecWeights *weights, uint64_t seed, GecError *err)
{
    for (GecParam *param = gec_weights_first(weights); param; param = param->next)
        param->init = (GecInit){GEC_INIT_NORMAL, param->master.n_rows == 1 ? 0.7f : 0.25f};
    return gec_weights_randomise(weights, gec_weights_first(weights), seed, err);
}

static GecTask *correction_task(Subject *subject, const Model *model, const GecLabelledSentence *sentences,
                                GecArena *arena, GecError *err)
{
    GecTransformerShape shape = {2,
                                 2,
                                 16,
                                 2,
                                 24,
                                 N_PIECES,
                                 model->is_bart ? 0 : gec_bert_shape(subject->bert)->width,
                                 .adds_bert = model->adds_bert,
                                 .tying = model->tying,
                                 .t5 = model->t5};
    shape.uses_gelu = shape.learns_positions = shape.is_unscaled = shape.has_output_bias = model->is_bart;
    static const GecWordStart WORD_STARTS[] = {{1, 2}};
    GecExample *examples = GEC_NEW(arena, GecExample, N_SENTENCES, err);
    if (!examples || !(subject->transformer = gec_transformer_new(subject->device, &shape, err)) ||
        !scatter(gec_transformer_weights(subject->transformer), ~subject->seed, err))
        return NULL;
    gec_transformer_freeze(subject->transformer, model->n_frozen_layers);
    for (int i = 0; i < N_SENTENCES; i++) // of unequal lengths on the three sides
        examples[i] = (GecExample){sentences[i].pieces.ids, sentences[(i + 1) % N_SENTENCES].pieces.ids,
                                   sentences[(i + 2) % N_SENTENCES].pieces.ids, WORD_STARTS,
                                   .n_word_starts = model->adds_bert ? GEC_COUNT(WORD_STARTS) : 0};
    GecCorrectionSpec spec = {.model = subject->transformer,
                              .bert = model->is_bart ? NULL : subject->bert,

                              .dropouts = {DROPOUT, 0.3f},
                              .smoothing = 0.1f,
                              .bert_dropout = DROPOUT};
    GecBatches batches;
    return gec_batches_plan(examples, N_SENTENCES, 100, 0, arena, &batches, err) &&
                   gec_example_set_of(examples, N_SENTENCES, batches, arena, &spec.train, err)
               ? gec_correction_task(&spec, arena, err)
               : NULL;
}

static bool open_subject(Subject *subject, const Model *model, const GecVocab *bert_vocab, GecArena *arena,
                         GecError *err)
{
    // A GPU leaves gaps between rows of this width.
    GecBertShape shape = {2, 18, 3, 40, 16, N_PIECES, 2, .epsilon = 1e-12};
    GecLabelledSentence *sentences = GEC_NEW(arena, GecLabelledSentence, N_SENTENCES, err);
    bool ok = sentences && (subject->tape = gec_tape_new(subject->device, err)) &&
              (subject->sums = gec_device_zeros(subject->device, sizeof(GecLossSums), err)) &&
              (subject->bert = gec_bert_new(subject->device, &shape, model->head, err)) &&
              scatter(gec_bert_weights(subject->bert), subject->seed, err);
    for (int i = 0; ok && i < N_SENTENCES; i++) {
        sentences[i].labels = LABELS;
        ok = gec_vocab_encode_words(bert_vocab, SENTENCES[i], shape.n_positions, arena, &sentences[i].pieces,
                                    err);
    }
    if (!ok)
        return false;
    GecTuningSpec spec = {.head = model->head,
                          .bert = subject->bert,
                          .bert_vocab = bert_vocab,

                          .batch_sentences = N_SENTENCES,
                          .n_frozen_layers = model->n_frozen_layers,
                          .dropout = DROPOUT};
    if (!gec_labelled_set_of(sentences, N_SENTENCES, arena, &spec.train, err))
        return false;
    subject->task = model->head ? gec_tuning_task(&spec, arena, err)
                                : correction_task(subject, model, sentences, arena, err);
    GecTrainable trainable;
    return subject->task &&
           gec_weights_train_from(subject->task->weights, subject->task->first_trained, &trainable, err);
}

static void close_subject(Subject *subject)
{
    gec_transformer_free(subject->transformer);
    gec_bert_free(subject->bert);
    gec_tape_free(subject->tape);
    subject->device->ops.release(subject->device, subject->sums);
}

// The loss of several passes, so that drop-net takes each of its ways.
static bool run_passes(Subject *subject, bool records, double *loss, GecError *err)
{
    GecLossSums sums = {0};
    GEC_RUN(subject->tape, clear, subject->sums, sizeof sums);
    for (int pass = 0; pass < N_PASSES; pass++) {
        gec_tape_begin(subject->tape,
                       (GecPass){.records = records, .is_training = true, .key = subject->seed + pass});
        subject->task->loss(subject->task, subject->tape, (GecBatchId){.epoch = pass}, subject->sums);
        if (!gec_tape_backward(subject->tape, err))
            return false;
    }
    GEC_RUN(subject->tape, download, &sums, subject->sums, sizeof sums);
    *loss = sums.loss;
    return subject->device->ops.wait(subject->device, err);
}

static double norm_of(const float *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)values[i] * values[i];
    return sqrt(sum);
}

// The slope along a direction that is half the claimed gradient and half noise: the first finds a gradient
// of the wrong size, and the second one that lacks a part.
static bool measure_error(Subject *reference, const GecParam *param, const float *gradient, GecArena *arena,
                          double *error, GecError *err)
{
    size_t count = gec_param_count(param);
    float *weights = param->master.data, *original = GEC_NEW(arena, float, 2 * count, err);
    if (!original)
        return false;
    float *direction = original + count;
    double norm = norm_of(gradient, count), claimed = 0, losses[2];
    GecRandom random = {.key = reference->seed + param->offset};
    for (size_t i = 0; i < count; i++) {
        original[i] = weights[i];
        direction[i] = (float)(gradient[i] / (norm + 1e-9) + gec_draw_normal(&random) / sqrt((double)count));
        claimed += (double)direction[i] * gradient[i];
    }
    // A step that crosses one of ReLU's kinks misleads, so a poor match is tried again with a shorter one.
    *error = INFINITY;
    for (int trial = 0; trial < 3 && !(*error < CLOSE_ENOUGH); trial++) {
        float step = 3e-3f / (float)(1 << 2 * trial);
        for (int side = 0; side < 2; side++) {
            for (size_t i = 0; i < count; i++)
                weights[i] = original[i] + (side ? step : -step) * direction[i];
            if (!run_passes(reference, false, &losses[side], err))
                return false;
        }
        *error = fmin(*error, fabs((losses[1] - losses[0]) / (2 * step) - claimed) / (norm + 0.1));
    }
    gec_param_write_rows(reference->device, param, 0, param->master.n_rows, original);
    return true;
}

static bool compare(Subject *subject, Subject *reference, GecArena *arena, GecCheckResult *result,
                    GecError *err)
{
    double tolerance = subject->device->compute_type == GEC_F32 ? F32_TOLERANCE : BF16_TOLERANCE, loss, error;
    if (!run_passes(subject, true, &loss, err))
        return false;
    result->passed = true;
    for (const GecParam *param = subject->task->first_trained; param; param = param->next) {
        float *gradient = GEC_NEW(arena, float, gec_param_count(param), err);
        if (!gradient)
            return false;
        GEC_RUN(subject->tape, download, gradient, param->gradient.data,
                gec_param_count(param) * sizeof *gradient);
        if (!measure_error(reference, gec_weights_find(reference->task->weights, param->name), gradient,
                           arena, &error, err))
            return false;
        result->n_cases++;
        result->worst_error = fmax(result->worst_error, error);
        if (result->passed && !(error <= tolerance)) {
            result->passed = false;
            snprintf(result->detail, sizeof result->detail, "the gradient of %s is off by %.2g", param->name,
                     error);
        }
    }
    return true;
}

bool gec_check_models(GecDevice *device, const GecCheck *check, GecError *err)
{
    GecDevice *reference_device = gec_device_open("reference", 1, err);
    GecVocab *bert_vocab = reference_device ? gec_wordpiece_from_text(WORD_PIECES, false, err) : NULL;
    GecArena *arena = bert_vocab ? gec_arena_new(err) : NULL;
    bool ok = arena;
    for (size_t i = 0; ok && i < GEC_COUNT(MODELS); i++) {
        Subject subject = {.device = device, .seed = check->seed},
                reference = {.device = reference_device, .seed = check->seed};
        GecCheckResult result = {.op_name = MODELS[i].name};
        ok = open_subject(&subject, &MODELS[i], bert_vocab, arena, err) &&
             open_subject(&reference, &MODELS[i], bert_vocab, arena, err) &&
             compare(&subject, &reference, arena, &result, err);
        if (ok)
            check->report(&result, check->context);
        close_subject(&subject);
        close_subject(&reference);
    }
    gec_arena_free(arena);
    gec_vocab_free(bert_vocab);
    gec_device_close(reference_device);
    return ok;
}
