core_sources += files(
  'formats.c', 'line_edits.c', 'parse_line.c', 'proofread.c', 'spacing.c',
)
