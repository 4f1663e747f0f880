#include <float.h>
#include <math.h>

#include "backend/check/check.h"
#include "backend/cpu/cpu.h"
#include "backend/cpu/meter.h"
#include "backend/device.h"
#include "backend/reference/element.h"
#include "backend/reference/reference.h"
#include "infer/ensemble.h"
#include "support/support.h"

static GecDevice *open_cpu(GecCpuLevel level, int n_threads)
{
    GecError err = {0};
    GecDevice *device = gec_cpu_open(level, GEC_OWN_PRODUCTS, n_threads, &err);
    assert_ok(device);
    return device;
}

static GecMatrix random_matrix(int n_rows, int n_cols, uint64_t seed)
{
    GecError err = {0};
    float *values = GEC_NEW(test_arena(), float, (size_t)n_rows *n_cols, &err);
    assert_ok(values);
    for (int i = 0; i < n_rows * n_cols; i++)
        values[i] = gec_random_uniform(gec_random_key(seed, 0), i) - 0.5f;
    return gec_matrix(values, n_rows, n_cols, GEC_F32);
}

static void assert_same_rows(GecMatrix a, GecMatrix b)
{
    assert_memory_equal(a.data, b.data, sizeof(float) * a.n_rows * a.n_cols);
}

static void expect_pass(const GecCheckResult *result, void *context)
{
    if (!result->passed)
        fail_msg("%s, %s: %s", ((GecDevice *)context)->description, result->op_name, result->detail);
}

static void expect_identity(const GecCheckResult *result, void *context)
{
    if (result->worst_error != 0)
        fail_msg("%s, %s: off by %g", ((GecDevice *)context)->description, result->op_name,
                 result->worst_error);
}

static void every_level_matches_the_reference(void **state)
{
    (void)state;
    GecError err = {0};
    for (GecCpuLevel level = GEC_CPU_PORTABLE; level <= gec_cpu_best_level(); level++) {
        GecDevice *device = open_cpu(level, 2);
        GecCheck check = {.seed = level, .report = expect_pass, .context = device};
        assert_ok(gec_check_ops(device, &check, &err));
        check.against = device;
        assert_ok(gec_check_gradients(&check, &err));
        gec_device_close(device);
    }
}

static void the_thread_count_changes_nothing(void **state)
{
    (void)state;
    GecError err = {0};
    for (GecCpuLevel level = GEC_CPU_PORTABLE; level <= gec_cpu_best_level(); level++) {
        GecDevice *one = open_cpu(level, 1), *five = open_cpu(level, 5);
        GecCheck check = {.against = one, .report = expect_identity, .context = five};
        assert_ok(gec_check_ops(five, &check, &err));
        gec_device_close(one);
        gec_device_close(five);
    }
}

// Large enough for several blocks each way. The reference checks a sample of the rows.
static void large_products_are_right_on_any_threads(void **state)
{
    (void)state;
    enum { ROWS = 601, COLS = 715, DEPTH = 1030 };
    for (int form = 0; form < 4; form++) {
        GecMatmul op = {
            .transpose_a = form & 1, .transpose_b = form & 2, .accumulate = form == 1, .relu = form == 2};
        op.a = random_matrix(op.transpose_a ? DEPTH : ROWS, op.transpose_a ? ROWS : DEPTH, 1);
        op.b = random_matrix(op.transpose_b ? COLS : DEPTH, op.transpose_b ? DEPTH : COLS, 2);
        op.bias = op.relu ? random_matrix(1, COLS, 3) : (GecMatrix){0};
        GecMatrix expected = random_matrix(ROWS, COLS, 4);
        for (int row = 0; row < ROWS; row += 25) {
            GecMatmul sample = op;
            sample.a = (op.transpose_a ? gec_matrix_cols : gec_matrix_rows)(op.a, row, 1);
            sample.out = gec_matrix_rows(expected, row, 1);
            gec_reference_ops.matmul(NULL, &sample);
        }
        for (GecCpuLevel level = GEC_CPU_PORTABLE; level <= gec_cpu_best_level(); level++) {
            GecMatrix results[3];
            for (int i = 0; i < 3; i++) {
                GecDevice *device = open_cpu(level, 1 + i * i * 2);
                op.out = results[i] = random_matrix(ROWS, COLS, 4);
                device->ops.matmul(device, &op);
                gec_device_close(device);
                assert_same_rows(results[i], results[0]);
            }
            for (int row = 0; row < ROWS; row += 25)
                for (int col = 0; col < COLS; col++)
                    assert_near(gec_get(op.out, row, col), gec_get(expected, row, col), 1e-4);
        }
    }
}

