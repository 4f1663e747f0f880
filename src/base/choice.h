// Finds a word among the choices of an option.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The place of `text` among choices such as "m2|errant", in any letter case; -1 if it is none of them.
int gec_choice_index(const char *choices, const char *text);

// Whether such a list has these very bytes.
bool gec_is_listed(const char *list, const char *word, size_t length);
