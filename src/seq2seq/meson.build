core_sources += files(
  'batch.c', 'decoder.c', 'families/bart.c', 'families/bart_files.c', 'families/bert_init.c',
  'families/family.c', 'families/marian.c', 'families/t5.c', 'seq2seq.c', 'transformer.c',
)
