core_sources += files(
  'pool.c', 'tape.c', 'weights.c',
)
