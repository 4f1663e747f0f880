core_sources += files(
  'chart.c', 'comparison.c', 'examples.c', 'grid.c', 'markup.c', 'noise.c', 'plots.c', 'published.c',
  'report.c', 'result_fields.c', 'results.c', 'scored_sets.c', 'scores.c', 'states_plot.c', 'systems.c',
  'tables.c', 'tensorboard.c',
)
