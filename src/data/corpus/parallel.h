// Parallel text: a file of sources and files of corrections, paired by line or, in MultiGEC's files, by
// essay.
#pragma once

#include "data/corpus/input.h"
#include "data/corpus/references.h"

// `paths` are the sources, then each file of corrections.
bool gec_parallel_read(GecWords paths, const char *encoding, GecArena *arena, GecReferences *references,
                       GecError *err);

// Likewise of files that have been read.
bool gec_parallel_pair(GecInput *files, size_t n_files, GecArena *arena, GecReferences *references,
                       GecError *err);

bool gec_fail_for_unequal_files(const char *name, size_t n_lines, const char *other, size_t n_other_lines,
                                GecError *err);

bool gec_input_has_essay_marks(const GecInput *input); // as MultiGEC's files do

// If the input is MultiGEC's, each essay becomes one line, and `ids` gets their ids. Otherwise it gets none.
bool gec_input_join_essays(GecInput *input, GecArena *arena, GecWords *ids, GecError *err);

// Likewise, with the essays put in the order of `ids`. One that the input lacks is NULL if it `may_lack` any.
bool gec_input_pair_essays(GecInput *input, GecWords ids, bool may_lack, GecArena *arena, GecError *err);