static GecMatrix rounded_to_bf16(GecMatrix x)
{
    GecMatrix rounded = random_matrix(x.n_rows, x.n_cols, 0);
    for (int i = 0; i < x.n_rows; i++)
        for (int j = 0; j < x.n_cols; j++)
            gec_put(rounded, i, j, gec_bf16_to_float(gec_bf16_from_float(gec_get(x, i, j))));
    return rounded;
}

// Several blocks each way. bf16 is compared with f32 products of rounded operands, and int16 with exact ones.
static void check_large_narrow_products(GecProductType type, double tolerance)
{
    enum { ROWS = 2051, COLS = 523, DEPTH = 1031 };
    GecError err = {0};
    GecDevice *plain = open_cpu(gec_cpu_best_level(), 1), *one = open_cpu(gec_cpu_best_level(), 1),
              *five = open_cpu(gec_cpu_best_level(), 5);
    bool has_type =
        gec_device_use_product_type(one, type, &err) && gec_device_use_product_type(five, type, &err);
    for (int form = 0; has_type && form < 4; form++) {
        GecMatmul op = {
            .transpose_a = form & 1, .transpose_b = form & 2, .accumulate = form == 1, .relu = form == 2};
        op.a = random_matrix(op.transpose_a ? DEPTH : ROWS, op.transpose_a ? ROWS : DEPTH, 1);
        op.b = random_matrix(op.transpose_b ? COLS : DEPTH, op.transpose_b ? DEPTH : COLS, 2);
        op.bias = op.relu ? random_matrix(1, COLS, 3) : (GecMatrix){0};
        GecMatrix on_one = op.out = random_matrix(ROWS, COLS, 4);
        one->ops.matmul(one, &op);
        op.out = random_matrix(ROWS, COLS, 4);
        five->ops.matmul(five, &op);
        assert_same_rows(op.out, on_one);
        if (type == GEC_IN_BF16) {
            op.a = rounded_to_bf16(op.a);
            op.b = rounded_to_bf16(op.b);
        }
        op.out = random_matrix(ROWS, COLS, 4);
        plain->ops.matmul(plain, &op);
        for (int row = 0; row < ROWS; row++)
            for (int col = 0; col < COLS; col++)
                assert_near(gec_get(on_one, row, col), gec_get(op.out, row, col), tolerance);
    }
    gec_device_close(plain);
    gec_device_close(one);
    gec_device_close(five);
    if (!has_type)
        skip();
}

static void large_bf16_products_are_right_on_any_threads(void **state)
{
    (void)state;
    check_large_narrow_products(GEC_IN_BF16, 1e-4);
}

static void large_int16_products_are_right_on_any_threads(void **state)
{
    (void)state;
    check_large_narrow_products(GEC_IN_INT16, 5e-3);
}

// A row times itself is the largest sum that there can be. Gradients' rows differ as much in size as these.
static void int16_products_keep_each_rows_size_and_never_overflow(void **state)
{
    (void)state;
    enum { DEPTH = 1024, FLAT = 0, SPIKE, TINY, HUGE_ROW, ZERO, NOT_A_NUMBER, INFINITE, ROWS };
    if (gec_cpu_best_level() < GEC_CPU_AVX2)
        skip();
    GecError err = {0};
    GecDevice *device = open_cpu(gec_cpu_best_level(), 1);
    assert_ok(gec_device_use_product_type(device, GEC_IN_INT16, &err));
    GecMatrix rows = random_matrix(ROWS, DEPTH, 1), columns = random_matrix(DEPTH, ROWS, 1);
    for (int k = 0; k < DEPTH; k++) {
        const float values[ROWS] = {
            [FLAT] = -3,        [SPIKE] = k == 77 ? -5 : 0,        [TINY] = 1e-14f,
            [HUGE_ROW] = 1e14f, [NOT_A_NUMBER] = k == 5 ? NAN : 1, [INFINITE] = k == 5 ? INFINITY : 1};
        for (int i = 0; i < ROWS; i++) {
            gec_put(rows, i, k, values[i]);
            gec_put(columns, k, i, values[i]);
        }
    }
    GecMatrix exact = random_matrix(ROWS, ROWS, 2), out = random_matrix(ROWS, ROWS, 2);
    gec_reference_ops.matmul(NULL, &(GecMatmul){rows, columns, .out = exact});
    for (int form = 0; form < 4; form++) {
        device->ops.matmul(device,
                           &(GecMatmul){form & 1 ? columns : rows, form & 2 ? rows : columns, .out = out,
                                        .transpose_a = form & 1, .transpose_b = form & 2});
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < ROWS; j++) {
                float got = gec_get(out, i, j), wanted = gec_get(exact, i, j);
                assert_true(isfinite(wanted) ? fabsf(got - wanted) <= 1e-3f * fabsf(wanted) : !isfinite(got));
            }
    }
    gec_device_close(device);
}

