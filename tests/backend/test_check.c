#include "backend/check/check.h"
#include "backend/reference/reference.h"
#include "support/support.h"

typedef struct {
    int n_ops, n_failed;
    GecCheckResult failure;
} Tally;

static void count(const GecCheckResult *result, void *context)
{
    Tally *tally = context;
    tally->n_ops++;
    tally->n_failed += !result->passed;
    if (!result->passed)
        tally->failure = *result;
}

static Tally check_ops(GecDevice *device, const char *only)
{
    GecError err = {0};
    Tally tally = {0};
    assert_ok(gec_check_ops(device, &(GecCheck){.only = only, .report = count, .context = &tally}, &err));
    return tally;
}

static Tally check_gradients(GecDevice *device, uint64_t seed)
{
    GecError err = {0};
    Tally tally = {0};
    GecCheck check = {.seed = seed, .against = device, .report = count, .context = &tally};
    assert_ok(gec_check_gradients(&check, &err));
    return tally;
}

// The reference reads and writes either type, so it can stand in for a bf16 device.
static void a_bf16_device_passes(void **state)
{
    (void)state;
    GecDevice device = {.ops = gec_reference_ops, .compute_type = GEC_BF16};
    Tally tally = check_ops(&device, NULL);
    assert_int_equal(tally.n_ops, 18);
    // It adds up the keys' gradients in bf16, as no real device may.
    if (tally.n_failed)
        assert_string_equal(tally.failure.op_name, "attention_backward");
    assert_in_range(tally.n_failed, 0, 1);
}

static void the_reference_has_true_gradients(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        Tally tally = check_gradients(NULL, seed);
        assert_int_equal(tally.n_ops, 7);
        assert_string_equal(tally.failure.detail, "");
    }
}

static void matmul_without_relu(GecDevice *device, const GecMatmul *op)
{
    GecMatmul wrong = *op;
    wrong.relu = false;
    gec_reference_ops.matmul(device, &wrong);
}

static void gelu_that_skips_a_row(GecDevice *device, const GecGelu *op)
{
    GecMatrix x = op->x, out = op->out;
    x.n_rows -= x.n_rows == 33;
    gec_reference_ops.gelu(device, &(GecGelu){x, out});
}

static void sums_that_overrun(GecDevice *device, const GecColumnSums *op)
{
    GecMatrix x = op->x, sums = op->sums;
    gec_reference_ops.add_column_sums(device, &(GecColumnSums){x, sums});
    ((float *)sums.data)[sums.n_cols] = 0;
}

static void loss_without_smoothing(GecDevice *device, const GecCrossEntropy *op)
{
    GecCrossEntropy wrong = *op;
    wrong.smoothing = 0;
    gec_reference_ops.cross_entropy(device, &wrong);
}

static void backward_without_dropout(GecDevice *device, const GecAttentionBackward *op)
{
    GecAttentionBackward wrong = *op;
    wrong.forward.dropout.rate = 0;
    gec_reference_ops.attention_backward(device, &wrong);
}

static void broken_ops_are_caught(void **state)
{
    (void)state;
    GecDevice device = {.ops = gec_reference_ops};
    device.ops.matmul = matmul_without_relu;
    device.ops.gelu = gelu_that_skips_a_row;
    device.ops.add_column_sums = sums_that_overrun;
    device.ops.cross_entropy = loss_without_smoothing;
    for (int is_bf16 = 0; is_bf16 < 2; is_bf16++) {
        device.compute_type = is_bf16 ? GEC_BF16 : GEC_F32;
        assert_contains(check_ops(&device, "matmul").failure.detail, "out[");
        assert_int_equal(check_ops(&device, "gelu").n_failed, 1);
        assert_contains(check_ops(&device, "add_column_sums").failure.detail, "sums[33]");
        assert_int_equal(check_ops(&device, "cross_entropy").n_failed, 1);
        assert_int_equal(check_ops(&device, "embed").n_failed, 0);
    }
}

static void a_wrong_gradient_is_caught(void **state)
{
    (void)state;
    GecDevice device = {.ops = gec_reference_ops};
    device.ops.attention_backward = backward_without_dropout;
    Tally tally = check_gradients(&device, 0);
    assert_int_equal(tally.n_failed, 1);
    assert_string_equal(tally.failure.op_name, "attention_backward");
}

static void *no_memory(GecDevice *device, size_t size_bytes)
{
    (void)device, (void)size_bytes;
    return NULL;
}

static void a_full_device_is_an_error(void **state)
{
    (void)state;
    GecError err = {0};
    GecDevice device = {.ops = gec_reference_ops};
    device.ops.allocate = no_memory;
    assert_false(gec_check_ops(&device, &(GecCheck){.only = "adam", .report = count}, &err));
    assert_contains(err.message, "out of memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bf16_device_passes),      cmocka_unit_test(the_reference_has_true_gradients),
        cmocka_unit_test(broken_ops_are_caught),     cmocka_unit_test(a_wrong_gradient_is_caught),
        cmocka_unit_test(a_full_device_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
