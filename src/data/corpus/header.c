#include "data/corpus/header.h"

#include <ctype.h>
#include <string.h>

#include "base/choice.h"
#include "data/corpus/resemblance.h"
#include "text/characters.h"

static const char *const NAMES[] = {
    [GEC_COLUMN_SOURCE] =
        ("source|src|original|orig|input|text|sentence|incorrect|wrong|error|erroneous|noisy|"
         "ungrammatical|before|token|word"),
    [GEC_COLUMN_CORRECTION] =
        "target|tgt|trg|corrected|correction|corrections|correct|cor|clean|grammatical|after",
    [GEC_COLUMN_REFERENCE] = "reference|references|ref|gold",
    [GEC_COLUMN_OUTPUT] = "output",
    [GEC_COLUMN_PREDICTION] = "prediction|predicted|pred|hypothesis|hyp|generated",
    [GEC_COLUMN_LABEL] = "label|tag",
};

// "Corrected text", "input_sentence" and "ref2" go by their first word.
GecColumn gec_column_named(const char *name)
{
    char words[2][16] = {"", ""};
    for (size_t i = 0; i < GEC_COUNT(words); i++) {
        name += strspn(name, " _");
        for (size_t length = 0; isalpha((unsigned char)*name) && length + 1 < sizeof *words;)
            words[i][length++] = *name++;
    }
    if (!gec_is_blank(name + strspn(name, " _0123456789")) ||
        (*words[1] && gec_choice_index("text|sentence|version", words[1]) < 0))
        return GEC_COLUMN_OTHER;
    for (GecColumn column = GEC_COLUMN_SOURCE; column <= GEC_COLUMN_LABEL; column++)
        if (gec_choice_index(NAMES[column], words[0]) >= 0)
            return column;
    return GEC_COLUMN_OTHER;
}

bool gec_row_is_header(const GecTableRow *row)
{
    bool has_source = false, has_other = false;
    for (size_t i = 0; i < row->count; i++) {
        GecColumn column = gec_column_named(row->cells[i]);
        has_source |= column == GEC_COLUMN_SOURCE;
        has_other |= column > GEC_COLUMN_SOURCE;
    }
    return has_source && has_other;
}

static bool is_like_a_name(const char *cell)
{
    enum { MAX_BYTES = 60, MAX_SPACES = 3 };
    size_t n_spaces = 0;
    for (const char *at = cell; *at; at++)
        n_spaces += *at == ' ';
    return strlen(cell) <= MAX_BYTES && n_spaces <= MAX_SPACES &&
           !gec_is_one_of(gec_character_before(cell, strchr(cell, 0)), ".,;!?…\"”»。，！？");
}

// A pair that is a title, as "My holyday", has nearly the same text on both sides.
static bool differ_much(const char *a, const char *b)
{
    size_t n_a = strlen(a), n_b = strlen(b), n_same = 0, n_both = GEC_MIN(n_a, n_b);
    while (n_same < n_both && tolower((unsigned char)a[n_same]) == tolower((unsigned char)b[n_same]))
        n_same++;
    for (size_t i = 1; n_same < n_both && a[n_a - i] == b[n_b - i]; i++)
        n_same++;
    return GEC_MAX(n_a, n_b) - n_same > 4 && gec_resemblance(a, b) < 0.7;
}

bool gec_row_may_be_header(GecTableRows rows, size_t source, size_t correction)
{
    enum { N_COMPARED = 20 };
    size_t n_needed = GEC_MAX(source, correction) + 1, n_rows = GEC_MIN(rows.count, (size_t)N_COMPARED),
           n_sentences = 0;
    for (size_t i = 1; i < n_rows; i++)
        n_sentences += rows.items[i].count >= n_needed && !is_like_a_name(rows.items[i].cells[source]);
    if (n_rows < 2 || 2 * n_sentences < n_rows || rows.items->count < n_needed)
        return false;
    char **first = rows.items->cells;
    return *first[source] && *first[correction] && is_like_a_name(first[source]) &&
           is_like_a_name(first[correction]) && differ_much(first[source], first[correction]);
}
