core_sources += files(
  'archive.c', 'download.c', 'folder.c', 'hdf5_blocks.c', 'hub.c', 'hub_names.c', 'hub_settings.c',
  'indexed_file.c', 'pickle.c', 'pretrained.c', 'ranges.c', 'safetensors.c', 'safetensors_writer.c',
  'store.c', 'store_index.c', 'store_writer.c', 'tensor_files.c', 'torch_file.c',
)
