core_sources += files(
  'alternative.c', 'cost.c', 'folder.c', 'forecast.c', 'gold_files.c', 'inputs/bert_origin.c',
  'inputs/clean_text.c', 'inputs/combined.c', 'inputs/corpora.c', 'inputs/dev_set.c', 'inputs/eval_sets.c',
  'inputs/files.c', 'inputs/held_out.c', 'inputs/model_init.c', 'inputs/overlap.c', 'inputs/sections.c',
  'members.c', 'pipeline.c', 'plan.c', 'rank_sync.c', 'replacement.c', 'results.c', 'run.c', 'runner.c',
  'stage.c', 'stage_cache.c', 'stage_settings.c', 'stage_state.c', 'stage_table.c',
  'stages/analysis/analysis.c', 'stages/analysis/pca.c', 'stages/analysis/word_uses.c',
  'stages/bert_tuning.c', 'stages/calibration.c', 'stages/combine.c', 'stages/common/decoding.c',
  'stages/common/error_counts.c', 'stages/common/scoring.c', 'stages/common/starting_model.c',
  'stages/common/trained_model.c', 'stages/common/training.c', 'stages/common/validation.c',
  'stages/distill.c', 'stages/ensemble.c', 'stages/eval.c', 'stages/pseudo.c', 'stages/shortcuts.c',
  'stages/sweep.c', 'stages/tags.c', 'stages/train.c', 'stages/vocab.c', 'watch.c',
)
