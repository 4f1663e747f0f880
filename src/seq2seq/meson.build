core_sources += files(
  'bart.c', 'batch.c', 'bert_init.c', 'corrector.c', 'decoder.c', 'description.c', 'export.c', 'layers.c',
  'policy.c', 'pretrained.c', 'transformer.c',
)
