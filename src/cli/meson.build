cli_sources += files(
  'args.c', 'bench/bench.c', 'bench/decode.c', 'bench/workload.c', 'check/check.c', 'check/project.c',
  'check/rewrite.c', 'combine.c', 'commands.c', 'convert.c', 'convert_input.c', 'convert_output.c',
  'correct.c', 'detect.c', 'doctor/doctor.c', 'doctor/model_check.c', 'fetch.c', 'info.c', 'lsp.c', 'main.c',
  'manual.c', 'noise.c', 'options.c', 'proofreading.c', 'score.c', 'score_print.c', 'score_report.c',
  'serve.c', 'sweep.c', 'table.c', 'train.c',
)
