// The CUDA back end's source, run on the host against stand_in/. This is not a run on a GPU.
#include "backend/check/cases.h"
#include "backend/check/check.h"
#include "backend/reference/reference.h"
#include "infer/search/search.h"
#include "infer/untrained.h"
#include "stand_in.h"
#include "support/support.h"
#include "train/tasks/correction.h"
#include "train/trainer.h"

GecCudaOpen gec_cuda_open;

static const StandIn good_card = {.driver_version = 13000, .n_cards = 1, .capability = 9};

// Our kernels round to bf16 once, at the end, so they must do far better than the self-test asks. Tensor
// cores round attention's weights too.
static double allowed_error(const char *op_name)
{
    const double ONE_ROUNDING = 0x1p-8 + 1e-4;
    bool is_attention = strstr(op_name, "attention") && strcmp(op_name, "path_attention") != 0;
    return ONE_ROUNDING * (is_attention ? 3 : 1);
}

static int open_device(void **state)
{
    GecError err;
    stand_in = good_card;
    assert_ok(*state = gec_cuda_open(GEC_OPS_VERSION, 0, &err));
    return 0;
}

static int close_device(void **state)
{
    GecDevice *device = *state;
    device->ops.close(device);
    return 0;
}

static void count_passed(const GecCheckResult *result, void *n_passed)
{
    if (!result->passed || result->worst_error > allowed_error(result->op_name))
        fail_msg("%s is off by %g %s", result->op_name, result->worst_error, result->detail);
    ++*(int *)n_passed;
}

static void assert_ops_agree(GecDevice *device, const char *only)
{
    GecError err;
    int n_passed = 0;
    GecCheck check = {.seed = 1, .only = only, .report = count_passed, .context = &n_passed};
    assert_ok(gec_check_ops(device, &check, &err));
    assert_true(n_passed > 0);
}

static void every_op_agrees_with_the_reference(void **state)
{
    assert_ops_agree(*state, NULL);
    assert_true(stand_in.n_library_products > 100);
    assert_true(stand_in.n_tensor_core_products > 10000);
}

static void ragged_logits_keep_to_the_fast_kernels(void **state)
{
    assert_ops_agree(*state, "matmul_logits");
    assert_true(stand_in.ragged_flops < 0.01 * ((GecDevice *)*state)->product_flops);
}

static void products_work_without_an_algorithm(void **state)
{
    stand_in.has_no_algorithms = true;
    assert_ops_agree(*state, "matmul");
    assert_int_equal(stand_in.n_library_products, 0);
}

static GecMatmul product_arguments(GecTrial *trial, int n_rows, int n_cols)
{
    GecMatmul op = {.a = GEC_MATRIX(trial, "a", n_rows, 16), .transpose_b = true};
    op.b = GEC_MATRIX(trial, "b", n_cols, 16);
    op.bias = GEC_MATRIX(trial, "bias", 1, n_cols);
    op.out = GEC_MATRIX(trial, "out", n_rows, n_cols, .is_f32 = true, .is_output = true);
    return op;
}

static GecTrial run_trial(GecDevice *device, GecTrialCase *run_case)
{
    GecError err;
    GecTrial trial = {.device = device, .compute_type = GEC_BF16, .widens = !device->is_gpu, .err = &err};
    assert_ok(trial.arena = gec_arena_new(&err));
    gec_trial_start(&trial, 1, 0);
    run_case(&trial);
    assert_ok(gec_trial_end(&trial));
    trial.err = NULL;
    return trial;
}

// Frees both.
static void assert_same_bits(GecTrial first, GecTrial second)
{
    for (size_t i = 0; i < first.buffers.count; i++)
        assert_true(!memcmp(first.buffers.items[i].host, second.buffers.items[i].host,
                            first.buffers.items[i].size_bytes));
    gec_arena_free(first.arena);
    gec_arena_free(second.arena);
}

