// HTML's tags and entities, which also turn up in Markdown and in plain text.
#pragma once

#include <gumbo.h>

#include "base/arena.h"

typedef enum {
    GEC_TAG_BLOCK, // parts passages
    GEC_TAG_HEADING,
    GEC_TAG_ITEM,
    GEC_TAG_BREAK,
    GEC_TAG_PHRASE,     // the sentence runs through it
    GEC_TAG_WORD,       // with its content, it stands for a word of the sentence
    GEC_TAG_ASIDE,      // with its content, it is no part of the sentence
    GEC_TAG_CODE_BLOCK, // has no prose
} GecTagRole;

GecTagRole gec_tag_role(GumboTag tag);
bool gec_tag_is_void(GumboTag tag); // it has no end tag

typedef struct {
    const char *end; // NULL if there is no tag
    GumboTag name;
    bool is_end_tag, closes_itself;
    size_t n_attributes;
} GecWrittenTag;

// The tag at `start`, a '<'. Quotes may hide a '>'. Outside quotes, another '<' means that this is no tag.
GecWrittenTag gec_read_tag(const char *start, const char *limit);

// Just past the end tag of an element that cannot nest; or NULL.
const char *gec_find_end_tag(GumboTag name, const char *start, const char *limit);

// Everything comes from `arena`.
const GumboOutput *gec_html_parse(const char *text, size_t length, GecArena *arena, GecError *err);

size_t gec_entity_length(const char *start, const char *limit); // at a '&'; 0 if there is none

typedef struct {
    char text[12]; // empty for a name that HTML lacks
} GecEntityText;

bool gec_entity_decode(const char *start, size_t length, GecEntityText *decoded, GecError *err);
