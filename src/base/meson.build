core_sources += files(
  'arena.c', 'choice.c', 'cores.c', 'digest.c', 'edit_distance.c', 'error.c', 'escape.c', 'files.c',
  'installed.c', 'json.c', 'kernel_files.c', 'line_batch.c', 'lines.c', 'memory.c', 'mt19937.c', 'name.c',
  'option.c', 'parallel.c', 'progress.c', 'random.c', 'record.c', 'tally.c', 'threads.c', 'utf8.c', 'wrap.c',
)
