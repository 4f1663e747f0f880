// A stand-in for CUDA, with which the back end's own source runs on the host. It is not a GPU: it shows
// faults of indexing, arithmetic, barriers and library use, and nothing of speed or of the real libraries.
#pragma once

#include <stdbool.h>

// What the tests may set and read.
typedef struct {
    int driver_version, n_cards, capability; // 13000 is CUDA 13.0; 9 is sm_90
    bool has_no_algorithms;                  // cuBLASLt's heuristic finds nothing
    bool refuses_products;                   // it finds an algorithm that then is "not supported"
    bool kernels_fault;                      // as on an illegal address
    bool kernels_are_skipped;                // for a test that only counts
    bool is_full;                            // another program has all the memory
    long n_allocations, n_waits, n_heuristics, n_library_products, n_tensor_core_products;
    double ragged_flops; // in library products that miss the alignment of its fast kernels
    long n_graphs_built, n_graphs_launched;
    long n_launches; // of kernels and products, one by one
    long n_uploads, n_downloads, n_pageable_copies, n_synchronizations;
} StandIn;

extern StandIn stand_in;
