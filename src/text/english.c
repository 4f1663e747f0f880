#include "text/english.h"

#include <string.h>

#include "base/arena.h"
#include "base/choice.h"
#include "text/characters.h"

// COMMON_WORDS are about a quarter of English text, learners' too; other languages share only a few of them.
enum { MIN_WORDS_TO_TELL = 100, MIN_COMMON_PERCENT = 8, LAST_LATIN = 0x36F };
#define COMMON_WORDS "the|and|of|to|is|are|that|this|it|you|he|she|they|with|for|have|has|not|be|my|there"

bool gec_is_abbreviation(const char *word)
{
    size_t length = strlen(word);
    if (length < 2 || word[length - 1] != '.')
        return false;
    return (length == 2 && *word >= 'a' && *word <= 'z') ||
           gec_is_listed(
               "Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Gen|Gov|Rep|Rev|Sen|Messrs|Co|co|Corp|Inc|Ltd|Bros|Ph.D|a.m|p.m|"
               "e.g|E.g|i.e|I.e|vs|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Sept|Oct|Nov|Dec",
               word, length - 1);
}

bool gec_is_cut_abbreviation(const char *word)
{
    return gec_choice_index(
               "etc|ect|al|approx|ca|cf|eg|ie|esp|incl|excl|viz|resp|ibid|ed|eds|fig|figs|eq|ch|sec|"
               "vol|pp|no|nos|min|max|hr|hrs|ft|lb|lbs|oz|dept|govt|ave|rd|tel|mr|mrs|ms|dr|prof|st|"
               "sr|capt|lt|sgt|col",
               word) >= 0;
}

bool gec_may_be_abbreviation(const char *word)
{
    size_t length = strspn(word, "bcdfghjklmnpqrstvwxz");
    return (length > 1 && length < 5 && !word[length]) ||
           (gec_is_cut_abbreviation(word) && strcasecmp(word, "no") != 0) ||
           gec_choice_index(
               "avg|misc|temp|est|abbr|appt|apt|assn|assoc|admin|ext|intl|natl|orig|para|prev|ref|refs|req|"
               "univ|yr|yrs|mo|mos|mins|secs|gal|cu|qty|amt|acct|adj|adv|alt|env|eqn|eqs|esq|sect|vols",
               word) >= 0;
}

bool gec_is_clitic(const char *word)
{
    return gec_choice_index("n't|'s|'m|'re|'ve|'ll|'d", word) >= 0;
}

// The corpora leave "haven't" and "hasn't" whole.
#define NEGATED "ca|could|do|does|did|had|may|might|must|need|ought|sha|should|wo|would|ai|are|is|was|were"
#define ASKING "who|what|when|where|why|how|there|that"

static const struct {
    const char *endings, *hosts;
} CONTRACTIONS[] = {
    {"n't|nt", NEGATED},
    {"'m|m", "i"},
    {"'ll|'d", "i|you|he|she|it|we|they|" ASKING},
    {"'re|'ve", "i|you|we|they|could|might|must|should|would|" ASKING},
    {"ll|d|re|ve", "you|they"},
    {"ve|d", "i"},
    {"s", "he|she|" ASKING},
    {"not", "can"},
    {"na", "gon"},
    {"ta", "got"},
};

size_t gec_contraction_cut(const char *word)
{
    size_t length = strlen(word), n_digits = strspn(word, "0123456789.,");
    if (n_digits)
        return gec_is_listed(
                   "am|pm|a.m.|p.m.|km|m|cm|mm|kg|g|mg|t|lb|oz|ft|in|ha|mph|kmh|km/h|kb|KB|mb|MB|gb|GB|K|M",
                   word + n_digits, length - n_digits)
                   ? n_digits
                   : 0;
    char host[16];
    if (length >= sizeof host || length < 2)
        return 0;
    memcpy(host, word, length + 1);
    host[0] |= host[0] >= 'A' && host[0] <= 'Z' ? 'a' - 'A' : 0;
    for (size_t cut = length > 3 ? length - 3 : 1; cut < length; cut++)
        for (size_t i = 0; i < GEC_COUNT(CONTRACTIONS); i++)
            if (gec_is_listed(CONTRACTIONS[i].endings, word + cut, length - cut) &&
                gec_is_listed(CONTRACTIONS[i].hosts, host, cut))
                return cut;
    return 0;
}

void gec_english_tally_add(GecEnglishTally *tally, const char *text)
{
    for (const char *start = text, *end; *start; start = end) {
        end = start;
        int32_t first = gec_utf8_next(&end);
        if (!gec_is_letter(first))
            continue;
        while (gec_is_letter(gec_first_character(end)))
            gec_utf8_next(&end);
        char word[8] = {0};
        size_t length = end - start;
        tally->words++;
        tally->non_latin_words += first > LAST_LATIN;
        tally->common_words +=
            length < sizeof word && gec_choice_index(COMMON_WORDS, memcpy(word, start, length)) >= 0;
    }
}

bool gec_is_english(GecEnglishTally tally)
{
    if (tally.words < MIN_WORDS_TO_TELL)
        return 2 * tally.non_latin_words <= tally.words;
    return 100 * tally.common_words >= MIN_COMMON_PERCENT * tally.words;
}
