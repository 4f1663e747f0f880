cli_sources = []
core_sources += files('findings.c', 'lsp/diagnostics.c', 'lsp/documents.c', 'lsp/rpc.c', 'lsp/server.c')

cli_libraries = [dependency('libmicrohttpd', version: '>=0.9.71', include_type: 'system', required: get_option('http'))]
if not cli_libraries[0].found()
  message('Without libmicrohttpd, gectrain serve is left out')
  subdir_done()
endif

page = configuration_data()
foreach kind : ['html', 'css', 'js']
  text = import('fs').read('page' / 'page.' + kind)
  foreach escape : [['\\', '\\\\'], ['"', '\\"'], ['?', '\\?'], ['\n', '\\n']]
    text = text.replace(escape[0], escape[1])
  endforeach
  page.set('GEC_PAGE_' + kind.to_upper(), '"' + text + '"')
endforeach
cli_sources += configure_file(output: 'page_files.h', configuration: page)
cli_libraries += declare_dependency(include_directories: '.', compile_args: '-DGEC_HAS_HTTP')
cli_sources += files(
  'http/access.c', 'http/annotated.c', 'http/connections.c', 'http/exchange.c', 'http/form.c', 'http/languages.c',
  'http/languagetool.c', 'http/native.c', 'http/request.c', 'http/routes.c', 'http/rules.c', 'http/server.c',
)
