#include "text/markup/prose.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/random.h"
#include "text/characters.h"

// Names, which fit most places in a sentence. They differ, or a model would delete the repeats.
static const char *const NEUTRAL_WORDS[] = {"Delta", "Sigma", "Kappa", "Gamma", "Lambda"};

bool gec_prose_begin(GecProse *prose, const char *source, bool masks, GecArena *arena, GecError *err)
{
    *prose = (GecProse){source, strlen(source), masks, arena, .err = err};
    return (prose->is_prose = GEC_NEW(arena, bool, prose->length, err));
}

static void add_span(GecProse *prose, GecSpanKind kind, const char *start, const char *end, const char *shown,
                     size_t length)
{
    GecPassage *passage = &prose->current;
    GecProseSpan span = {kind, passage->text.count, length, start - prose->source, end - prose->source};
    if (prose->has_failed || !length)
        return;
    if (kind == GEC_SPAN_TEXT || kind == GEC_SPAN_FIXED) {
        if (memchr(prose->is_prose + span.start, true, span.end - span.start))
            return; // a parser that repairs a document may report text twice
        memset(prose->is_prose + span.start, true, span.end - span.start);
    }
    GecProseSpan *last = passage->spans.count ? &passage->spans.items[passage->spans.count - 1] : NULL;
    bool goes_on = last && kind == GEC_SPAN_TEXT && last->kind == kind && last->end == span.start;
    if (!gec_arena_reserve(prose->arena, &passage->text.items, &passage->text.capacity, span.at + length + 1,
                           1, prose->err) ||
        !gec_arena_reserve(prose->arena, &passage->spans.items, &passage->spans.capacity,
                           passage->spans.count + !goes_on, sizeof span, prose->err)) {
        prose->has_failed = true;
        return;
    }
    memcpy(passage->text.items + span.at, shown, length);
    passage->text.count += length;
    passage->spans.count += !goes_on;
    passage->spans.items[passage->spans.count - 1] =
        goes_on ? (GecProseSpan){kind, last->at, last->length + length, last->start, span.end} : span;
}

void gec_prose_add_text(GecProse *prose, const char *start, const char *end)
{
    while (!prose->current.text.count && start < end && (*start == ' ' || *start == '\t'))
        start++;
    add_span(prose, GEC_SPAN_TEXT, start, end, start, end - start);
}

void gec_prose_add_space(GecProse *prose, const char *start, const char *end)
{
    const GecPassage *passage = &prose->current;
    if (passage->text.count && passage->text.items[passage->text.count - 1] != ' ')
        add_span(prose, GEC_SPAN_SPACE, start, end, " ", 1);
}

void gec_prose_add_fixed(GecProse *prose, const char *start, const char *end, const char *shown)
{
    add_span(prose, GEC_SPAN_FIXED, start, end, shown, strlen(shown));
}

void gec_prose_add_opaque_as(GecProse *prose, const char *start, const char *end, const char *shown)
{
    add_span(prose, GEC_SPAN_OPAQUE, start, end, shown, strlen(shown));
}

void gec_prose_add_opaque(GecProse *prose, const char *start, const char *end)
{
    GecPassage *passage = &prose->current;
    if (!passage->spans.count || passage->spans.items[passage->spans.count - 1].kind != GEC_SPAN_OPAQUE)
        gec_prose_add_opaque_as(prose, start, end,
                                NEUTRAL_WORDS[passage->n_opaque++ % GEC_COUNT(NEUTRAL_WORDS)]);
}

void gec_prose_add_break(GecProse *prose, const char *start, const char *end)
{
    const char *newline = start < end ? memrchr(start, '\n', end - start) : NULL,
               *first = newline ? newline : end;
    while (first > start && strchr(" \t\r", first[-1]))
        first--;
    gec_prose_add_space(prose, first, newline ? newline + 1 : end);
}

