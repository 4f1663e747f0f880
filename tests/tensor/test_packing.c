#include <math.h>
#include <sys/stat.h>

#include "backend/cpu/cpu.h"
#include "backend/device.h"
#include "nn/linear.h"
#include "support/support.h"
#include "tensor/weights_file.h"

enum { N_IN = 515, N_OUT = 331, N_ROWS = 300, COUNT = N_IN * N_OUT };

static const GecStoreFormat FORMAT = {"model", 1};

typedef struct {
    GecDevice *device;
    GecWeights *weights;
    GecLinear linear;
} Layer;

static float *floats(size_t count)
{
    GecError err = {0};
    float *values = GEC_NEW(test_arena(), float, count, &err);
    assert_ok(values);
    return values;
}

static Layer new_layer(GecDevice *device, int seed)
{
    GecError err = {0};
    assert_non_null(device);
    Layer layer = {.device = device, .weights = gec_weights_new(device, &err)};
    assert_ok(layer.weights);
    layer.linear = gec_linear_declare(layer.weights, gec_name("layer"), N_IN, N_OUT, 0.05f);
    assert_ok(gec_weights_allocate(layer.weights, &err));
    layer.linear.bias->init = layer.linear.weight->init;
    assert_ok(gec_weights_randomise(layer.weights, layer.linear.weight, seed, &err));
    return layer;
}

static Layer cpu_layer(GecCpuLevel level, int n_threads, int seed)
{
    GecError err = {0};
    return new_layer(gec_cpu_open(level, GEC_OWN_PRODUCTS, n_threads, &err), seed);
}

static void free_layer(Layer layer)
{
    gec_weights_free(layer.weights);
    gec_device_close(layer.device);
}

static void pack(Layer layer, bool as_int8)
{
    GecError err = {0};
    assert_ok(gec_weights_pack(layer.weights, as_int8, &err));
}

// Rows from `first` on of one fixed input, in which a channel stands out as in pretrained models.
static float *apply(Layer layer, int first, int n_rows)
{
    float *x = floats((size_t)n_rows * N_IN), *y = floats((size_t)n_rows * N_OUT);
    for (int i = 0; i < n_rows * N_IN; i++)
        x[i] = (gec_random_uniform(7, first * N_IN + i) - 0.5f) * (i % N_IN == 3 ? 20.0f : 1);
    layer.device->ops.matmul(layer.device, &(GecMatmul){.a = gec_matrix(x, n_rows, N_IN, GEC_F32),
                                                        .b = layer.linear.weight->value,
                                                        .transpose_b = true,
                                                        .bias = layer.linear.bias->value,
                                                        .out = gec_matrix(y, n_rows, N_OUT, GEC_F32)});
    return y;
}

static void assert_gives(Layer layer, const float *expected)
{
    assert_memory_equal(apply(layer, 0, N_ROWS), expected, sizeof(float) * N_ROWS * N_OUT);
}

static void assert_rows_stand_alone(Layer layer, const float *expected)
{
    assert_gives(layer, expected);
    for (int n_rows = 1; n_rows < 15; n_rows++)
        assert_memory_equal(apply(layer, 7, n_rows), expected + 7 * N_OUT, sizeof(float) * n_rows * N_OUT);
}

static float *read_matrix(Layer layer)
{
    float *values = floats(COUNT);
    gec_param_read(layer.device, layer.linear.weight, values);
    return values;
}

static double save(Layer layer, const char *path)
{
    GecError err = {0};
    GecStoreWriter *writer = gec_store_create(path, FORMAT, &err);
    assert_ok(writer && gec_store_finish(writer, gec_weights_put(writer, layer.weights, &err), &err));
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return (double)status.st_size;
}

static bool load(Layer layer, const char *path, GecError *err)
{
    GecStore *store = gec_store_open(path, FORMAT, err);
    bool ok = store && gec_weights_get(store, layer.weights, NULL, false, err);
    gec_store_close(store);
    return ok;
}

