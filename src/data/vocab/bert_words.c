#include "data/vocab/bert_words.h"

#include <unicode/uchar.h>

#include "base/utf8.h"

// Unassigned code points stay, as in Hugging Face's tokenizers: they may be characters newer than our tables.
static bool is_dropped(int32_t c)
{
    bool is_control = U_GET_GC_MASK(c) & (U_GC_C_MASK & ~U_GC_CN_MASK);
    return c == 0xFFFD || (is_control && c != '\t' && c != '\n' && c != '\r');
}

static bool is_ideograph(int32_t c)
{
    return (c >= 0x4E00 && c <= 0x9FFF) || (c >= 0x3400 && c <= 0x4DBF) || (c >= 0xF900 && c <= 0xFAFF) ||
           (c >= 0x20000 && c <= 0x2A6DF) || (c >= 0x2A700 && c <= 0x2CEAF) || (c >= 0x2F800 && c <= 0x2FA1F);
}

static bool is_punctuation(int32_t c)
{
    if (c < 0x80)
        return (c >= '!' && c <= '/') || (c >= ':' && c <= '@') || (c >= '[' && c <= '`') || c >= '{';
    return U_GET_GC_MASK(c) & U_GC_P_MASK;
}

static void fold_case_and_accents(GecBertWordReader *reader, int32_t c)
{
    int32_t parts[GEC_MAX_DECOMPOSED_CHARS];
    for (int i = 0, n_parts = gec_decompose(c, parts); i < n_parts; i++)
        if (u_charType(parts[i]) != U_NON_SPACING_MARK)
            reader->ahead[reader->n_ahead++] = u_tolower(parts[i]);
}

// The next normalised character, or 0 at the end.
static int32_t peek(GecBertWordReader *reader)
{
    while (reader->n_taken == reader->n_ahead) {
        int32_t c = gec_utf8_next(&reader->cursor);
        if (!c)
            return 0;
        reader->n_taken = reader->n_ahead = 0;
        if (is_dropped(c))
            continue;
        if (reader->lower_case)
            fold_case_and_accents(reader, c);
        else
            reader->ahead[reader->n_ahead++] = c;
    }
    return reader->ahead[reader->n_taken];
}

bool gec_bert_word_next(GecBertWordReader *reader, GecBertWord *word)
{
    word->length = word->n_chars = 0;
    while (gec_is_space(peek(reader)))
        reader->n_taken++;
    for (int32_t c; (c = peek(reader)) && !gec_is_space(c);) {
        bool stands_alone = is_punctuation(c) || is_ideograph(c);
        if (stands_alone && word->n_chars)
            break;
        reader->n_taken++;
        if (++word->n_chars <= GEC_MAX_BERT_WORD_CHARS)
            word->length += gec_utf8_put(c, word->text + word->length);
        if (stands_alone)
            break;
    }
    word->text[word->length] = '\0';
    return word->n_chars;
}