void gec_prose_next(GecProse *prose, GecPassageRole role)
{
    if (prose->current.spans.count && !prose->has_failed) {
        GecPassage *slot = GEC_PUSH(prose->arena, &prose->passages, prose->err);
        if (slot)
            *slot = prose->current;
        prose->has_failed = !slot;
    }
    prose->current = (GecPassage){.role = role};
}

void gec_prose_cut(GecProse *prose)
{
    prose->current.is_cut = true;
    gec_prose_next(prose, prose->current.role);
}

void gec_prose_refuse(GecProse *prose, const char *place, const char *format, ...)
{
    if (prose->has_failed)
        return;
    size_t line = 1;
    for (const char *at = prose->source; at < place; at++)
        line += *at == '\n';
    char cause[200];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    gec_error_set(prose->err, "%zu: %s", line, cause);
    prose->has_failed = true;
}

static bool follows_comment_mark(const char *source, const char *at)
{
    static const char *const MARKS[] = {"<!--", "%", "#", "..", "//"};
    while (at > source && at[-1] == ' ')
        at--;
    for (size_t i = 0; i < GEC_COUNT(MARKS); i++) {
        size_t length = strlen(MARKS[i]), n_before = at - source;
        if (n_before >= length && memcmp(at - length, MARKS[i], length) == 0)
            return n_before == length || at[-1 - length] != '`';
    }
    return false;
}

// A flag for each byte; NULL if memory runs out.
static const bool *find_switched_off(const GecProse *prose, bool *is_off)
{
    static const char SWITCH[] = "gectrain:";
    bool *flags = GEC_NEW(prose->arena, bool, prose->length, prose->err);
    size_t done = 0;
    for (const char *at = prose->source;
         flags && (at = memmem(at, prose->source + prose->length - at, SWITCH, strlen(SWITCH))); at++) {
        const char *word = at + strlen(SWITCH) + strspn(at + strlen(SWITCH), " ");
        bool turns_off = strncmp(word, "off", 3) == 0;
        size_t place = at - prose->source;
        if ((!turns_off && strncmp(word, "on", 2) != 0) ||
            gec_is_letter(gec_first_character(word + 2 + turns_off)) || prose->is_prose[place] ||
            !follows_comment_mark(prose->source, at))
            continue;
        memset(flags + done, *is_off, place - done);
        done = place;
        *is_off = turns_off;
    }
    if (flags)
        memset(flags + done, *is_off, prose->length - done);
    return flags;
}

bool gec_prose_end(GecProse *prose, bool *is_off)
{
    gec_prose_next(prose, GEC_PARAGRAPH);
    const bool *is_switched_off = prose->has_failed ? NULL : find_switched_off(prose, is_off);
    if (!is_switched_off)
        return false;
    size_t n_kept = 0;
    for (GecPassage *passage = prose->passages.items; passage < prose->passages.items + prose->passages.count;
         passage++) {
        bool has_prose = false;
        for (GecProseSpan *span = passage->spans.items; span < passage->spans.items + passage->spans.count;
             span++) {
            if (span->start < prose->length && is_switched_off[span->start])
                span->kind = GEC_SPAN_OPAQUE;
            has_prose |=
                span->kind == GEC_SPAN_TEXT && gec_has_letter(passage->text.items + span->at, span->length);
        }
        if (has_prose)
            prose->passages.items[n_kept++] = *passage;
    }
    prose->passages.count = n_kept;
    return true;
}

uint64_t gec_prose_markup_digest(const GecProse *prose)
{
    uint64_t digest = prose->events;
    for (size_t i = 0; i < prose->length; i++)
        if (!prose->is_prose[i] && prose->source[i] != ' ' && prose->source[i] != '\t')
            digest = gec_random_key(digest, (unsigned char)prose->source[i]);
    return digest;
}

const GecProseSpan *gec_passage_span_at(const GecPassage *passage, size_t at)
{
    size_t low = 0, high = passage->spans.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const GecProseSpan *span = &passage->spans.items[middle];
        if (span->at + span->length <= at)
            low = middle + 1;
        else
            high = middle;
    }
    return low < passage->spans.count ? &passage->spans.items[low] : NULL;
}
