# Only these modules link MPI and NCCL. They cannot call into the program, so each has the error functions.
mpi = dependency('mpi', language: 'c', include_type: 'system', required: get_option('mpi'))
if not mpi.found()
  message('Without MPI, training on several ranks is left out')
  subdir_done()
endif
rank_modules = {'mpi': [mpi, cc.find_library('m')]}

if is_variable('cuda_module')
  toolkit = fs.parent(fs.parent(nvcc.full_path()))
  cuda_headers = declare_dependency(compile_args: ['-isystem', toolkit / 'include'])
  nccl = cc.find_library('nccl', dirs: toolkit / 'lib64', required: false)
  if nccl.found() and cc.has_header('nccl.h', dependencies: cuda_headers)
    runtime = [cc.find_library('cudart_static', dirs: toolkit / 'lib64'), cc.find_library('dl'), cc.find_library('rt')]
    rank_modules += {'nccl': [nccl, cuda_headers, runtime, dependency('threads')]}
  else
    message('Without NCCL, training on several GPUs is left out')
  endif
endif

foreach name, needs : rank_modules
  module = shared_library(
    'gectrain-' + name, 'modules' / name + '.c', '../../base/error.c',
    include_directories: includes,
    dependencies: needs,
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: lib_dir,
    install_rpath: name == 'nccl' ? toolkit / 'lib64' : '',
  )
  # The program looks beside itself, and Meson puts a target only in its own folder.
  custom_target(
    input: module,
    output: name + '-linked-beside-program',
    command: ['ln', '-sfv', '@INPUT@', meson.project_build_root()],
    capture: true,
    build_by_default: true,
  )
endforeach
