core_sources += files(
  'hf_tensors.c', 'pool.c', 'stored_shapes.c', 'tape.c', 'weights.c', 'weights_file.c',
)
