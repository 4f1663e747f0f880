cli_sources = files(
  'args.c', 'bench.c', 'convert.c', 'convert_input.c', 'correct.c', 'doctor.c', 'fetch.c', 'info.c',
  'main.c', 'options.c', 'score.c', 'score_print.c', 'score_report.c', 'sweep.c', 'train.c',
)
