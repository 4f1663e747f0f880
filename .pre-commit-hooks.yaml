# For https://pre-commit.com. gectrain must be installed, and `args` names the model.
- id: gectrain
  name: gectrain check
  description: Finds errors of grammar in documents.
  entry: gectrain check
  language: system
  files: (?i)\.(md|markdown|tex|html?|eml|rst|org|txt)$
  exclude: (^|/)(CMakeLists|requirements.*|robots|LICENSE|COPYING)\.(txt|md)$
  require_serial: true
