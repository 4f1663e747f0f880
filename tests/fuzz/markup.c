// An input is a document, in every format. Each word of its prose is edited.
#include "fuzz.h"
#include "proofread/source_edits.h"
#include "proofread/spacing.h"

static void check_spans(const GecProse *prose, const GecPassage *passage)
{
    size_t at = 0;
    for (const GecProseSpan *span = passage->spans.items; span < passage->spans.items + passage->spans.count;
         at += span++->length) {
        require(span->at == at && span->start <= span->end && span->end <= prose->length);
        require(span->kind != GEC_SPAN_TEXT ||
                memcmp(passage->text.items + at, prose->source + span->start, span->length) == 0);
    }
    require(at == passage->text.count && gec_utf8_is_text(passage->text.items, at));
}

static void edit_passage(GecMarkup markup, const GecPassage *passage, size_t *n_groups, GecArena *arena,
                         GecEdits *placed, GecError *err)
{
    static const char *const WORDS[] = {"", "a é", ",", "&"};
    GecWrittenLine line = {.text = passage->text.items};
    GecEdits edits = {0};
    require(gec_tokenize(line.style, line.text, arena, &line.tokens, err));
    for (size_t t = passage->text.count % 3; t + 2 <= line.tokens.count; t += 2 + t % 2) {
        GecEdit *edit = GEC_PUSH(arena, &edits, err);
        if (!edit)
            __builtin_trap();
        *edit = (GecEdit){t, t + 1 + t / 4 % 2, WORDS[(t + passage->spans.count) % 4], .type = "R"};
    }
    require(gec_edits_place(&edits, &line, arena, err) &&
            gec_edits_to_source(markup, passage, edits, n_groups, arena, placed, err));
}

void fuzz(const char *path, char *bytes, size_t size_bytes, GecArena *arena, GecError *err)
{
    (void)path;
    for (GecMarkup markup = GEC_MARKUP_TEXT;
         markup <= GEC_MARKUP_EMAIL && gec_utf8_is_text(bytes, size_bytes); markup++) {
        GecProse prose;
        GecEdits edits = {0};
        size_t n_groups = 0;
        if (!gec_markup_scan(markup, bytes, true, arena, &prose, err))
            continue;
        for (size_t i = 0; i < prose.passages.count; i++) {
            check_spans(&prose, &prose.passages.items[i]);
            edit_passage(markup, &prose.passages.items[i], &n_groups, arena, &edits, err);
        }
        gec_edits_sort(edits);
        for (size_t i = 0; i < edits.count; i++) {
            const GecEdit *edit = &edits.items[i];
            require((!i || edit[-1].end <= edit->start) &&
                    !memchr(bytes + edit->start, '\n', edit->end - edit->start));
        }
        const char *edited = gec_edits_apply(edits, bytes, arena, err);
        require(gec_utf8_is_text(edited, strlen(edited)));
    }
}
