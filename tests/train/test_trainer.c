#include "support/support.h"

#include "backend/device.h"
#include "cli/doctor/model_check.h"
#include "train/tasks/correction.h"
#include "train/trainer.h"

static const GecExample EXAMPLES[] = {
    {{(int32_t[]){5, 6, 7, 2}, 4}, {(int32_t[]){5, 9, 7, 8, 2}, 5}, .bert = {0}},
    {{(int32_t[]){11, 2}, 2}, {(int32_t[]){12, 2}, 2}, .bert = {0}},
};
static const uint32_t INDICES[] = {0, 1};

static GecOps real_ops;
static int n_allocations, n_waits;

static void *counted_allocate(GecDevice *device, size_t size_bytes)
{
    n_allocations++;
    return real_ops.allocate(device, size_bytes);
}

static void counted_download(GecDevice *device, void *host, const void *memory, size_t size_bytes)
{
    n_waits++;
    real_ops.download(device, host, memory, size_bytes);
}

typedef struct {
    GecDevice *device;
    GecTransformer *model;
    GecTrainer *trainer;
} Fixture;

static Fixture open_fixture(GecBatch *batches, size_t n_batches)
{
    GecError err;
    Fixture fixture;
    assert_ok(fixture.device = gec_device_open("cpu", 1, &err));
    assert_ok(
        fixture.model = gec_transformer_new(
            fixture.device, &(GecTransformerShape){1, 1, 16, 2, 32, 16, 0, .tying = GEC_TIE_ALL}, &err));
    assert_ok(gec_transformer_initialise(fixture.model, 1, &err));
    GecCorrectionSpec spec = {.model = fixture.model};
    assert_ok(gec_example_set_of(EXAMPLES, GEC_COUNT(EXAMPLES),
                                 (GecBatches){.items = batches, .count = n_batches}, test_arena(),
                                 &spec.train, &err));
    GecTask *task = gec_correction_task(&spec, test_arena(), &err);
    assert_ok(fixture.trainer =
                  gec_trainer_new(task, (GecTrainerSettings){.beta1 = 0.9f, .beta2 = 0.98f}, &err));
    return fixture;
}

static void close_fixture(Fixture fixture)
{
    gec_trainer_free(fixture.trainer);
    gec_transformer_free(fixture.model);
    gec_device_close(fixture.device);
}

static GecTrainerMetrics update(Fixture fixture, int number, size_t n_batches)
{
    GecError err;
    GecTrainerMetrics metrics;
    assert_ok(gec_trainer_update(fixture.trainer,
                                 (GecUpdate){.number = number, .lr = 1e-2, .n_batches = n_batches}, &err));
    assert_ok(gec_trainer_metrics(fixture.trainer, &metrics, &err));
    return metrics;
}

static void test_two_batches_an_update_equal_one_of_both(void **state)
{
    (void)state;
    Fixture joined = open_fixture((GecBatch[]){{INDICES, 2}}, 1);
    Fixture apart = open_fixture((GecBatch[]){{INDICES, 1}, {INDICES + 1, 1}}, 2);
    for (int number = 1; number <= 5; number++) {
        GecTrainerMetrics one = update(joined, number, 1), two = update(apart, number, 2);
        assert_int_equal(two.n_labels, 7);
        assert_near(one.loss, two.loss, 1e-4);
        assert_near(one.gradient_norm, two.gradient_norm, 1e-3);
    }
    close_fixture(joined);
    close_fixture(apart);
}

static void test_a_warm_update_neither_allocates_nor_waits(void **state)
{
    (void)state;
    GecError err;
    Fixture fixture = open_fixture((GecBatch[]){{INDICES, 2}}, 1);
    real_ops = fixture.device->ops;
    fixture.device->ops.allocate = counted_allocate;
    fixture.device->ops.download = counted_download;
    update(fixture, 1, 1);
    assert_true(n_allocations > 0 && n_waits > 0);
    n_allocations = n_waits = 0;
    assert_ok(
        gec_trainer_update(fixture.trainer, (GecUpdate){.number = 2, .lr = 1e-2, .n_batches = 1}, &err));
    assert_int_equal(n_allocations + n_waits, 0);
    close_fixture(fixture);
}

static void *no_room(GecDevice *device, size_t size_bytes)
{
    (void)device, (void)size_bytes;
    return NULL;
}

static void test_running_out_of_memory_is_reported(void **state)
{
    (void)state;
    GecError err;
    Fixture fixture = open_fixture((GecBatch[]){{INDICES, 2}}, 1);
    fixture.device->ops.allocate = no_room;
    assert_false(gec_trainer_update(fixture.trainer, (GecUpdate){.number = 1, .n_batches = 1}, &err));
    assert_contains(err.message, "out of memory");
    close_fixture(fixture);
}

static void count_failure(const GecCheckResult *result, void *n_failed)
{
    assert_true(result->n_cases > 10);
    *(int *)n_failed += !result->passed;
}

static void forgetful_norm_backward(GecDevice *device, const GecAddNormBackward *op)
{
    GecAddNormBackward without_dropout = *op;
    without_dropout.d_branches[0].dropout.rate = 0;
    real_ops.add_norm_backward(device, &without_dropout);
}

static void test_whole_models_gradients(void **state)
{
    (void)state;
    GecError err;
    int n_failed = 0;
    GecDevice *device = gec_device_open("cpu", 1, &err);
    GecCheck check = {.seed = 5, .report = count_failure, .context = &n_failed};
    assert_ok(gec_check_models(device, &check, &err));
    assert_int_equal(n_failed, 0);

    real_ops = device->ops;
    device->ops.add_norm_backward = forgetful_norm_backward;
    assert_ok(gec_check_models(device, &check, &err));
    assert_int_equal(n_failed, 8); // every model
    gec_device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_two_batches_an_update_equal_one_of_both),
        cmocka_unit_test(test_a_warm_update_neither_allocates_nor_waits),
        cmocka_unit_test(test_running_out_of_memory_is_reported),
        cmocka_unit_test(test_whole_models_gradients),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
