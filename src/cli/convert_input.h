// What `convert` reads. Every format becomes M2 blocks: text gives each reference one edit that rewrites the
// whole sentence, and labels give each wrong word an UNK edit. Sentences without any correction are left out.
#pragma once

#include "data/corpus/input.h"
#include "data/corpus/m2.h"

typedef struct {
    GecWords paths;   // several are parallel text
    GecFormat format; // if unknown, it is told from the content, and set
    const char *encoding, *columns;
    bool tokenizes; // plain text
    bool keeps_raw; // essays give their paragraphs as typed
} GecConvertInput;

bool gec_convert_read(GecConvertInput *input, GecArena *arena, GecM2 *corpus, GecError *err);
