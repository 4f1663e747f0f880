core_sources += files(
  'batches.c', 'corpus/cells.c', 'corpus/columns.c', 'corpus/corpus.c', 'corpus/essays.c', 'corpus/header.c',
  'corpus/input.c', 'corpus/json_rows.c', 'corpus/labels.c', 'corpus/m2.c', 'corpus/overlap.c',
  'corpus/pair_file.c', 'corpus/parallel.c', 'corpus/parts.c', 'corpus/references.c', 'corpus/resemblance.c',
  'corpus/table.c', 'fetch/catalog.c', 'fetch/install.c', 'noise/clean_text.c', 'noise/edit_table.c',
  'noise/inventory.c', 'noise/maskgec.c', 'noise/mlm_masking.c', 'noise/neighbours.c', 'noise/noiser.c',
  'noise/pinyin.c', 'noise/word_forms.c', 'training_set.c', 'vocab/bert_words.c', 'vocab/byte_bpe.c',
  'vocab/folder.c', 'vocab/piece_list.c', 'vocab/sentencepiece.cc', 'vocab/settings.c', 'vocab/unigram.cc',
  'vocab/unigram_folder.c', 'vocab/vocab.c', 'vocab/wordpiece.c', 'vocab/wordpiece_learn.c',
)
