core_sources += files(
  'config.c', 'layers.c', 'lookup.c', 'options.c', 'sections/analysis.c', 'sections/data.c',
  'sections/decode.c', 'sections/kinds.c', 'sections/model.c', 'sections/pseudo.c', 'sections/run.c',
  'sections/scoring.c', 'sections/train.c', 'sections/tuning.c',
)
