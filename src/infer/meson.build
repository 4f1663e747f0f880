core_sources += files(
  'arithmetic.c', 'calibration.c', 'combination.c', 'correct.c', 'ensemble.c', 'export.c', 'guards.c',
  'line_edits.c', 'model.c', 'model_corrector.c', 'model_description.c', 'model_file.c', 'policy.c',
  'rewriter.c', 'search/align.c', 'search/beams.c', 'search/codec.c', 'search/decode_text.c',
  'search/draft.c', 'search/faithful.c', 'search/frontier.c', 'search/predictor.c', 'search/prefix_tree.c',
  'search/rerank.c', 'search/rewriting.c', 'search/scheduler.c', 'search/search.c', 'search/split_long.c',
  'seq2seq_corrector.c', 'shortcut_choice.c', 'spelling.c', 'sweep.c', 'tagger_corrector.c', 'voting.c',
)
