core_sources += files(
  'align.c', 'beams.c', 'correct.c', 'edits.c', 'formats.c', 'frontier.c', 'models.c', 'parts.c',
  'predictor.c', 'prefix_tree.c', 'search.c', 'sweep.c',
)