// The stand-in runs threads and blocks in another order each time, which must not change a bit.
static void assert_agrees_and_repeats(GecDevice *device, GecTrialCase *run_case)
{
    GecDevice reference = {.ops = gec_reference_ops};
    GecTrial expected = run_trial(&reference, run_case);
    GecTrial first = run_trial(device, run_case), second = run_trial(device, run_case);
    GecCheckResult result = {.op_name = "the case", .passed = true};
    gec_trial_compare(&first, &expected, &result);
    count_passed(&result, &(int){0});
    gec_arena_free(expected.arena);
    assert_same_bits(first, second);
}

static void two_classes(GecTrial *trial)
{
    GecMatmul product = product_arguments(trial, 37, 2);
    trial->device->ops.matmul(trial->device, &product);
}

static void products_work_when_an_algorithm_is_refused(void **state)
{
    stand_in.refuses_products = true;
    assert_agrees_and_repeats(*state, two_classes);
    assert_int_equal(stand_in.n_heuristics, 1);
}

// Every other bf16 row of it is misaligned.
static void berts_vocabulary(GecTrial *trial)
{
    enum { N_ROWS = 3, N_PIECES = 28996, N_TOP = 12 };
    GecDevice *device = trial->device;
    GecMatmul product = product_arguments(trial, N_ROWS, N_PIECES);
    device->ops.matmul(device, &product);

    GecCrossEntropy loss = {.smoothing = 0.1f, .want_gradient = true};
    loss.logits = GEC_MATRIX(trial, "logits", N_ROWS, N_PIECES, .spread = 3, .unit = 1e-4);
    loss.labels = gec_trial_ints(trial, "labels", (int32_t[]){0, N_PIECES - 1, -1}, N_ROWS);
    loss.sums = gec_trial_struct(trial, &(GecLossSums){0}, sizeof(GecLossSums));
    device->ops.cross_entropy(device, &loss);
    GecLossSums sums;
    device->ops.download(device, &sums, loss.sums, sizeof sums);
    gec_trial_record(trial, "loss", sums.loss);

    GecMatrix logits = gec_matrix(device->ops.allocate(device, sizeof(float) * N_ROWS * N_PIECES), N_ROWS,
                                  N_PIECES, GEC_F32);
    device->ops.copy_rows(device, &(GecCopyRows){.in = product.out, .out = logits, .n_rows = N_ROWS});
    GecTopPieces top = {.logits = logits, .n_members = 1, .n_top = N_TOP};
    top.top_ids = gec_trial_ints(trial, "top_ids", NULL, N_ROWS * N_TOP);
    top.top_log_probs = GEC_MATRIX(trial, "log_probs", N_ROWS, N_TOP, .is_f32 = true, .is_output = true).data;
    device->ops.top_pieces(device, &top);
    device->ops.release(device, logits.data);
}

// More rows than the sums have slabs for, all falling on a few rows of the tables.
static void a_large_batch(GecTrial *trial)
{
    enum { N_ROWS = 4200, WIDTH = 9 };
    GecEmbed op = {.scale = 2, .dropout = gec_trial_dropout(trial, true)};
    op.pieces = GEC_MATRIX(trial, "pieces", 50, WIDTH, .is_f32 = true, .unit = 10);
    op.position_table = GEC_MATRIX(trial, "places", 7, WIDTH, .is_f32 = true, .unit = 10);
    op.shift = GEC_MATRIX(trial, "shift", 1, WIDTH, .is_f32 = true, .unit = 10);
    op.ids = gec_trial_ids(trial, "ids", N_ROWS, 0, op.pieces.n_rows);
    op.positions = gec_trial_ids(trial, "positions", N_ROWS, 0, op.position_table.n_rows);
    op.out = GEC_MATRIX(trial, "out", N_ROWS, WIDTH);
    trial->device->ops.embed_backward(trial->device, &op);
}

static void real_sizes_agree_and_repeat(void **state)
{
    assert_agrees_and_repeats(*state, two_classes);
    assert_agrees_and_repeats(*state, berts_vocabulary);
    assert_agrees_and_repeats(*state, a_large_batch);
    assert_same_bits(run_trial(*state, gec_case_tensor_attention),
                     run_trial(*state, gec_case_tensor_attention));
}

