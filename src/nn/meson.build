core_sources += files(
  'attention.c', 'linear.c', 'loss.c', 'norm.c', 'packed.c', 'rows.c', 'sizes.c',
)
