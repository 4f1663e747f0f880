// Chinese is corrected by characters, but some gold counts words. This stands in for a word segmenter.
#pragma once

#include "base/arena.h"

// `corrected`, whose own spaces are ignored, cut into words as `source` is: unchanged text keeps the source's
// word boundaries, and new text gets those of ICU's dictionary. If the source has no spaces, neither has the
// result.
char *gec_segment_like(const char *source, const char *corrected, GecArena *arena, GecError *err);
