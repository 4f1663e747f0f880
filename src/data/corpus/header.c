#include "data/corpus/header.h"

#include <ctype.h>
#include <string.h>

#include "base/choice.h"

static const char *const NAMES[] = {
    [GEC_COLUMN_SOURCE] =
        "source|src|original|orig|input|text|sentence|incorrect|wrong|error|erroneous|noisy|"
        "token|word",
    [GEC_COLUMN_CORRECTION] = "target|tgt|trg|corrected|correction|correct|cor|output|reference|ref|clean",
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
        (*words[1] && gec_choice_index("text|sentence", words[1]) < 0))
        return GEC_COLUMN_OTHER;
    for (GecColumn column = GEC_COLUMN_SOURCE; column <= GEC_COLUMN_LABEL; column++)
        if (gec_choice_index(NAMES[column], words[0]) >= 0)
            return column;
    return GEC_COLUMN_OTHER;
}

bool gec_row_is_header(const GecTableRow *row)
{
    bool has[GEC_COUNT(NAMES)] = {false};
    for (size_t i = 0; i < row->count; i++)
        has[gec_column_named(row->cells[i])] = true;
    return has[GEC_COLUMN_SOURCE] && (has[GEC_COLUMN_CORRECTION] || has[GEC_COLUMN_LABEL]);
}
