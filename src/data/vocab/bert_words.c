#include "data/vocab/bert_words.h"

#include <unicode/uchar.h>

#include "base/utf8.h"
#include "data/vocab/vocab.h"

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

static void normalize(GecBertWordReader *reader, int32_t c)
{
    enum { DOTTED_CAPITAL_I = 0x130, DOT_ABOVE = 0x307 };
    bool lowers = reader->normalizing & GEC_LOWERS_CASE;
    bool strips =
        reader->normalizing & GEC_STRIPS_ACCENTS || (lowers && !(reader->normalizing & GEC_KEEPS_ACCENTS));
    int32_t parts[GEC_MAX_DECOMPOSED_CHARS] = {c, DOT_ABOVE};
    int n_parts = strips ? gec_decompose(c, parts) : 1 + (lowers && c == DOTTED_CAPITAL_I);
    for (int i = 0; i < n_parts; i++)
        if (!strips || u_charType(parts[i]) != U_NON_SPACING_MARK)
            reader->ahead[reader->n_ahead++] = lowers ? u_tolower(parts[i]) : parts[i];
}

// The next normalised character, or 0 at the end.
static int32_t peek(GecBertWordReader *reader)
{
    while (reader->n_taken == reader->n_ahead) {
        int32_t c = gec_utf8_next(&reader->cursor);
        if (!c)
            return 0;
        reader->n_taken = reader->n_ahead = 0;
        if (!is_dropped(c))
            normalize(reader, c);
    }
    return reader->ahead[reader->n_taken];
}

bool gec_bert_word_next(GecBertWordReader *reader, GecBertWord *word)
{
    word->length = word->n_chars = 0;
    while (gec_is_space(peek(reader)))
        reader->n_taken++;
    for (int32_t c; (c = peek(reader)) && !gec_is_space(c);) {
        bool stands_alone =
            is_punctuation(c) || (is_ideograph(c) && !(reader->normalizing & GEC_JOINS_IDEOGRAPHS));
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
