#include "proofread/line_context.h"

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

static void carry_sentence_over(GecContextReader *reader, const GecLineContext *context)
{
    GecTokens last = context->sentences.items[context->sentences.count - 1];
    size_t end = last.items[last.count - 1].end;
    for (const GecToken *token = last.items; token < last.items + last.count; token++) {
        if (end - token->start <= GEC_MAX_CONTEXT_BYTES) {
            *(char *)mempcpy(reader->context, context->written.text + token->start, end - token->start) =
                '\0';
            return;
        }
    }
}

static bool read_raw(GecContextReader *reader, const char *line, GecArena *arena, GecLineContext *context,
                     GecError *err)
{
    GecWrittenLine *written = &context->written;
    bool is_code = !reader->edits_all && gec_is_code_line(&reader->code, line);
    size_t width = gec_code_points_before(&(GecCodePoints){line, 0}, strchr(line, 0));
    size_t n_marker_bytes = gec_marker_length(line);
    bool may_be_wrapped = width <= MAX_WRAP_WIDTH && !is_code;
    context->guarded.starts_in_sentence =
        reader->is_in_sentence && may_be_wrapped && strspn(line, " \t>") >= n_marker_bytes;
    if (context->guarded.starts_in_sentence && *reader->context && strspn(line, " \t") == n_marker_bytes &&
        !gec_is_blank(line)) {
        context->n_context_bytes = strlen(reader->context) + 1;
        written->text = gec_arena_printf(arena, err, "%s %s", reader->context, line);
        n_marker_bytes = 0;
    }
    reader->is_in_sentence = false;
    *reader->context = '\0';
    if (!written->text || !gec_tokenize(written->style, written->text, arena, &written->tokens, err))
        return false;
    context->n_context_tokens = count_tokens_before(written->tokens, context->n_context_bytes);
    size_t n_marker_tokens = count_tokens_before(written->tokens, n_marker_bytes);
    GecTokens prose = {written->tokens.items + n_marker_tokens, written->tokens.count - n_marker_tokens, 0};
    context->guarded.first_editable = GEC_MAX(context->n_context_tokens, n_marker_tokens);
    if (is_code || !prose.count)
        return true;
    written->typography = reader->typography = gec_typography_after(reader->typography, line);
    if (!gec_sentences_split(written->text, prose, arena, &context->sentences, err))
        return false;
    reader->is_in_sentence = context->guarded.ends_in_sentence =
        may_be_wrapped && !gec_ends_sentence(prose.items, prose.count);
    if (context->guarded.ends_in_sentence && width >= MIN_WRAP_WIDTH)
        carry_sentence_over(reader, context);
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
static bool take_as_sentence(GecArena *arena, GecLineContext *context, GecError *err)
{
    GecWrittenLine *written = &context->written;
    GecTokens words, *sentence = GEC_PUSH(arena, &context->sentences, err);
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
                               bool *is_kept)
{
    gec_protect_code(text, is_kept);
    for (const GecToken *token = tokens.items; token < tokens.items + tokens.count; token++) {
        bool is_known = true;
        for (const char *cursor = token->text; is_known && *cursor;)
            is_known = corrector->knows(corrector, gec_utf8_next(&cursor));
        if (!is_known)
            memset(is_kept + token->start, true, token->end - token->start);
    }
}

// Rules, figures and the like are not prose.
static void protect_letterless(GecTokens sentence, bool *is_kept)
{
    for (size_t t = 0; t < sentence.count; t++)
        for (const char *cursor = sentence.items[t].text; *cursor;)
            if (gec_is_letter(gec_utf8_next(&cursor)))
                return;
    memset(is_kept + sentence.items->start, true,
           sentence.items[sentence.count - 1].end - sentence.items->start);
}

bool gec_line_context_read(GecContextReader *reader, const char *line, GecArena *arena,
                           GecLineContext *context, GecError *err)
{
    *context = (GecLineContext){
        .written = {line, .is_tokenized = reader->is_tokenized, .style = reader->corrector->style}};
    GecWrittenLine *written = &context->written;
    if (!(reader->is_tokenized ? read_tokenized(arena, written, err)
                               : read_raw(reader, line, arena, context, err)))
        return false;
    size_t n_bytes = strlen(written->text);
    bool *is_kept = GEC_NEW(arena, bool, 2 * n_bytes, err);
    if (!(context->guarded.is_kept = is_kept))
        return false;
    if (!reader->edits_all) {
        protect_by_default(reader->corrector, written->text, written->tokens, is_kept);
        context->guarded.is_unreadable = memcpy(is_kept + n_bytes, is_kept, n_bytes);
    }
    for (size_t s = 0; s < context->sentences.count; s++)
        protect_letterless(context->sentences.items[s], is_kept);
    if (reader->is_tokenized && !take_as_sentence(arena, context, err))
        return false;
    context->guarded.tokens = written->tokens;
    return !reader->keep_list || gec_protect_listed(reader->keep_list, written->text, is_kept, err);
}
