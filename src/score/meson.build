core_sources += files(
  'arcs.c', 'compare.c', 'counts.c', 'detection.c', 'errant/align.c', 'errant/annotator.c',
  'errant/classify.c', 'errant/function_words.c', 'errant/lexicon.c', 'errant/merge.c', 'errant/stem.c',
  'errant/tagger.c', 'errant/token.c', 'errant/types.c', 'errant/word_file.c', 'evaluate.c', 'gleu.c',
  'gold.c', 'judgement.c', 'lattice.c', 'maxmatch.c', 'resample.c', 'scorer.c', 'sentences.c', 'testset.c',
  'twister.c', 'walk.c', 'warnings.c',
)
