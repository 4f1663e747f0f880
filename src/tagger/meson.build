core_sources += files(
  'gector.c', 'labels.c', 'learn_tags.c', 'passes.c', 'speller.c', 'tagged.c', 'tagger.c', 'tags.c',
  'verb_forms.c',
)