static void packing_as_f32_changes_no_bit(void **state)
{
    (void)state;
    for (GecCpuLevel level = GEC_CPU_AVX2; level <= gec_cpu_best_level(); level++) {
        Layer layer = cpu_layer(level, 3, 1);
        const float *expected = apply(layer, 0, N_ROWS), *values = read_matrix(layer);
        pack(layer, false);
        assert_int_equal(layer.linear.weight->value.dtype, GEC_PREPACKED_F32);
        assert_rows_stand_alone(layer, expected);
        assert_memory_equal(read_matrix(layer), values, sizeof(float) * COUNT);
        free_layer(layer);
    }
}

static void int8_is_close_and_the_same_for_any_kernels_threads_and_batch(void **state)
{
    (void)state;
    Layer first = cpu_layer(gec_cpu_best_level(), 1, 1);
    const float *exact = apply(first, 0, N_ROWS);
    pack(first, false);
    pack(first, true);
    const float *expected = apply(first, 0, N_ROWS);
    for (int i = 0; i < N_ROWS * N_OUT; i++)
        assert_near(expected[i], exact[i], 0.08);
    for (GecCpuLevel level = GEC_CPU_PORTABLE; level <= gec_cpu_best_level(); level++) {
        Layer layer = cpu_layer(level, 3, 1);
        pack(layer, true);
        assert_rows_stand_alone(layer, expected);
        free_layer(layer);
    }
    free_layer(first);
}

static void packed_weights_can_be_overwritten(void **state)
{
    (void)state;
    GecError err = {0};
    for (int as_int8 = 0; as_int8 < 2; as_int8++) {
        Layer before = cpu_layer(gec_cpu_best_level(), 1, 1), after = cpu_layer(gec_cpu_best_level(), 1, 2);
        pack(before, as_int8);
        pack(after, as_int8);
        assert_ok(gec_weights_randomise(after.weights, after.linear.weight, 1, &err));
        assert_gives(after, apply(before, 0, N_ROWS));
        free_layer(before);
        free_layer(after);
    }
}

static void stored_int8_is_small_and_loads_as_it_was(void **state)
{
    (void)state;
    GecError err = {0};
    const char *plain_path = scratch_path("plain.h5"), *int8_path = scratch_path("int8.h5");
    Layer original = cpu_layer(gec_cpu_best_level(), 1, 1), loaded = cpu_layer(GEC_CPU_PORTABLE, 1, 2);
    const float *values = read_matrix(original);
    double plain_bytes = save(original, plain_path);
    pack(original, true);
    assert_true(save(original, int8_path) < 0.28 * plain_bytes);
    assert_ok(load(loaded, int8_path, &err));
    pack(loaded, false);
    assert_gives(loaded, apply(original, 0, N_ROWS));

    assert_ok(load(loaded, plain_path, &err));
    assert_memory_equal(read_matrix(loaded), values, sizeof(float) * COUNT);
    free_layer(original);
    free_layer(loaded);
}

static void stored_int8_becomes_f32_for_training_and_on_other_devices(void **state)
{
    (void)state;
    GecError err = {0};
    const char *path = scratch_path("widened.h5");
    Layer layer = cpu_layer(gec_cpu_best_level(), 1, 1),
          other = new_layer(gec_device_open("reference", 1, &err), 2);
    pack(layer, true);
    save(layer, path);
    const float *rounded = read_matrix(layer);
    assert_ok(load(other, path, &err));
    assert_memory_equal(other.linear.weight->master.data, rounded, sizeof(float) * COUNT);
    assert_false(gec_weights_pack(other.weights, true, &err));
    assert_contains(err.message, "cannot run int8");

    GecTrainable trainable;
    assert_ok(gec_weights_train_from(layer.weights, layer.linear.weight, &trainable, &err));
    assert_ok(load(layer, path, &err));
    assert_memory_equal(trainable.weights, rounded, sizeof(float) * COUNT);
    assert_ptr_equal(trainable.weights + layer.linear.bias->offset, layer.linear.bias->master.data);
    assert_false(gec_weights_pack(layer.weights, false, &err));
    free_layer(layer);
    free_layer(other);
}

