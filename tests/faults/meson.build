# The program again, with injector.c between it and all that can fail.
wrapped = [
  'malloc', 'calloc', 'realloc', 'strdup', 'posix_memalign', 'hcreate_r', 'open_memstream', 'fopen64', 'pthread_create',
  'gec_arena_alloc', 'gec_arena_strndup', 'gec_arena_printf', 'gec_arena_reserve', 'gec_pool_take', 'gec_clock_seconds', 'round',
  'json_loadb', 'json_load_file',
]
faulty = executable(
  'gectrain-faulty', 'injector.c', 'failures.c',
  objects: gectrain.extract_all_objects(recursive: false),
  dependencies: [core, cli_libraries],
  link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
  build_by_default: false,
)
test(
  'faults/test_faults',
  executable(
    'faults_test_faults', 'test_faults.c', 'trials.c', 'snapshot.c',
    dependencies: support,
    override_options: lenient,
    build_by_default: false,
  ),
  env: test_env + {'GECTRAIN_FAULTY': faulty.full_path()},
  depends: faulty,
  workdir: meson.project_source_root(),
  timeout: 3600,
)