static void narrow_products_are_refused_without_their_instructions(void **state)
{
    (void)state;
    GecError err = {0};
    GecDevice *device = open_cpu(GEC_CPU_PORTABLE, 1);
    assert_int_equal(device->fastest_product_type, GEC_IN_FP32);
    assert_false(gec_device_use_product_type(device, GEC_IN_BF16, &err));
    assert_contains(err.message, "needs AVX-512 BF16");
    assert_false(gec_device_use_product_type(device, GEC_IN_INT16, &err));
    assert_contains(err.message, "needs AVX2");
    gec_device_close(device);
}

static void the_meter_counts_products_until_it_is_stopped(void **state)
{
    (void)state;
    GecDevice *device = open_cpu(gec_cpu_best_level(), 1);
    GecMatmul op = {.a = random_matrix(50, 30, 1),
                    .b = random_matrix(50, 70, 2),
                    .out = random_matrix(30, 70, 3),
                    .transpose_a = true};
    GecMeter meter;
    gec_cpu_meter(device, &meter);
    device->ops.matmul(device, &op);
    gec_cpu_meter(device, NULL);
    device->ops.matmul(device, &op);
    assert_true(meter.product_flops == 2 * 50 * 30 * 70);
    assert_string_equal(meter.ops[0].name, "matmul");
    for (int i = 1; i < GEC_METERED_OPS; i++)
        assert_true(meter.ops[i].name && meter.ops[i].seconds == 0);
    gec_device_close(device);
}

static void a_row_of_a_product_ignores_the_others(void **state)
{
    (void)state;
    enum { ROWS = 400, COLS = 203, DEPTH = 777 };
    GecMatmul all = {.a = random_matrix(ROWS, DEPTH, 1),
                     .b = random_matrix(COLS, DEPTH, 2),
                     .bias = random_matrix(1, COLS, 3),
                     .out = random_matrix(ROWS, COLS, 4),
                     .transpose_b = true,
                     .relu = true};
    for (GecCpuLevel level = GEC_CPU_AVX2; level <= gec_cpu_best_level(); level++) {
        GecDevice *device = open_cpu(level, 2);
        device->ops.matmul(device, &all);
        for (int n_rows = 1; n_rows < 300; n_rows += 1 + n_rows / 16 * 20) {
            GecMatmul some = all;
            some.a = gec_matrix_rows(all.a, 7, n_rows);
            some.out = random_matrix(n_rows, COLS, 5);
            device->ops.matmul(device, &some);
            assert_same_rows(some.out, gec_matrix_rows(all.out, 7, n_rows));
        }
        gec_device_close(device);
    }
}

static void a_sentence_of_attention_ignores_the_others(void **state)
{
    (void)state;
    enum { ROWS = 200, WIDTH = 128 };
    static const GecSpan spans[] = {{0, 19}, {19, 31}, {50, 150}};
    GecAttention all = {.q = random_matrix(ROWS, WIDTH, 1),
                        .k = random_matrix(ROWS, WIDTH, 2),
                        .v = random_matrix(ROWS, WIDTH, 3),
                        .out = random_matrix(ROWS, WIDTH, 4),
                        .queries = spans,
                        .keys = spans,
                        .n_sentences = 3,
                        .n_heads = 2,
                        .max_queries = 150,
                        .max_keys = 150};
    for (GecCpuLevel level = GEC_CPU_PORTABLE; level <= gec_cpu_best_level(); level++) {
        GecDevice *device = open_cpu(level, 2);
        GecAttention one = all;
        one.queries = one.keys = &spans[1];
        one.n_sentences = 1;
        one.max_queries = one.max_keys = 31;
        one.out = random_matrix(ROWS, WIDTH, 5);
        device->ops.attention(device, &all);
        device->ops.attention(device, &one);
        assert_same_rows(gec_matrix_rows(one.out, 19, 31), gec_matrix_rows(all.out, 19, 31));
        gec_device_close(device);
    }
}

