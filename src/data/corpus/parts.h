// Cuts a corpus's file, or its two parallel files, into parts that can be parsed on their own.
#pragma once

#include "data/corpus/input.h"

typedef struct GecPartReader GecPartReader;

// A part has about `part_bytes` of the first file. The reader lasts as `arena` does.
GecPartReader *gec_part_reader_open(GecWords paths, const char *encoding, size_t part_bytes, GecArena *arena,
                                    GecError *err);

bool gec_part_reader_has_more(const GecPartReader *reader); // an empty file has one part

// Fills an input for each path. A JSON array and a file of essays are one part.
bool gec_part_reader_next(GecPartReader *reader, GecArena *arena, GecInput *inputs, GecError *err);
