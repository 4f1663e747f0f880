core_sources += files(
  'batches.c', 'bert_words.c', 'catalog.c', 'corpus.c', 'install.c', 'labels.c', 'm2.c', 'masking.c',
  'vocab.cc', 'wordpiece.c', 'wordpiece_learn.c',
)
