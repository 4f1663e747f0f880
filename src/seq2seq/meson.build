core_sources += files(
  'batch.c', 'corrector.c', 'decoder.c', 'layers.c', 'transformer.c',
)
