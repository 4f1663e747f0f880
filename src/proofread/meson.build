core_sources += files(
  'capitals.c', 'conventions.c', 'document.c', 'formats.c', 'language.c', 'line_edits.c', 'line_results.c',
  'markup_check.c', 'messages.c', 'parse_line.c', 'proofread.c', 'source_edits.c', 'spacing.c',
)
