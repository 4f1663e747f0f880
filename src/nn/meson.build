core_sources += files(
  'attention.c', 'block.c', 'embedding.c', 'linear.c', 'loss.c', 'norm.c', 'packed.c',
  'relative_positions.c', 'sizes.c',
)
