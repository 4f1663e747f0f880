// What a line of raw text shows of how its writer lays text out.
#pragma once

#include "text/tokens.h"

// Each is above 0 for curly, below for straight, and 0 until the writer has shown which.
typedef struct {
    int apostrophes, quotes;
} GecTypography;

// The line's own habit wins; where it shows none, that of earlier lines stands.
GecTypography gec_typography_after(GecTypography earlier, const char *line);

// Closing quotes, brackets and emoji may follow the stop.
bool gec_ends_sentence(const GecToken *tokens, size_t count);
