project(
  'gectrain', 'c', 'cpp',
  version: '0.4.0',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'optimization=2', 'debug=true'],
)

add_project_arguments('-D_GNU_SOURCE', '-DGEC_VERSION="@0@"'.format(meson.project_version()), language: ['c', 'cpp'])
# Scorers must round as the official ones do; kernels ask for fused multiply-adds by name.
add_project_arguments('-ffp-contract=off', '-fno-math-errno', '-fopenmp-simd', language: 'c')

cc = meson.get_compiler('c')
libraries = [
  cc.find_library('m'),
  cc.find_library('sentencepiece'),
  cc.find_library('sentencepiece_train'),
  cc.find_library('dl'),
  cc.find_library('deflate'), # its CRC is many times as fast as zlib's
  dependency('iconv'),
  dependency('threads'),
]
libraries += dependency('hdf5-serial', 'hdf5', version: '>=1.10.7', include_type: 'system') # the first is Debian's name
foreach name : ['openblas', 'zlib', 'jansson', 'libcurl', 'libarchive', 'libcrypto', 'icu-uc', 'icu-i18n', 'md4c', 'gumbo']
  libraries += dependency(name, include_type: 'system')
endforeach

includes = include_directories('src', 'include')
core_sources = []
# A folder uses only those before it.
foreach folder : [
  'base', 'text', 'io', 'data', 'score', 'backend', 'tensor', 'nn', 'bert', 'seq2seq', 'tagger', 'infer',
  'proofread', 'train', 'config', 'report', 'pipeline', 'api', 'serve', 'cli',
]
  subdir('src' / folder)
endforeach

core_library = static_library('gec', core_sources, include_directories: includes, dependencies: libraries)
core = declare_dependency(link_with: core_library, include_directories: includes, dependencies: libraries)

is_wheel = get_option('wheel')
bin_dir = get_option('bindir')
lib_dir = get_option('libdir')
share = 'share' # where the program looks
if is_wheel
  subdir('python')
  bin_dir = package / 'bin'
  lib_dir = bin_dir
  share = package / 'share'
endif

# Each finds the CUDA module, once installed, through its run path.
gectrain = executable(
  'gectrain', cli_sources,
  dependencies: [core, cli_libraries],
  install: true,
  install_dir: bin_dir,
  install_rpath: is_wheel ? '$ORIGIN' : '$ORIGIN/..' / lib_dir,
)
exports = 'src/api/exports.map'
libgectrain = shared_library(
  'gectrain', 'src/api/gectrain.c',
  dependencies: core,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / exports,
  link_depends: exports,
  kwargs: is_wheel ? {} : {'version': meson.project_version()}, # a wheel cannot hold links
  install: true,
  install_dir: lib_dir,
  install_rpath: '$ORIGIN',
)
install_subdir('configs', install_dir: share / 'gectrain')
install_subdir('sample', install_dir: share / 'gectrain')
subdir('src/backend/cuda')
subdir('src/train/ranks')
if is_wheel
  subdir_done()
endif

install_headers('include/gectrain.h')
import('pkgconfig').generate(
  name: 'gectrain',
  description: 'Grammatical error correction',
  libraries: ['-L${libdir}', '-lgectrain'],
)
example = executable('example-correct', 'examples/correct.c', include_directories: 'include', link_with: libgectrain)
executable('probe', 'tools/compare/probe.c', dependencies: core, build_by_default: false)

install_subdir('docs', install_dir: share / 'doc/gectrain')
install_subdir('examples', install_dir: share / 'doc/gectrain')
install_data('README.md', 'CHANGELOG.md', 'LICENSE', 'CITATION.cff', install_dir: share / 'doc/gectrain')
custom_target(
  output: 'gectrain.1',
  command: [gectrain, 'manual'],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)
custom_target(
  output: 'gectrain.bash',
  command: [gectrain, 'manual', '--format', 'bash'],
  capture: true,
  install: true,
  install_dir: share / 'bash-completion/completions',
)

subdir('tests')
