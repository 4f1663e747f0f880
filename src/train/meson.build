core_sources += files(
  'config/config.c', 'config/layers.c', 'config/lookup.c', 'config/options.c', 'config/value.c',
  'correction_task.c', 'log.c', 'loop.c', 'model_check.c', 'pipeline/corpora.c', 'pipeline/cost.c',
  'pipeline/ledger.c', 'pipeline/models.c', 'pipeline/pipeline.c', 'pipeline/plan.c', 'pipeline/results.c',
  'pipeline/run.c', 'pipeline/stage_scoring.c', 'pipeline/stage_train.c', 'pipeline/stage_tuning.c',
  'pipeline/stage_vocab.c', 'report/chart.c', 'report/examples.c', 'report/markup.c', 'report/plots.c',
  'report/report.c', 'report/scores.c', 'schedule.c', 'task.c', 'trainer.c', 'tuning_task.c', 'workload.c',
)
