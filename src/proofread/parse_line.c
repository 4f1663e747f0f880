#include "proofread/parse_line.h"

#include <string.h>

#include "base/choice.h"
#include "proofread/capitals.h"
#include "proofread/language.h"
#include "text/characters.h"

// In characters. A shorter passage without a final stop may be a heading or a greeting.
enum { MAX_FRAGMENT_WIDTH = 120 };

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

// Tokens with a character that the model does not know.
static void protect_unknown(const GecCorrector *corrector, GecTokens tokens, bool *is_protected)
{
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
        if (gec_has_letter(sentence.items[t].text, SIZE_MAX))
            return;
    memset(is_protected + sentence.items->start, true,
           sentence.items[sentence.count - 1].end - sentence.items->start);
}

// Returns the flags of what is protected. Those of what is unreadable follow them.
static bool *protect(const GecLineParser *parser, GecArena *arena, GecParsedLine *parsed, GecError *err)
{
    const GecWrittenLine *written = &parsed->written;
    size_t n_bytes = strlen(written->text);
    bool *is_protected = GEC_NEW(arena, bool, 2 * n_bytes, err);
    if (!(parsed->guarded.is_protected = is_protected))
        return NULL;
    if (!parser->edits_all)
        gec_protect_code(written->text, is_protected);
    if (!parser->edits_all || parser->corrector->loses_unknown) {
        protect_unknown(parser->corrector, written->tokens, is_protected);
        parsed->guarded.is_unreadable = memcpy(is_protected + n_bytes, is_protected, n_bytes);
    }
    return !parser->keep_list || gec_protect_listed(parser->keep_list, written->text, is_protected, err)
               ? is_protected
               : NULL;
}

bool gec_parse_tokenized(const GecLineParser *parser, const char *line, GecArena *arena,
                         GecParsedLine *parsed, GecError *err)
{
    *parsed = (GecParsedLine){.written = {line, .is_tokenized = true, .style = parser->corrector->style}};
    if (!read_tokenized(arena, &parsed->written, err) || !protect(parser, arena, parsed, err) ||
        !take_as_sentence(arena, parsed, err))
        return false;
    parsed->guarded.tokens = parsed->written.tokens;
    return true;
}

// As "member(s", "12-year", ".NET", "JavaScript" or "400k", which a model would cut apart or cut short.
static bool is_odd(const char *token)
{
    const char *after_digits = token + strspn(token, "0123456789");
    bool is_ordinal = after_digits > token && gec_choice_index("st|nd|rd|th", after_digits) >= 0;
    if (strpbrk(token, "0123456789") && gec_has_letter(token, SIZE_MAX) && !is_ordinal)
        return true;
    if (*token == '.' && u_isupper(token[1]) && u_isupper(token[2]))
        return true;
    for (int32_t before = gec_utf8_next(&token), now; (now = gec_utf8_next(&token)); before = now)
        if ((u_islower(before) && u_isupper(now)) ||
            (gec_is_letter_or_digit(before) && gec_is_one_of(now, "()[]/&+")))
            return true;
    return false;
}

static void protect_tokens(const GecLineParser *parser, const GecPassage *passage, GecParsedLine *parsed,
                           bool *is_protected)
{
    for (const GecProseSpan *span = passage->spans.items; span < passage->spans.items + passage->spans.count;
         span++)
        if (span->kind == GEC_SPAN_OPAQUE)
            memset(is_protected + span->at, true, span->length);
    const GecProseSpan *span = passage->spans.items, *end = span + passage->spans.count;
    for (size_t t = 0; t < parsed->written.tokens.count; t++) {
        const GecToken *token = &parsed->written.tokens.items[t];
        while (span < end && (span->kind != GEC_SPAN_OPAQUE || span->at + span->length <= token->start))
            span++;
        parsed->traits[t].is_opaque = span < end && span->at < token->end;
        if (!parser->edits_all && is_odd(token->text))
            memset(is_protected + token->start, true, token->end - token->start);
    }
}

static void find_loose_ends(GecLineParser *parser, const GecPassage *passage, GecParsedLine *parsed)
{
    GecTokens tokens = parsed->written.tokens;
    size_t width = gec_code_points_before(&(GecCodePoints){passage->text.items, 0},
                                          passage->text.items + passage->text.count);
    bool is_paragraph = passage->role == GEC_PARAGRAPH,
         has_stop = gec_ends_sentence(tokens.items, tokens.count);
    bool has_capital =
        u_isupper(gec_first_character(tokens.items->text)) || strcmp(tokens.items->text, "i") == 0;
    parsed->guarded.starts_in_sentence = !has_capital && (!is_paragraph || parser->is_in_sentence);
    parsed->guarded.ends_in_sentence =
        !has_stop && (!is_paragraph || passage->is_cut || width <= MAX_FRAGMENT_WIDTH ||
                      gec_is_one_of(*tokens.items[tokens.count - 1].text, ":;"));
    parser->is_in_sentence = parsed->guarded.ends_in_sentence && passage->role != GEC_HEADING;
}

static bool choose_sentences(const GecLineParser *parser, GecArena *arena, GecParsedLine *parsed,
                             bool *is_protected, GecError *err)
{
    size_t n_kept = 0;
    for (size_t s = 0; s < parsed->sentences.count; s++) {
        GecTokens sentence = parsed->sentences.items[s];
        GecTokenTraits *traits = parsed->traits + (sentence.items - parsed->written.tokens.items);
        traits->starts_sentence = true;
        protect_letterless(sentence, is_protected);
        if (!gec_read_capitals(sentence, traits, arena, err))
            return false;
        if (!parser->edits_all && gec_is_foreign(parser->corrector, sentence))
            parsed->n_foreign++;
        else
            parsed->sentences.items[n_kept++] = sentence;
    }
    parsed->sentences.count = n_kept;
    return true;
}

bool gec_parse_passage(GecLineParser *parser, const GecPassage *passage, GecArena *arena,
                       GecParsedLine *parsed, GecError *err)
{
    const char *text = passage->text.items;
    parser->typography = gec_typography_after(parser->typography, text);
    *parsed = (GecParsedLine){
        .written = {text, .style = parser->corrector->style, .typography = parser->typography}};
    GecWrittenLine *written = &parsed->written;
    bool *is_protected = gec_tokenize(written->style, text, arena, &written->tokens, err)
                             ? protect(parser, arena, parsed, err)
                             : NULL;
    if (!is_protected || !(parsed->traits = GEC_NEW(arena, GecTokenTraits, written->tokens.count, err)) ||
        !gec_sentences_split(text, written->tokens, GEC_SPLIT_WHERE_SURE, arena, &parsed->sentences, err))
        return false;
    parsed->guarded.tokens = written->tokens;
    protect_tokens(parser, passage, parsed, is_protected);
    find_loose_ends(parser, passage, parsed);
    return choose_sentences(parser, arena, parsed, is_protected, err);
}
