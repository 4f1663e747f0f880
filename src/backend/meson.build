core_sources += files(
  'check/attention_cases.c', 'check/check.c', 'check/full_products.c', 'check/gradients.c',
  'check/layer_cases.c', 'check/output_cases.c', 'check/product_cases.c', 'check/trial.c', 'cpu/avx2.c',
  'cpu/avx2_int16.c', 'cpu/avx512.c', 'cpu/avx512_bf16.c', 'cpu/avx512_vnni.c', 'cpu/blas.c', 'cpu/cpu.c',
  'cpu/library.c', 'cpu/meter.c', 'cpu/onednn.c', 'cpu/packed.c', 'cpu/pool.c', 'cpu/portable.c',
  'device.c', 'reference/adam.c', 'reference/attention.c', 'reference/int8.c', 'reference/layers.c',
  'reference/logits.c', 'reference/reference.c',
)
