// Choosing and opening a device.
#pragma once

#include "backend/ops.h"

// `name` is auto, cpu, cpu:openblas, cpu:onednn, cuda, cuda:N or reference. Only auto falls back to the CPU.
// `n_threads` 0 takes every core.
GecDevice *gec_device_open(const char *name, int n_threads, GecError *err);
void gec_device_close(GecDevice *device);

// The name to open in place of `name`: only a CPU runs int8 or fp32, so auto must not take a GPU for those.
const char *gec_device_choice(const char *name, bool needs_cpu);

extern const char *const gec_product_type_names[GEC_N_PRODUCT_TYPES];

// For training. Fails if the device lacks that type. A GPU has no choice, and stays in bf16.
bool gec_device_use_product_type(GecDevice *device, GecProductType type, GecError *err);
