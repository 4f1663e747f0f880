#include "backend/cpu/meter.h"

#include "backend/cpu/pool.h"
#include "base/progress.h"

#define TIME(name, ...)                                                                                      \
    GecCpu *cpu = (GecCpu *)device;                                                                          \
    double start = gec_clock_seconds();                                                                      \
    cpu->unmetered.name(device, __VA_ARGS__);                                                                \
    cpu->meter->ops[GEC_METERED_##name].seconds += gec_clock_seconds() - start

#define DEFINE_TIMED(name, Arguments, n_cases)                                                               \
    static void timed_##name(GecDevice *device, const Arguments *op)                                         \
    {                                                                                                        \
        TIME(name, op);                                                                                      \
    }
GEC_OPS(DEFINE_TIMED)

static void timed_clear(GecDevice *device, void *memory, size_t size_bytes)
{
    TIME(clear, memory, size_bytes);
}

static void counted_matmul(GecDevice *device, const GecMatmul *op)
{
    double depth = op->transpose_a ? op->a.n_rows : op->a.n_cols;
    ((GecCpu *)device)->meter->product_flops += 2 * depth * op->out.n_rows * op->out.n_cols;
    timed_matmul(device, op);
}

#define INSTALL(op_name, Arguments, n_cases)                                                                 \
    meter->ops[GEC_METERED_##op_name].name = #op_name;                                                       \
    device->ops.op_name = timed_##op_name;

void gec_cpu_meter(GecDevice *device, GecMeter *meter)
{
    GecCpu *cpu = (GecCpu *)device;
    if (cpu->meter)
        device->ops = cpu->unmetered;
    cpu->meter = meter;
    if (!meter)
        return;
    *meter = (GecMeter){0};
    cpu->unmetered = device->ops;
    GEC_OPS(INSTALL)
    INSTALL(clear, , )
    device->ops.matmul = counted_matmul;
}