static void uploads_outlast_the_staging_ring(void **state)
{
    enum { PART = 1000003, N_PARTS = 12 }; // words; 48 MB in all
    GecDevice *device = *state;
    uint32_t *host = test_malloc(PART * sizeof *host);
    uint32_t *memory = device->ops.allocate(device, sizeof *host * PART * N_PARTS);
    for (uint32_t part = 0; part < N_PARTS; part++) {
        for (uint32_t i = 0; i < PART; i++)
            host[i] = part * PART + i;
        device->ops.upload(device, memory + part * PART, host, PART * sizeof *host);
    }
    size_t n_wrong = 0;
    for (uint32_t part = 0; part < N_PARTS; part++) {
        device->ops.download(device, host, memory + part * PART, PART * sizeof *host);
        for (uint32_t i = 0; i < PART; i++)
            n_wrong += host[i] != part * PART + i;
    }
    assert_int_equal(n_wrong, 0);
    device->ops.release(device, memory);
    test_free(host);
}

static void two_steps(GecTrial *trial)
{
    enum { N_ROWS = 40, N_COLS = 300000 }; // enough to outgrow the first working memory
    GecDevice *device = trial->device;
    GecMatmul product = product_arguments(trial, N_ROWS, 2);
    GecMatrix x = GEC_MATRIX(trial, "x", 17, N_COLS),
              sums = GEC_MATRIX(trial, "sums", 1, N_COLS, .is_f32 = true);
    StandIn before[3] = {stand_in};
    for (int step = 0; step < 2; step++) {
        device->ops.upload(device, product.a.data, (uint16_t[16]){0}, 16 * sizeof(uint16_t));
        device->ops.clear(device, sums.data, N_COLS * sizeof(float));
        device->ops.matmul(device, &product);
        device->ops.add_column_sums(device, &(GecColumnSums){x, sums});
        before[step + 1] = stand_in;
    }
    assert_true(before[1].n_allocations > before[0].n_allocations);
    assert_int_equal(before[2].n_allocations, before[1].n_allocations);
    assert_int_equal(before[2].n_heuristics, before[1].n_heuristics);
    assert_int_equal(before[2].n_waits, before[1].n_waits);
}

static void a_warm_step_neither_allocates_nor_waits(void **state)
{
    gec_arena_free(run_trial(*state, two_steps).arena);
}

static void keep_result(const GecCheckResult *result, void *kept)
{
    *(GecCheckResult *)kept = *result;
}

// The stand-in's library loses the end of some split sums, as the real one is said to.
static void full_products_are_whole_and_fast(void **state)
{
    GecError err;
    GecCheckResult result = {0};
    GecCheck check = {.report = keep_result, .context = &result};
    assert_ok(gec_check_full_products(*state, 8, &check, &err));
    assert_string_equal(result.detail, "");
    assert_true(result.passed);
    stand_in.refuses_products = true;
    stand_in.kernels_are_skipped = true;
    assert_ok(gec_check_full_products(*state, 8, &check, &err));
    assert_false(result.passed);
    assert_int_equal(((GecDevice *)*state)->n_slow_products, result.n_cases);
}

static GecExample *encode_sentences(const GecModel *model)
{
    GecError err;
    GecExample *examples = GEC_NEW(test_arena(), GecExample, GEC_COUNT(SENTENCES), &err);
    for (size_t i = 0; i < GEC_COUNT(SENTENCES); i++) {
        assert_ok(gec_seq2seq_encode(&model->seq2seq, SENTENCES[i], test_arena(), &examples[i], &err));
        examples[i].target = examples[i].source;
    }
    return examples;
}