static void int8_of_the_wrong_size_or_range_is_refused(void **state)
{
    (void)state;
    GecError err = {0};
    const char *path = scratch_path("bad.h5");
    for (int is_short = 0; is_short < 2; is_short++) {
        int8_t *values = (int8_t *)floats(COUNT);
        values[9] = is_short ? 0 : INT8_MIN;
        GecStoreWriter *writer = gec_store_create(path, FORMAT, &err);
        assert_ok(writer &&
                  gec_store_put_matrix(writer, "scales/layer.weight", floats(N_OUT), N_OUT, 1, &err) &&
                  gec_store_put_bytes(writer, "weights/layer.weight", values, COUNT - is_short, &err) &&
                  gec_store_publish(writer, &err));
        Layer layer = cpu_layer(gec_cpu_best_level(), 1, 1);
        assert_false(load(layer, path, &err));
        assert_contains(err.message, "layer.weight is not 331 rows of 515 numbers");
        free_layer(layer);
    }
}

static double error_beside(const float *values, const float *expected, size_t count)
{
    double error = 0;
    for (size_t i = 0; i < count; i++)
        error += fabsf(values[i] - expected[i]);
    return error / (double)count;
}

// Unrotated, the large weight would set a step of 0.1, and round all the others to 0.
static void one_large_weight_leaves_the_others_some_bits(void **state)
{
    (void)state;
    Layer layer = cpu_layer(gec_cpu_best_level(), 1, 1);
    float *weights = read_matrix(layer);
    weights[5] = 12.7f;
    gec_param_write_rows(layer.device, layer.linear.weight, 0, 1, weights);
    pack(layer, true);
    assert_true(error_beside(read_matrix(layer), weights, N_IN) <
                0.5 * error_beside(floats(N_IN), weights + 6, N_IN - 6));
    free_layer(layer);
}

static void int8_of_format_2_stays_unrotated(void **state)
{
    (void)state;
    GecError err = {0};
    const char *path = scratch_path("unrotated.h5");
    int8_t *values = (int8_t *)floats(COUNT);
    float *scales = floats(N_OUT), *weights = floats(COUNT);
    for (int i = 0; i < COUNT; i++) {
        values[i] = (int8_t)(i * 7 % 255 - 127);
        scales[i / N_IN] = 0x1p-10f;
        weights[i] = 0x1p-10f * (float)values[i];
    }
    GecStoreWriter *writer = gec_store_create(path, FORMAT, &err);
    assert_ok(writer && gec_store_put_matrix(writer, "scales/layer.weight", scales, N_OUT, 1, &err) &&
              gec_store_put_bytes(writer, "weights/layer.weight", values, COUNT, &err) &&
              gec_store_put_matrix(writer, "weights/layer.bias", floats(N_OUT), 1, N_OUT, &err) &&
              gec_store_publish(writer, &err));
    for (int n_saves = 0; n_saves < 2; n_saves++) {
        Layer layer = cpu_layer(gec_cpu_best_level(), 1, 1);
        assert_ok(load(layer, path, &err));
        assert_memory_equal(read_matrix(layer), weights, sizeof(float) * COUNT);
        save(layer, path);
        const float *rounded = apply(layer, 0, 1);
        assert_ok(gec_weights_unpack(layer.weights, &err));
        assert_true(error_beside(rounded, apply(layer, 0, 1), N_OUT) < 0.03);
        free_layer(layer);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packing_as_f32_changes_no_bit),
        cmocka_unit_test(int8_is_close_and_the_same_for_any_kernels_threads_and_batch),
        cmocka_unit_test(packed_weights_can_be_overwritten),
        cmocka_unit_test(stored_int8_is_small_and_loads_as_it_was),
        cmocka_unit_test(stored_int8_becomes_f32_for_training_and_on_other_devices),
        cmocka_unit_test(int8_of_the_wrong_size_or_range_is_refused),
        cmocka_unit_test(one_large_weight_leaves_the_others_some_bits),
        cmocka_unit_test(int8_of_format_2_stays_unrotated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
