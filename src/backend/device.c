#include "backend/device.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backend/cpu/cpu.h"
#include "backend/reference/reference.h"
#include "base/choice.h"
#include "base/installed.h"

// The module is never unloaded: the CUDA runtime leaves threads and exit handlers behind.
static GecDevice *open_cuda(int index, GecError *err)
{
    void *module = gec_module_open("libgectrain-cuda.so", RTLD_NOW | RTLD_LOCAL);
    GecCudaOpen *open_device = module ? (GecCudaOpen *)dlsym(module, "gec_cuda_open") : NULL;
    if (open_device)
        return open_device(GEC_OPS_VERSION, index, err);
    gec_error_set(err, "cannot load the CUDA module (%s); it is built when nvcc is found", dlerror());
    return NULL;
}

// Negative unless `name` is cuda or cuda:N.
static int cuda_index(const char *name)
{
    if (strcmp(name, "cuda") == 0)
        return 0;
    if (strncmp(name, "cuda:", 5) != 0)
        return -1;
    const char *digits = name + 5;
    size_t n_digits = strspn(digits, "0123456789");
    return n_digits > 0 && n_digits <= 4 && !digits[n_digits] ? (int)strtol(digits, NULL, 10) : -1;
}

static GecDevice *open_best(int n_threads, GecError *err)
{
    GecError why_no_gpu = {0};
    // Without a driver, loading the module's cuBLAS would cost 200 MB for nothing.
    GecDevice *device = dlopen("libcuda.so.1", RTLD_LAZY) ? open_cuda(0, &why_no_gpu) : NULL;
    if (!device && (device = gec_cpu_open(gec_cpu_best_level(), GEC_OWN_PRODUCTS, n_threads, err)))
        snprintf(device->why_no_gpu, sizeof device->why_no_gpu, "%.*s", (int)sizeof device->why_no_gpu - 1,
                 why_no_gpu.message);
    return device;
}

const char *gec_device_choice(const char *name, bool needs_cpu)
{
    return needs_cpu && strcmp(name, "auto") == 0 ? "cpu" : name;
}

GecDevice *gec_device_open(const char *name, int n_threads, GecError *err)
{
    if (strcmp(name, "reference") == 0)
        return gec_reference_open(err);
    int products = gec_choice_index("cpu|cpu:openblas|cpu:onednn", name);
    if (products >= 0)
        return gec_cpu_open(gec_cpu_best_level(), products, n_threads, err);
    if (strcmp(name, "auto") == 0)
        return open_best(n_threads, err);
    int index = cuda_index(name);
    if (index < 0) {
        (void)gec_fail_usage(
            err, "unknown device '%s'; choose auto, cpu, cpu:openblas, cpu:onednn, cuda, cuda:N or reference",
            name);
        return NULL;
    }
    GecDevice *gpu = open_cuda(index, err);
    if (!gpu)
        gec_error_prefix(err, "device %s", name);
    return gpu;
}

void gec_device_close(GecDevice *device)
{
    if (device)
        device->ops.close(device);
}

const char *const gec_product_type_names[] = {"fp32", "bf16", "int16"};

bool gec_device_use_product_type(GecDevice *device, GecProductType type, GecError *err)
{
    static const char *const needs[] = {
        [GEC_IN_BF16] = "AVX-512 BF16 or a GPU", [GEC_IN_INT16] = "AVX2 and gectrain's own kernels"};
    if (device->is_gpu || type == device->product_type ||
        (device->optional.use_product_type && device->optional.use_product_type(device, type)))
        return true;
    return gec_fail(err, "%s cannot multiply in %s, which needs %s; use fp32", device->description,
                    gec_product_type_names[type], needs[type]);
}
