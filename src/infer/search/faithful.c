#include "infer/search/faithful.h"

#include <string.h>
#include <strings.h>

static size_t count_repeated_trigrams(GecWords words)
{
    size_t count = 0;
    for (size_t i = 1; i + 2 < words.count; i++) {
        bool is_repeated = false;
        for (size_t j = 0; !is_repeated && j < i; j++)
            is_repeated = !strcmp(words.items[i], words.items[j]) &&
                          !strcmp(words.items[i + 1], words.items[j + 1]) &&
                          !strcmp(words.items[i + 2], words.items[j + 2]);
        count += is_repeated;
    }
    return count;
}

static size_t count_missing(GecWords source, GecWords hypothesis)
{
    size_t count = 0;
    for (size_t i = 0; i < source.count; i++) {
        bool is_found = false;
        for (size_t j = 0; !is_found && j < hypothesis.count; j++)
            is_found = strcasecmp(source.items[i], hypothesis.items[(i + j) % hypothesis.count]) == 0;
        count += !is_found;
    }
    return count;
}

static size_t longest_word(GecWords words)
{
    size_t longest = 0;
    for (size_t i = 0; i < words.count; i++)
        longest = GEC_MAX(longest, strlen(words.items[i]));
    return longest;
}

// The limits lie beyond nearly all that human annotators do; docs/correcting.md has the share.
bool gec_is_faithful(GecWords source, GecWords hypothesis)
{
    size_t n_source = source.count, n_lost = n_source - GEC_MIN(n_source, hypothesis.count);
    size_t n_missing = count_missing(source, hypothesis);
    bool drops = !hypothesis.count || n_lost >= 10 || (n_lost >= 3 && 5 * n_lost > 2 * n_source) ||
                 (n_missing >= 10 && 3 * n_missing > 2 * n_source);
    bool loops = hypothesis.count > 2 * n_source + 4 ||
                 longest_word(hypothesis) > 2 * longest_word(source) + 24 ||
                 (hypothesis.count >= n_source + 3 &&
                  count_repeated_trigrams(hypothesis) >= count_repeated_trigrams(source) + 3);
    return !drops && !loops;
}
