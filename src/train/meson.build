core_sources += files(
  'interruption.c', 'log.c', 'loop.c', 'pseudo/added_errors.c', 'pseudo/pair_generator.c',
  'pseudo/reverse.c', 'pseudo/shuffle_buffer.c', 'pseudo/stream.c', 'ranks/buckets.c', 'ranks/ranks.c',
  'schedule.c', 'selection.c', 'task.c', 'tasks/bert_tuning.c', 'tasks/correction.c', 'tasks/example_set.c',
  'tasks/labelled_set.c', 'tasks/tagging.c', 'trainer.c',
)
