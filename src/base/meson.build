core_sources += files(
  'arena.c', 'choice.c', 'digest.c', 'edit_distance.c', 'error.c', 'escape.c', 'files.c', 'installed.c',
  'json.c', 'line_batch.c', 'lines.c', 'memory.c', 'mt19937.c', 'name.c', 'option.c', 'progress.c',
  'random.c', 'record.c', 'tally.c', 'utf8.c',
)
