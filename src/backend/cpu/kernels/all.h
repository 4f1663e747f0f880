// Fills a device's table of ops with the kernels of the instruction set that the including file chose.
#pragma once

#include "backend/cpu/kernels/adam.h"
#include "backend/cpu/kernels/attention.h"
#include "backend/cpu/kernels/logits.h"
#include "backend/cpu/kernels/matmul.h"
#include "backend/cpu/kernels/norm.h"
#include "backend/cpu/kernels/path_attention.h"
#include "backend/cpu/kernels/prepacked.h"
#include "backend/cpu/kernels/rows.h"

#define INSTALL_KERNEL(name, Arguments, n_cases) cpu->device.ops.name = name;

static void use_kernels(GecCpu *cpu)
{
    cpu->dense_products[GEC_IN_FP32] = matmul;
    cpu->products[GEC_PREPACKED_F32] = packed_matmul;
    cpu->f32_panel_rows = TILE_COLS;
    cpu->device.optional.pack_f32 = pack_f32;
    // The device's own matmul stays, since it chooses among `products`.
    GecProduct *chooser = cpu->device.ops.matmul;
    GEC_OPS(INSTALL_KERNEL)
    cpu->device.ops.matmul = chooser;
}
