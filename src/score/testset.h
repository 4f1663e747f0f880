// A test set in any of its forms, read into what a metric needs.
#pragma once

#include "data/corpus/references.h"
#include "score/errant/annotator.h"
#include "score/metric.h"
#include "score/sentences.h"
#include "score/warnings.h"

enum { GEC_LANGUAGE_FROM_SCRIPT = -1 };

// English if the words are, and otherwise neutral; or characters, for Chinese that is cut so or may be.
GecLanguage gec_language_of_text(const GecM2 *gold, bool may_cut_characters);

typedef struct {
    const GecMetric *metric;
    int language; // a GecLanguage, or GEC_LANGUAGE_FROM_SCRIPT
    // One M2 file, table of corrections or file of labels; or, with a source, parallel text, or none
    // for GLEU.
    GecWords gold_paths;
    const char *source_path;
    const char *encoding;                 // as gec_line_reader_open_as takes it
    const char *columns;                  // of a table, as --columns takes them; or NULL
    const GecTokenizeRule *tokenize_rule; // for raw text; NULL takes it as it stands
} GecTestSetSpec;

typedef struct {
    const GecMetric *metric;
    GecLanguage language;
    const char *encoding; // of its files, and of those scored against it
    GecM2 gold;           // for GLEU, the sources alone
    bool is_extracted;    // the gold edits are ours, found from corrected text
    bool is_table;
    bool was_tokenized; // on reading
    GecLines source;    // of parallel text
    GecLines *references;
    size_t n_references;
} GecTestSet;

bool gec_test_set_read(const GecTestSetSpec *spec, GecWarnings *warnings, GecArena *arena, GecTestSet *set,
                       GecError *err);
