# libFuzzer brings the main function, so these link only in the build that tools/fuzz sets up.
foreach name : ['m2', 'config', 'safetensors', 'torch', 'model', 'tokenisers', 'markup']
  executable(
    'fuzz-' + name, name + '.c', 'fuzz.c',
    dependencies: core,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endforeach
