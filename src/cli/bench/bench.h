// What the parts of the bench command share.
#pragma once

#include "backend/cpu/meter.h"
#include "base/json.h"
#include "cli/bench/workload.h"
#include "seq2seq/seq2seq.h"

typedef struct {
    const char *device, *lengths;
    int threads, arch, precision, vocab, max_tokens, steps, batch, sentences;
    bool fuse, int8;
} GecBenchOptions;

typedef struct {
    GecBenchOptions options;
    GecArena *arena;
    GecLengths lengths;
    GecSeq2Seq models; // with random weights
    bool is_on_cpu;
    GecMeter meter; // on a CPU, of the timed work
    double seconds; // of the timed work
} GecBench;

bool gec_bench_make_corrector(GecBench *bench, GecError *err);

// These enclose the timed work.
void gec_bench_start(GecBench *bench);
void gec_bench_stop(GecBench *bench);

// Each gives its own figures.
json_t *gec_bench_decode(GecBench *bench, GecError *err);
json_t *gec_bench_apd(GecBench *bench, GecError *err);