// Of one encoder layer and two decoder layers, fused with a frozen BERT of one.
static void a_training_step_has_so_many_launches(void **state)
{
    GecError err;
    GecModel *model = untrained_model(*state, (Recipe){1, 320, 70});
    GecCorrectionSpec spec = {.model = model->seq2seq.transformer,
                              .bert = model->seq2seq.bert,
                              .dropouts.dropout = 0.1f,
                              .bert_dropout = 0.1f};
    GecExample *examples = encode_sentences(model);
    GecBatches batches;
    assert_ok(gec_batches_plan(examples, GEC_COUNT(SENTENCES), 4096, 0, test_arena(), &batches, &err) &&
              gec_example_set_of(examples, GEC_COUNT(SENTENCES), batches, test_arena(), &spec.train, &err));
    GecTask *task = gec_correction_task(&spec, test_arena(), &err);
    GecTrainer *trainer =
        task ? gec_trainer_new(task, (GecTrainerSettings){.beta1 = 0.9f, .beta2 = 0.9f}, &err) : NULL;
    assert_ok(trainer);
    StandIn before;
    for (int number = 1; number <= 2; number++) {
        before = stand_in;
        assert_ok(
            gec_trainer_update(trainer, (GecUpdate){.number = number, .lr = 1e-3, .n_batches = 1}, &err));
    }
    assert_int_equal(stand_in.n_launches - before.n_launches, 181);
    assert_int_equal(stand_in.n_heuristics, before.n_heuristics);
    assert_int_equal(stand_in.n_allocations, before.n_allocations);
    assert_int_equal(stand_in.n_synchronizations, before.n_synchronizations);

    bool is_finite;
    assert_ok(gec_trainer_is_finite(trainer, &is_finite, &err) && is_finite);
    assert_int_equal(stand_in.n_synchronizations, before.n_synchronizations + 1);
    gec_trainer_free(trainer);
    gec_model_free(model);
}

static bool (*predict)(GecPredictor *, const GecPrediction *, GecError *);

static bool predict_warm(GecPredictor *predictor, const GecPrediction *prediction, GecError *err)
{
    StandIn before = stand_in;
    bool ok = predict(predictor, prediction, err);
    assert_int_equal(stand_in.n_uploads - before.n_uploads, 1);
    assert_int_equal(stand_in.n_graphs_launched - before.n_graphs_launched, 1);
    assert_int_equal(stand_in.n_downloads - before.n_downloads, 1);
    assert_int_equal(stand_in.n_synchronizations - before.n_synchronizations, 1);
    assert_int_equal(stand_in.n_launches, before.n_launches);
    assert_int_equal(stand_in.n_heuristics, before.n_heuristics);
    assert_int_equal(stand_in.n_allocations, before.n_allocations);
    assert_int_equal(stand_in.n_pageable_copies, 0);
    return ok;
}

static const GecHypotheses *search(const GecModel *model, GecPredictor *predictor, int batch)
{
    GecError err;
    GecSearch settings = {{3, 3, 1, .max_length_b = 5}, &(double){0.8}, 1, .batch = batch};
    const GecHypotheses *found = gec_search(predictor, &settings, encode_sentences(model),
                                            GEC_COUNT(SENTENCES), NULL, test_arena(), &err);
    assert_ok(found);
    return found;
}

static GecPredictor *predictor_of(const GecModel *model)
{
    GecError err;
    GecPredictor *predictor = gec_predictor_new(&(const GecSeq2Seq *){&model->seq2seq}, 1, &err);
    assert_ok(predictor);
    return predictor;
}

// Sentences of different lengths share their graphs.
static void a_decoding_pass_is_one_graph_between_two_copies(void **state)
{
    GecModel *model = untrained_model(*state, (Recipe){2, 320, 70});
    GecPredictor *predictor = predictor_of(model);
    for (int round = 0; round < 3; round++)
        search(model, predictor, 1);
    predict = predictor->predict;
    predictor->predict = predict_warm;
    search(model, predictor, 1);
    assert_in_range(stand_in.n_graphs_built, 1, 8);
    gec_predictor_free(predictor);
    gec_model_free(model);
}

static bool only_issue(GecDevice *device, uint64_t key, bool (*issue)(void *, GecError *), void *context,
                       GecError *err)
{
    (void)device, (void)key;
    return issue(context, err);
}

