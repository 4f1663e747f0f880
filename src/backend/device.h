// Choosing and opening a device.
#pragma once

#include "backend/ops.h"

// `name` is auto, cpu, cuda, cuda:N or reference. Only auto falls back to the CPU.
// `n_threads` 0 takes every core.
GecDevice *gec_device_open(const char *name, int n_threads, GecError *err);
void gec_device_close(GecDevice *device);
