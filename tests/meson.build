cmocka = dependency('cmocka', required: false, disabler: true)
support_sources = run_command('sh', '-c', 'ls support/*.c', check: true).stdout().split()
support = declare_dependency(
  link_with: static_library('support', support_sources, dependencies: [core, cmocka], build_by_default: false),
  include_directories: '.',
  dependencies: [core, cmocka],
)
test_env = {'GECTRAIN': gectrain.full_path()}

foreach path : run_command('sh', '-c', 'find . -name "test_*.c" | grep -v /cuda/ | cut -c3- | sort', check: true).stdout().split()
  name = path.split('.')[0]
  program = executable(name.underscorify(), path, dependencies: support, build_by_default: false)
  test(name, program, env: test_env, depends: gectrain, workdir: meson.project_source_root(), timeout: 600)
endforeach

if import('fs').exists('backend/cuda/meson.build')
  subdir('backend/cuda')
endif
