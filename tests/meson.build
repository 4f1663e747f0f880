cmocka = dependency('cmocka', required: false, disabler: true)
test_env = {
  'GECTRAIN': gectrain.full_path(),
  'GECTRAIN_LIBRARY': libgectrain.full_path(),
  'GECTRAIN_EXAMPLE': example.full_path(),
  'HF_ENDPOINT': 'none://hub', # a test that wants a hub starts its own
}
test_needs = [gectrain, libgectrain, example]
lenient = ['werror=false']

support = declare_dependency(
  link_with: static_library(
    'support',
    'support/pretrained.c', 'support/runs.c', 'support/server.c', 'support/support.c',
    '../src/cli/doctor/model_check.c',
    dependencies: [core, cmocka],
    override_options: lenient,
    build_by_default: false,
  ),
  include_directories: '.',
  dependencies: [core, cmocka],
)

foreach name : [
  'api/test_library', 'api/test_queue', 'api/test_raw_text', 'backend/test_check', 'backend/test_cpu',
  'backend/test_device', 'base/test_arena', 'base/test_digest', 'base/test_error', 'base/test_files',
  'base/test_lines', 'base/test_memory', 'base/test_parallel', 'base/test_progress', 'base/test_random',
  'base/test_record', 'base/test_threads', 'base/test_utf8', 'bert/test_files', 'bert/test_real',
  'bert/test_tokenizer_settings', 'cli/test_args', 'cli/test_bench', 'cli/test_check', 'cli/test_combine',
  'cli/test_commands', 'cli/test_convert', 'cli/test_detect', 'cli/test_fetch', 'cli/test_noise',
  'cli/test_output', 'cli/test_saved_files', 'cli/test_score', 'cli/test_tables', 'config/test_config',
  'config/test_configs', 'data/test_batches', 'data/test_catalog', 'data/test_corpus', 'data/test_m2',
  'data/test_maskgec', 'data/test_masking', 'data/test_noise', 'data/test_training_set', 'data/test_vocab',
  'data/test_vocab_kinds', 'data/test_wordpiece', 'infer/test_calibration', 'infer/test_commands',
  'infer/test_correct', 'infer/test_decode_text', 'infer/test_predictor', 'infer/test_search',
  'infer/test_shortcut_choice', 'infer/test_spelling', 'infer/test_sweep', 'io/test_hub',
  'io/test_safetensors', 'io/test_store', 'io/test_torch_file', 'parity/test_parity',
  'pipeline/test_alternative', 'pipeline/test_corpora', 'pipeline/test_defaults', 'pipeline/test_evaluation',
  'pipeline/test_fusion', 'pipeline/test_hidden_states', 'pipeline/test_kill', 'pipeline/test_kinds',
  'pipeline/test_large_corpora', 'pipeline/test_learning', 'pipeline/test_memory', 'pipeline/test_network',
  'pipeline/test_pipeline', 'pipeline/test_pseudo', 'pipeline/test_ranks', 'pipeline/test_redo',
  'pipeline/test_resume', 'pipeline/test_rounds', 'pipeline/test_split', 'pipeline/test_stage_cache',
  'pipeline/test_validation', 'proofread/test_documents', 'proofread/test_formats',
  'proofread/test_markup_survives', 'proofread/test_spacing', 'report/test_report', 'report/test_table',
  'score/errant/test_annotator', 'score/errant/test_stem', 'score/test_official', 'score/test_resample',
  'score/test_scorer', 'seq2seq/test_pretrained', 'seq2seq/test_stored', 'seq2seq/test_t5',
  'seq2seq/test_transformer', 'serve/test_findings', 'tagger/test_tags', 'tensor/test_packing',
  'tensor/test_pool', 'text/test_chinese_words', 'text/test_protect', 'text/test_tokens',
  'train/test_buckets', 'train/test_schedule', 'train/test_trainer',
]
  test(
    name,
    executable(
      name.underscorify(), name + '.c',
      dependencies: support,
      override_options: lenient,
      build_by_default: false,
    ),
    env: test_env,
    depends: test_needs,
    workdir: meson.project_source_root(),
    timeout: 600,
  )
endforeach

if get_option('b_sanitize') == 'none' # the stand-in has sanitizers of its own
  subdir('backend/cuda')
endif
subdir('faults')
subdir('fuzz')