static void a_nan_reaches_the_loss_and_leaves_real_ids(void **state)
{
    (void)state;
    for (GecCpuLevel level = GEC_CPU_PORTABLE; level <= gec_cpu_best_level(); level++) {
        GecDevice *device = open_cpu(level, 1);
        GecMatrix x = random_matrix(1, 8, 1), logits = random_matrix(1, 40, 2);
        gec_put(x, 0, 3, NAN);
        device->ops.matmul(
            device,
            &(GecMatmul){
                .a = x, .b = random_matrix(40, 8, 3), .out = logits, .transpose_b = true, .relu = true});
        GecLossSums sums = {0};
        device->ops.cross_entropy(
            device, &(GecCrossEntropy){.logits = logits, .labels = (int32_t[]){2}, .sums = &sums});
        assert_true(isnan(sums.loss));
        int32_t ids[3] = {-1, -1, -1};
        float log_probs[3];
        device->ops.top_pieces(
            device,
            &(GecTopPieces){
                .logits = logits, .n_members = 1, .n_top = 3, .top_ids = ids, .top_log_probs = log_probs});
        for (int i = 0; i < 3; i++)
            assert_in_range(ids[i], 0, 39);
        gec_device_close(device);
    }
}

static void denormals_are_flushed_in_every_thread_but_only_within_ops(void **state)
{
    (void)state;
#if !defined(__x86_64__) && !defined(__aarch64__)
    skip();
#endif
    GecDevice *device = open_cpu(gec_cpu_best_level(), 4);
    GecMatrix x = random_matrix(1000, 1000, 1);
    float *values = x.data;
    for (int i = 0; i < 1000 * 1000; i++)
        values[i] = FLT_MIN; // GELU halves it
    device->ops.gelu(device, &(GecGelu){x, x});
    for (int i = 0; i < 1000 * 1000; i++)
        assert_true(values[i] == 0);
    volatile float smallest = FLT_MIN;
    assert_true(smallest / 2 > 0);
    gec_device_close(device);
}

static void check_library(const char *name, const char *description)
{
    GecError err = {0};
    GecDevice *device = gec_device_open(name, 2, &err);
    if (!device && strstr(err.message, "cannot load oneDNN")) {
        print_message("oneDNN is not installed\n");
        skip();
    }
    assert_ok(device);
    assert_contains(device->description, description);
    assert_ok(gec_check_ops(device, &(GecCheck){.seed = 7, .report = expect_pass, .context = device}, &err));
    gec_device_close(device);
}

static void openblas_matches_the_reference(void **state)
{
    (void)state;
    check_library("cpu:openblas", "OpenBLAS");
}

static void onednn_matches_the_reference(void **state)
{
    (void)state;
    check_library("cpu:onednn", "oneDNN");
}

static void int8_is_no_default_where_it_is_slower(void **state)
{
    (void)state;
    for (GecCpuLevel level = GEC_CPU_PORTABLE; level <= gec_cpu_best_level(); level++) {
        GecError err;
        GecDevice *device = open_cpu(level, 1);
        GecEnsemble models;
        const char *path = scratch_path("int8.h5");
        assert_int_equal(
            run("$GECTRAIN convert tests/seq2seq/format-1.h5 --to h5 --int8 --output %s", path).status, 0);
        assert_ok(gec_ensemble_open(&models, &(GecEnsembleSpec){&path, .n_paths = 1}, device, &err));
        const GecParam *table =
            gec_weights_first(gec_transformer_weights(models.members[0]->seq2seq.transformer));
        assert_int_equal(table->master.dtype == GEC_PREPACKED_INT8, level != GEC_CPU_PORTABLE);
        gec_ensemble_close(&models);
        gec_device_close(device);
        assert_int_equal(remove(path), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_matches_the_reference),
        cmocka_unit_test(the_thread_count_changes_nothing),
        cmocka_unit_test(large_products_are_right_on_any_threads),
        cmocka_unit_test(large_bf16_products_are_right_on_any_threads),
        cmocka_unit_test(large_int16_products_are_right_on_any_threads),
        cmocka_unit_test(int16_products_keep_each_rows_size_and_never_overflow),
        cmocka_unit_test(narrow_products_are_refused_without_their_instructions),
        cmocka_unit_test(the_meter_counts_products_until_it_is_stopped),
        cmocka_unit_test(a_row_of_a_product_ignores_the_others),
        cmocka_unit_test(a_sentence_of_attention_ignores_the_others),
        cmocka_unit_test(a_nan_reaches_the_loss_and_leaves_real_ids),
        cmocka_unit_test(denormals_are_flushed_in_every_thread_but_only_within_ops),
        cmocka_unit_test(openblas_matches_the_reference),
        cmocka_unit_test(onednn_matches_the_reference),
        cmocka_unit_test(int8_is_no_default_where_it_is_slower),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
