core_sources += files(
  'chinese_words.c', 'diff.c', 'edits.c', 'english.c', 'layout.c', 'letter_case.c', 'markup/email.c',
  'markup/html.c', 'markup/inline.c', 'markup/latex.c', 'markup/latex_commands.c', 'markup/lines.c',
  'markup/markdown.c', 'markup/markup.c', 'markup/plain.c', 'markup/prose.c', 'markup/tags.c', 'protect.c',
  'sentences.c', 'style.c', 'tokens.c',
)
