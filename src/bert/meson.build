core_sources += files(
  'bert.c', 'families.c', 'files.c', 'tensors.c', 'word_states.c',
)
