#include "base/choice.h"

#include <string.h>
#include <strings.h>

int gec_choice_index(const char *choices, const char *text)
{
    for (int index = 0;; index++) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(text) && strncasecmp(choices, text, length) == 0)
            return index;
        if (!choices[length])
            return -1;
        choices += length + 1;
    }
}

bool gec_is_listed(const char *list, const char *word, size_t length)
{
    for (const char *end; *list; list = end + (*end != 0))
        if ((size_t)((end = strchrnul(list, '|')) - list) == length && memcmp(list, word, length) == 0)
            return true;
    return false;
}
