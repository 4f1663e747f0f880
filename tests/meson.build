cmocka = dependency('cmocka', required: false, disabler: true)
lenient = ['werror=false']

support = declare_dependency(
  link_with: static_library(
    'support',
    'support/runs.c', 'support/server.c', 'support/support.c',
    dependencies: [core, cmocka],
    override_options: lenient,
    build_by_default: false,
  ),
  include_directories: '.',
  dependencies: [core, cmocka],
)

foreach name : [
  'backend/test_check', 'backend/test_cpu', 'backend/test_device', 'base/test_arena', 'base/test_digest',
  'base/test_error', 'base/test_files', 'base/test_lines', 'base/test_progress', 'base/test_random',
  'base/test_utf8', 'bert/test_files', 'cli/test_args', 'cli/test_commands', 'cli/test_convert',
  'cli/test_fetch', 'cli/test_score', 'data/test_batches', 'data/test_catalog', 'data/test_corpus',
  'data/test_m2', 'data/test_masking', 'data/test_vocab', 'data/test_wordpiece', 'infer/test_commands',
  'infer/test_correct', 'infer/test_formats', 'infer/test_predictor', 'infer/test_search',
  'infer/test_sweep', 'io/test_hub', 'io/test_safetensors', 'io/test_store', 'score/errant/test_annotator',
  'score/errant/test_stem', 'score/test_official', 'score/test_resample', 'score/test_scorer',
  'seq2seq/test_stored', 'seq2seq/test_transformer', 'tensor/test_pool', 'train/test_config', 'train/test_learning',
  'train/test_pipeline', 'train/test_report', 'train/test_resume', 'train/test_schedule',
  'train/test_trainer',
]
  test(
    name,
    executable(
      name.underscorify(), name + '.c',
      dependencies: support,
      override_options: lenient,
      build_by_default: false,
    ),
    env: {'GECTRAIN': gectrain.full_path()},
    depends: gectrain,
    workdir: meson.project_source_root(),
    timeout: 600,
  )
endforeach

subdir('backend/cuda')
