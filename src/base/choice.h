// Finds a word among the choices of an option.
#pragma once

// The place of `text` among choices such as "m2|errant", in any letter case; -1 if it is none of them.
int gec_choice_index(const char *choices, const char *text);
