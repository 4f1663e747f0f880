# The tests compile these sources for the host too, with or without nvcc.
cuda_sources = files(
  'adam.cu', 'attention.cu', 'device.cu', 'elementwise.cu', 'graphs.cu', 'logits.cu', 'matmul.cu',
  'norm.cu', 'path_attention.cu', 'row_sums.cu',
)
# The module cannot call into the program, so it has its own copy of the error functions.
cuda_base_sources = files('../../base/error.c')
cuda_exports = files('exports.map')
cuda_exports_flag = '--version-script=' + meson.current_source_dir() / 'exports.map'

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
is_recent = nvcc.found() and run_command(nvcc, '--help', check: true).stdout().contains('c++20')
if not get_option('cuda').require(is_recent, error_message: 'nvcc must be 12.0 or newer').allowed()
  message('Without nvcc 12.0 or newer, the CUDA back end is left out')
  subdir_done()
endif

# Meson's own CUDA support misses edits to headers, and its debug builds ruin kernels' speed.
fs = import('fs')
nvcc_flags = [
  '-O2', '-I' + meson.project_source_root() / 'src', '-Xcompiler=-fPIC,-Wall,-Wextra',
  '-gencode=arch=compute_80,code=sm_80', '-gencode=arch=compute_90,code=[sm_90,compute_90]',
]
kernel_flags = ['-std=c++20', '-lineinfo', '-Xptxas=--warn-on-spills,--warn-on-local-memory-usage']
if get_option('werror')
  nvcc_flags += ['-Werror=all-warnings', '-Xcompiler=-Werror']
endif

cuda_objects = []
foreach source : cuda_sources + cuda_base_sources
  cuda_objects += custom_target(
    input: source,
    output: '@BASENAME@.o',
    depfile: '@BASENAME@.d',
    command: [
      nvcc, nvcc_flags, fs.name(source).endswith('.cu') ? kernel_flags : [],
      '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
    ],
  )
endforeach

# The CUDA runtime is linked in, and leaves exit handlers behind: hence nodelete.
cuda_module = custom_target(
  input: cuda_objects,
  output: 'libgectrain-cuda.so',
  depend_files: cuda_exports,
  command: [
    nvcc, nvcc_flags, '-shared', '@INPUT@', '-o', '@OUTPUT@', '-lcublasLt', '-Xlinker=' + cuda_exports_flag,
    '-Xlinker=-z,defs,-z,nodelete,-rpath,' + fs.parent(fs.parent(nvcc.full_path())) / 'lib64',
  ],
  install: true,
  install_dir: lib_dir,
)

# The program looks beside itself, and Meson puts a target only in its own folder.
custom_target(
  input: cuda_module,
  output: 'linked-beside-program',
  command: ['ln', '-sfv', '@INPUT@', meson.project_build_root()],
  capture: true,
  build_by_default: true,
)
