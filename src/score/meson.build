core_sources += files(
  'counts.c', 'errant/align.c', 'errant/annotator.c', 'errant/classify.c', 'errant/compare.c',
  'errant/function_words.c', 'errant/lexicon.c', 'errant/merge.c', 'errant/metric.c', 'errant/stem.c',
  'errant/tagger.c', 'errant/token.c', 'errant/types.c', 'errant/word_file.c', 'evaluate.c',
  'ged/detection.c', 'ged/metric.c', 'gleu/gleu.c', 'gleu/metric.c', 'gold.c', 'judgement.c', 'm2/exact.c',
  'm2/lattice.c', 'm2/linear.c', 'm2/maxmatch.c', 'm2/metric.c', 'metric.c', 'pair_edits.c', 'resample.c',
  'scorer.c', 'sentences.c', 'testset.c', 'warnings.c',
)
