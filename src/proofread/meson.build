core_sources += files(
  'formats.c', 'line_context.c', 'proofread.c', 'proposals.c', 'spacing.c',
)
