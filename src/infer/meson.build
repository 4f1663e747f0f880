core_sources += files(
  'align.c', 'beams.c', 'calibration.c', 'correct.c', 'draft.c', 'edits.c', 'formats.c', 'frontier.c',
  'guards.c', 'models.c', 'parts.c', 'passages.c', 'predictor.c', 'prefix_tree.c', 'proofread.c',
  'proposals.c', 'rerank.c', 'search.c', 'seats.c', 'spacing.c', 'spelling.c', 'sweep.c', 'word_states.c',
)
