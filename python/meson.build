# The wheel holds the program, the library and their files, laid out as under a prefix.
python = import('python').find_installation()
python.install_sources(
  'gectrain/__init__.py', 'gectrain/__main__.py', 'gectrain/_commands.py', 'gectrain/_corrector.py',
  'gectrain/_installed.py', 'gectrain/_library.py', 'gectrain/_results.py', 'gectrain/py.typed',
  subdir: 'gectrain',
  pure: false,
)
package = python.get_install_dir(pure: false) / 'gectrain'
