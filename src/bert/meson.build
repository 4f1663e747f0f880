core_sources += files(
  'bert.c', 'families.c', 'files.c', 'label_memo.c', 'tensors.c', 'word_states.c',
)
