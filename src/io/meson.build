core_sources += files(
  'archive.c', 'download.c', 'hub.c', 'ranges.c', 'safetensors.c', 'store.c', 'weights_file.c',
)
