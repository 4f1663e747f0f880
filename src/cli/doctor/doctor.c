#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/device.h"
#include "cli/commands.h"
#include "cli/doctor/model_check.h"
#include "cli/model_flags.h"

typedef struct {
    const char *device;
    int threads, seed, width;
} Options;

typedef struct {
    int n_passed, n_failed;
} Tally;

static void print_result(const GecCheckResult *result, void *context)
{
    Tally *tally = context;
    ++*(result->passed ? &tally->n_passed : &tally->n_failed);
    printf("  %-7s%-22s%4d cases, worst error %.1e%s%s\n", result->passed ? "ok" : "FAILED", result->op_name,
           result->n_cases, result->worst_error, result->passed ? "" : ": ", result->detail);
    fflush(stdout);
}

// Closes the device.
static bool check_device(GecDevice *device, bool with_models, int width, const GecCheck *check, GecError *err)
{
    if (!device)
        return false;
    printf("\n%s against the reference\n", device->description);
    bool ok = gec_check_ops(device, check, err) &&
              (!device->is_gpu || gec_check_full_products(device, width, check, err));
    if (ok && with_models) {
        printf("\n%s: whole models' gradients against finite differences\n", device->description);
        ok = gec_check_models(device, check, err);
    }
    if (device->is_gpu)
        printf("\nproducts that cuBLASLt refused, and a slow kernel took: %ld\n", device->n_slow_products);
    gec_device_close(device);
    return ok;
}

static bool run(const void *flags, GecTextList operands, GecArena *arena, GecError *err)
{
    (void)operands, (void)arena;
    const Options *options = flags;
    bool is_auto = strcmp(options->device, "auto") == 0, is_cpu = strcmp(options->device, "cpu") == 0;
    GecError no_gpu = {.message = "not asked for"};
    GecDevice *named = is_cpu ? NULL
                              : gec_device_open(is_auto ? "cuda" : options->device, options->threads,
                                                is_auto ? &no_gpu : err);
    if (!named && !is_auto && !is_cpu)
        return false;
    bool has_gpu = named && named->is_gpu;
    GecCpuDescription cpu = gec_cpu_describe();
    printf("gectrain   %s\nprocessor  %s\nBLAS       %s\n", GEC_VERSION, cpu.processor, cpu.blas);
    if (cpu.better_blas_kernels)
        printf(
            "           not its best for this processor: set OPENBLAS_CORETYPE=%s before comparing speeds\n",
            cpu.better_blas_kernels);
    printf("GPU        %s%s\nseed       %d\n",
           has_gpu ? "" : "none: ", has_gpu ? named->description : no_gpu.message, options->seed);

    Tally tally = {0};
    GecCheck check = {.seed = options->seed, .report = print_result, .context = &tally};
    bool ok = !named || check_device(named, true, options->width, &check, err);
    for (int level = gec_cpu_best_level(); ok && (is_auto || is_cpu) && level >= GEC_CPU_PORTABLE; level--)
        ok = check_device(gec_cpu_open(level, GEC_OWN_PRODUCTS, options->threads, err),
                          level == (int)gec_cpu_best_level(), options->width, &check, err);
    if (!ok)
        return false;
    printf("\nthe reference's backward ops against finite differences\n");
    if (!gec_check_gradients(&check, err))
        return false;
    printf("\n%d checks passed, %d failed\n", tally.n_passed, tally.n_failed);
    return !tally.n_failed ||
           gec_fail(err, "some results are wrong on this machine; please report the lines marked FAILED");
}

static const GecOption FLAGS[] = {
    GEC_MODEL_FLAGS(Options),
    {"--seed", offsetof(Options, seed), OPTION_INT, "1", "Of the random cases", .value = "N", .max = INT_MAX},
    {"--width", offsetof(Options, width), OPTION_INT, "1024",
     "Of the model whose products a GPU is checked on, at full size", .value = "N", .min = 8, .max = 4096},
    {0},
};

const GecCommand gec_command_doctor = {
    .name = "doctor",
    .operands = "",
    .summary = "Says what this machine has, and checks every op and gradient on it",
    .details =
        "With --device auto it checks the GPU, if there is one, and each set of CPU kernels that runs here.",
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
