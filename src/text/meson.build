core_sources += files(
  'chinese_words.c', 'diff.c', 'edits.c', 'english.c', 'layout.c', 'protect.c', 'sentences.c', 'style.c',
  'tokens.c',
)
