// What is known of a token of raw text.
#pragma once

#include <stdbool.h>

typedef struct {
    bool is_opaque;   // a neutral word, in place of code or the like
    bool is_shouted;  // in a sentence of capitals, which the model reads in lower case
    bool is_in_title; // whose words start with capitals
    bool starts_sentence;
} GecTokenTraits;
