#include <stdlib.h>

#include "backend/cpu/cpu.h"
#include "backend/device.h"
#include "support/support.h"

static void names_choose_devices(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"reference", "reference"}, {"cpu", "cpu x3 ("}, {"auto", "cpu x3 ("}};
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        GecError err = {0};
        GecDevice *device = gec_device_open(cases[i][0], 3, &err);
        assert_ok(device);
        assert_contains(device->description, cases[i][1]);
        assert_true(device->ops.free_bytes(device) > 0);
        for (size_t size_bytes = 0; size_bytes < 1 << 24; size_bytes = size_bytes * 1000 + 3) {
            void *memory = device->ops.allocate(device, size_bytes);
            assert_non_null(memory);
            assert_int_equal((uintptr_t)memory % 256, 0);
            device->ops.release(device, memory);
        }
        gec_device_close(device);
    }
    gec_device_close(NULL);
}

static void cuda_never_falls_back(void **state)
{
    (void)state;
    GecError err = {0};
    assert_null(gec_device_open("cuda:1", 0, &err));
    assert_contains(err.message, "device cuda:1: ");
    assert_false(err.is_usage);
}

static void bad_requests_are_refused(void **state)
{
    (void)state;
    static const char *const names[] = {"",        "gpu",   "cuda:",           "cuda:-1",
                                        "cuda:1x", "cuda0", "cuda:99999999999"};
    for (size_t i = 0; i < GEC_COUNT(names); i++) {
        GecError err = {0};
        assert_null(gec_device_open(names[i], 0, &err));
        assert_contains(err.message, "choose auto, cpu,");
        assert_true(err.is_usage);
    }
    GecError err = {0};
    assert_null(gec_device_open("cpu", 1000000, &err));
    assert_contains(err.message, "1000000 threads");
}

static void the_processor_is_described(void **state)
{
    (void)state;
    GecCpuDescription description = gec_cpu_describe();
    assert_contains(description.processor, "cores; ");
    assert_contains(description.blas, "OpenBLAS 0.");
}

int main(void)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1); // so that a machine with a GPU behaves like one without
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_choose_devices),
        cmocka_unit_test(cuda_never_falls_back),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(the_processor_is_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
