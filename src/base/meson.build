core_sources += files(
  'arena.c', 'choice.c', 'digest.c', 'error.c', 'files.c', 'json.c', 'lines.c', 'progress.c', 'random.c', 'utf8.c',
)
