core_sources += files(
  'cache.c', 'gectrain.c', 'model.c', 'queue.c',
)