// A replay with the arguments of another pass would show here.
static void graphs_change_no_bit(void **state)
{
    GecDevice *device = *state;
    GecModel *model = untrained_model(device, (Recipe){3, 320, 70});
    const GecHypotheses *found[2][3];
    for (int is_eager = 0; is_eager < 2; is_eager++) {
        device->optional.replay = is_eager ? only_issue : device->optional.replay;
        GecPredictor *predictor = predictor_of(model);
        for (int batch = 3; batch > 0; batch--)
            found[is_eager][batch - 1] = search(model, predictor, batch);
        gec_predictor_free(predictor);
    }
    assert_true(stand_in.n_graphs_launched > 10);
    for (int b = 0; b < 3; b++)
        for (size_t s = 0; s < GEC_COUNT(SENTENCES); s++)
            assert_memory_equal(&found[0][b][s].items->score, &found[1][b][s].items->score, sizeof(double));
    gec_model_free(model);
}

static void too_much_memory_is_refused_and_harms_nothing(void **state)
{
    GecError err;
    GecDevice *device = *state;
    assert_null(device->ops.allocate(device, device->ops.free_bytes(device) + 1));
    void *nothing = device->ops.allocate(device, 0);
    assert_non_null(nothing);
    device->ops.release(device, nothing);
    assert_ok(device->ops.wait(device, &err));
}

static void a_fault_is_kept_for_wait(void **state)
{
    GecError err;
    GecDevice *device = *state;
    GecMatrix x = gec_matrix(device->ops.allocate(device, 4), 1, 2, GEC_BF16);
    stand_in.kernels_fault = true;
    device->ops.gelu(device, &(GecGelu){x, x});
    int32_t result = 7;
    device->ops.download(device, &result, x.data, sizeof result);
    assert_int_equal(result, 0);
    device->ops.release(device, x.data);
    assert_false(device->ops.wait(device, &err));
    assert_contains(err.message, "illegal memory access");
}

static void assert_refused(StandIn card, int ops_version, int index, const char *reason)
{
    GecError err;
    stand_in = card;
    assert_null(gec_cuda_open(ops_version, index, &err));
    assert_contains(err.message, reason);
}

static void opening_says_what_is_wrong(void **state)
{
    (void)state;
    assert_refused((StandIn){0}, GEC_OPS_VERSION, 0, "no NVIDIA driver");
    assert_refused((StandIn){.driver_version = 12040}, GEC_OPS_VERSION, 0,
                   "is for CUDA 12.4, but this build needs CUDA 13");
    assert_refused((StandIn){.driver_version = 13000}, GEC_OPS_VERSION, 0, "no NVIDIA GPU is visible");
    assert_refused((StandIn){.driver_version = 13000, .n_cards = 1, .capability = 7}, GEC_OPS_VERSION, 0,
                   "(sm_70), which is too old");
    assert_refused((StandIn){.driver_version = 13000, .n_cards = 1, .capability = 9, .is_full = true},
                   GEC_OPS_VERSION, 0, "out of memory; nvidia-smi shows");
    assert_refused(good_card, GEC_OPS_VERSION, 1, "there is no cuda:1");
    assert_refused(good_card, GEC_OPS_VERSION + 1, 0, "build them together");
}

#define device_test(name) cmocka_unit_test_setup_teardown(name, open_device, close_device)

int main(void)
{
    const struct CMUnitTest tests[] = {
        device_test(every_op_agrees_with_the_reference),
        device_test(ragged_logits_keep_to_the_fast_kernels),
        device_test(products_work_without_an_algorithm),
        device_test(products_work_when_an_algorithm_is_refused),
        device_test(real_sizes_agree_and_repeat),
        device_test(uploads_outlast_the_staging_ring),
        device_test(a_warm_step_neither_allocates_nor_waits),
        device_test(full_products_are_whole_and_fast),
        device_test(a_training_step_has_so_many_launches),
        device_test(a_decoding_pass_is_one_graph_between_two_copies),
        device_test(graphs_change_no_bit),
        device_test(too_much_memory_is_refused_and_harms_nothing),
        device_test(a_fault_is_kept_for_wait),
        cmocka_unit_test(opening_says_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
