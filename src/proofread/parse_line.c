#include "proofread/parse_line.h"

#include <string.h>

#include "text/characters.h"

// In characters. A longer line is a paragraph; a shorter one is a heading or a greeting, and leads into
// nothing.
enum { MIN_WRAP_WIDTH = 30, MAX_WRAP_WIDTH = 120 };

static size_t count_tokens_before(GecTokens tokens, size_t offset)
{
    size_t count = 0;
    while (count < tokens.count && tokens.items[count].start < offset)
        count++;
    return count;
}

static void carry_sentence_over(GecLineParser *parser, const GecParsedLine *parsed)
{
    GecTokens last = parsed->sentences.items[parsed->sentences.count - 1];
    size_t end = last.items[last.count - 1].end;
    for (const GecToken *token = last.items; token < last.items + last.count; token++) {
        if (end - token->start <= GEC_MAX_CARRIED_BYTES) {
            *(char *)mempcpy(parser->carried, parsed->written.text + token->start, end - token->start) = '\0';
            return;
        }
    }
}

static bool read_raw(GecLineParser *parser, const char *line, GecArena *arena, GecParsedLine *parsed,
                     GecError *err)
{
    GecWrittenLine *written = &parsed->written;
    bool is_code = !parser->edits_all && gec_is_code_line(&parser->code, line);
    size_t width = gec_code_points_before(&(GecCodePoints){line, 0}, strchr(line, 0));
    size_t n_marker_bytes = gec_marker_length(line);
    bool may_be_wrapped = width <= MAX_WRAP_WIDTH && !is_code;
    parsed->guarded.starts_in_sentence =
        parser->is_in_sentence && may_be_wrapped && strspn(line, " \t>") >= n_marker_bytes;
    if (parsed->guarded.starts_in_sentence && *parser->carried && strspn(line, " \t") == n_marker_bytes &&
        !gec_is_blank(line)) {
        parsed->n_carried_bytes = strlen(parser->carried) + 1;
        written->text = gec_arena_printf(arena, err, "%s %s", parser->carried, line);
        n_marker_bytes = 0;
    }
    parser->is_in_sentence = false;
    *parser->carried = '\0';
    if (!written->text || !gec_tokenize(written->style, written->text, arena, &written->tokens, err))
        return false;
    parsed->n_carried_tokens = count_tokens_before(written->tokens, parsed->n_carried_bytes);
    size_t n_marker_tokens = count_tokens_before(written->tokens, n_marker_bytes);
    GecTokens prose = {written->tokens.items + n_marker_tokens, written->tokens.count - n_marker_tokens, 0};
    parsed->guarded.first_editable = GEC_MAX(parsed->n_carried_tokens, n_marker_tokens);
    if (is_code || !prose.count)
        return true;
    written->typography = parser->typography = gec_typography_after(parser->typography, line);
    if (!gec_sentences_split(written->text, prose, arena, &parsed->sentences, err))
        return false;
    parser->is_in_sentence = parsed->guarded.ends_in_sentence =
        may_be_wrapped && !gec_ends_sentence(prose.items, prose.count);
    if (parsed->guarded.ends_in_sentence && width >= MIN_WRAP_WIDTH)
        carry_sentence_over(parser, parsed);
    return true;
}

// A model of Chinese is asked which characters it knows, so the line starts as those.
static bool read_tokenized(GecArena *arena, GecWrittenLine *written, GecError *err)
{
    return written->style.by_character
               ? gec_tokenize(written->style, written->text, arena, &written->tokens, err)
               : gec_tokens_at_spaces(written->text, arena, &written->tokens, err);
}

// A tokenised line of Chinese is edited by its words, if it has any, and else like raw text.
static bool take_as_sentence(GecArena *arena, GecParsedLine *parsed, GecError *err)
{
    GecWrittenLine *written = &parsed->written;
    GecTokens words, *sentence = GEC_PUSH(arena, &parsed->sentences, err);
    if (!sentence ||
        (written->style.by_character && !gec_tokens_at_spaces(written->text, arena, &words, err)))
        return false;
    if (written->style.by_character && (written->is_tokenized = words.count > 1))
        written->tokens = words;
    *sentence = written->tokens;
    return true;
}

// Addresses, code, and tokens with a character that the model does not know.
static void protect_by_default(const GecCorrector *corrector, const char *text, GecTokens tokens,
                               bool *is_protected)
{
    gec_protect_code(text, is_protected);
    for (const GecToken *token = tokens.items; token < tokens.items + tokens.count; token++) {
        bool is_known = true;
        for (const char *cursor = token->text; is_known && *cursor;)
            is_known = corrector->knows(corrector, gec_utf8_next(&cursor));
        if (!is_known)
            memset(is_protected + token->start, true, token->end - token->start);
    }
}

// Rules, figures and the like are not prose.
static void protect_letterless(GecTokens sentence, bool *is_protected)
{
    for (size_t t = 0; t < sentence.count; t++)
        for (const char *cursor = sentence.items[t].text; *cursor;)
            if (gec_is_letter(gec_utf8_next(&cursor)))
                return;
    memset(is_protected + sentence.items->start, true,
           sentence.items[sentence.count - 1].end - sentence.items->start);
}

bool gec_parse_line(GecLineParser *parser, const char *line, GecArena *arena, GecParsedLine *parsed,
                    GecError *err)
{
    *parsed = (GecParsedLine){
        .written = {line, .is_tokenized = parser->is_tokenized, .style = parser->corrector->style}};
    GecWrittenLine *written = &parsed->written;
    if (!(parser->is_tokenized ? read_tokenized(arena, written, err)
                               : read_raw(parser, line, arena, parsed, err)))
        return false;
    size_t n_bytes = strlen(written->text);
    bool *is_protected = GEC_NEW(arena, bool, 2 * n_bytes, err);
    if (!(parsed->guarded.is_protected = is_protected))
        return false;
    if (!parser->edits_all) {
        protect_by_default(parser->corrector, written->text, written->tokens, is_protected);
        parsed->guarded.is_unreadable = memcpy(is_protected + n_bytes, is_protected, n_bytes);
    }
    for (size_t s = 0; s < parsed->sentences.count; s++)
        protect_letterless(parsed->sentences.items[s], is_protected);
    if (parser->is_tokenized && !take_as_sentence(arena, parsed, err))
        return false;
    parsed->guarded.tokens = written->tokens;
    return !parser->keep_list || gec_protect_listed(parser->keep_list, written->text, is_protected, err);
}
