// Finds the files that a config names, lists them for the results, and says how raw text in them is
// tokenised.
#pragma once

#include "pipeline/run.h"

// Where `name` is: in the working directory, in the data folder (there with ".gz" too), or among the
// installed files. If it is nowhere, the path where it should be.
const char *gec_run_locate(const GecRun *run, const char *name, GecError *err);

// Adds a listing with just these; one without a digest is of an optional file that is absent. It moves when
// the next is added.
GecCorpusListing *gec_run_list_corpus(GecRun *run, const char *path, const char *role,
                                      const GecDigest *digest, GecError *err);
bool gec_is_used_as(const GecCorpusListing *listing, const char *role);

// Raw text is tokenised as the starting model's text was, or else as data.train is so far.
bool gec_run_tokenize_rule(const GecRun *run, GecTokenizeRule *tokenize_rule, GecError *err);
// Of a model that trains on `pairs`: theirs or, where they say little, that of the model it starts from.
bool gec_run_text_style(const GecRun *run, const GecTrainingSet *pairs, GecTextStyle *style, GecError *err);
