#include "data/corpus/essays.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "text/characters.h"
#include "text/sentences.h"

enum { MAX_ANNOTATORS = 64 };

typedef struct {
    size_t start, end;      // bytes
    const char *correction; // NULL if the error was only marked
} Change;

typedef GEC_LIST(Change) Changes; // left to right

typedef struct {
    const char *text;
    size_t line;
    Changes by[MAX_ANNOTATORS];
    bool has_annotated[MAX_ANNOTATORS];
    int n_annotators; // the highest number, plus 1
} Essay;

typedef GEC_LIST(size_t) Offsets;

static bool push_offset(Offsets *offsets, size_t offset, GecArena *arena, GecError *err)
{
    size_t *slot = GEC_PUSH(arena, offsets, err);
    if (slot)
        *slot = offset;
    return slot;
}

static bool parse_changes(json_t *edits, Offsets characters, GecArena *arena, Changes *changes, GecError *err)
{
    json_int_t start, end, last_end = 0;
    for (size_t i = 0; i < json_array_size(edits); i++, last_end = end) {
        json_t *text;
        if (json_unpack(json_array_get(edits, i), "[IIo]", &start, &end, &text) != 0 ||
            !(json_is_string(text) || json_is_null(text)))
            return gec_fail(err, "an edit is [start, end, correction]");
        if (start < last_end || end < start || (size_t)end >= characters.count)
            return gec_fail(err,
                            "the edit from %lld to %lld lies outside the text, or before the last one's end",
                            start, end);
        Change *change = GEC_PUSH(arena, changes, err);
        if (!change)
            return false;
        *change = (Change){characters.items[start], characters.items[end], NULL};
        if (json_is_string(text) &&
            !(change->correction = gec_arena_printf(arena, err, "%s", json_string_value(text))))
            return false;
    }
    return true;
}

static bool unpack_essay(json_t *json, GecArena *arena, Essay *essay, GecError *err)
{
    json_t *all = NULL, *edits;
    if (!gec_json_unpack(json, err, "{ss s?o}", "text", &essay->text, "edits", &all) &&
        gec_is_out_of_memory(err))
        return false;
    if (!json_is_array(all))
        return gec_fail(err, "an essay is a JSON object with \"text\" and \"edits\"");
    Offsets characters = {0};
    const char *cursor = essay->text = gec_arena_printf(arena, err, "%s", essay->text);
    do {
        if (!cursor || !push_offset(&characters, cursor - essay->text, arena, err))
            return false;
    } while (gec_utf8_next(&cursor));
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_int_t number;
        if (json_unpack(json_array_get(all, i), "[Io]", &number, &edits) != 0 || !json_is_array(edits) ||
            number < 0 || number >= MAX_ANNOTATORS || essay->has_annotated[number])
            return gec_fail(err,
                            "\"edits\" holds [annotator, [edit, ...]], once for each annotator from 0 to %d",
                            MAX_ANNOTATORS - 1);
        essay->has_annotated[number] = true;
        essay->n_annotators = GEC_MAX(essay->n_annotators, (int)number + 1);
        if (!parse_changes(edits, characters, arena, &essay->by[number], err))
            return false;
    }
    return true;
}

static bool parse_essay(const GecInput *input, size_t index, GecArena *arena, Essay *essay, GecError *err)
{
    json_error_t fault;
    json_t *json;
    const char *line = input->lines.items[index];
    if (!gec_json_parse(line, strlen(line), JSON_REJECT_DUPLICATES, &json, &fault, err))
        return false;
    *essay = (Essay){.line = index + 1};
    bool ok = json ? unpack_essay(json, arena, essay, err)
                   : gec_fail(err, "this is not JSON, with one essay a line: %s", fault.text);
    json_decref(json);
    return ok || gec_fail_within(err, "%s:%zu", input->name, essay->line);
}

// The text from `start` to `end`, with changes that lie within it.
static char *rewritten(const char *text, size_t start, size_t end, const Change *changes, size_t count,
                       GecArena *arena, GecError *err)
{
    size_t size_bytes = end - start + 1;
    for (size_t i = 0; i < count; i++)
        size_bytes += changes[i].correction ? strlen(changes[i].correction) : 0;
    char *result = GEC_NEW(arena, char, size_bytes, err), *out = result;
    for (const Change *change = changes; result && change < changes + count; change++) {
        if (change->correction) {
            out = stpcpy(mempcpy(out, text + start, change->start - start), change->correction);
            start = change->end;
        }
    }
    if (result)
        memcpy(out, text + start, end - start);
    return result;
}

static bool add_paragraph(const Essay *essay, size_t start, size_t end, size_t *n_used, GecArena *arena,
                          GecReferences *paragraphs, GecError *err)
{
    size_t count = GEC_MAX(essay->n_annotators, 1);
    const char **versions = GEC_NEW(arena, const char *, count, err);
    GecReference paragraph = {
        gec_arena_strndup(arena, essay->text + start, end - start, err), {versions, count}, essay->line};
    if (!versions || !paragraph.source)
        return false;
    for (size_t a = 0; a < count; a++) {
        size_t first = n_used[a];
        while (n_used[a] < essay->by[a].count && essay->by[a].items[n_used[a]].end <= end)
            n_used[a]++;
        if ((essay->has_annotated[a] || !essay->n_annotators) &&
            !(versions[a] = rewritten(essay->text, start, end, essay->by[a].items + first, n_used[a] - first,
                                      arena, err)))
            return false;
    }
    if (gec_is_blank(paragraph.source))
        return true;
    GecReference *slot = GEC_PUSH(arena, paragraphs, err);
    if (slot)
        *slot = paragraph;
    return slot;
}

static bool add_paragraphs(const Essay *essay, GecArena *arena, GecReferences *paragraphs, GecError *err)
{
    size_t length = strlen(essay->text), n_used[MAX_ANNOTATORS] = {0};
    bool *is_edited = GEC_NEW(arena, bool, length + 1, err), ok = is_edited;
    for (int a = 0; ok && a < essay->n_annotators; a++)
        for (const Change *change = essay->by[a].items; change < essay->by[a].items + essay->by[a].count;
             change++)
            memset(is_edited + change->start, true, change->end - change->start);
    for (size_t start = 0, end = 0; ok && end <= length; end++) {
        if (end == length || (essay->text[end] == '\n' && !is_edited[end])) {
            ok = add_paragraph(essay, start, end, n_used, arena, paragraphs, err);
            start = end + 1;
        }
    }
    return ok;
}

bool gec_essays_paragraphs(const GecInput *input, GecArena *arena, GecReferences *paragraphs, GecError *err)
{
    *paragraphs = (GecReferences){0};
    Essay essay;
    for (size_t i = 0; i < input->lines.count; i++)
        if (!gec_is_blank(input->lines.items[i]) &&
            !(parse_essay(input, i, arena, &essay, err) && add_paragraphs(&essay, arena, paragraphs, err)))
            return false;
    return true;
}

typedef struct {
    const Essay *essay;
    GecTextStyle style;
    GecTokens tokens;
    GecM2Block whole; // the essay as one sentence; an edit's `line` is the token whose sentence it joins
    GecArena *arena;
} Tokenized;

// The first token that ends after `offset` or, by their starts, that starts at or after it.
static int token_after(GecTokens tokens, size_t offset, bool by_start)
{
    size_t low = 0, high = tokens.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (by_start ? tokens.items[middle].start >= offset : tokens.items[middle].end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return (int)low;
}

// The tokens that a change touches. One that only removes a space touches those that it joins.
static GecM2Edit span_of(const Tokenized *in, const Change *change)
{
    GecM2Edit span = {.start = token_after(in->tokens, change->start, false),
                      .end = token_after(in->tokens, change->end, true)};
    const GecToken *next = in->tokens.items + span.start;
    if (span.start == span.end && span.start > 0 && (size_t)span.end < in->tokens.count &&
        change->correction && !*change->correction && next[-1].end == change->start &&
        next->start == change->end)
        return (GecM2Edit){.start = span.start - 1, .end = span.end + 1};
    return span;
}

// Between two sentences, an insertion goes with the first if it touches it or is in its paragraph alone.
static size_t anchor_of(const Tokenized *in, GecM2Edit edit, size_t offset)
{
    const GecToken *next = in->tokens.items + edit.start;
    bool looks_back =
        edit.start == edit.end && edit.start > 0 &&
        ((size_t)edit.start == in->tokens.count || offset <= next[-1].end ||
         (offset < next->start && memchr(in->essay->text + offset, '\n', next->start - offset)));
    return edit.start - looks_back;
}

static bool add_edit(Tokenized *in, GecM2Edit edit, const Change *changes, size_t count, GecError *err)
{
    const GecToken *old = in->tokens.items;
    size_t start = changes->start, end = changes[count - 1].end;
    if (edit.start < edit.end) {
        start = GEC_MIN(start, old[edit.start].start);
        end = GEC_MAX(end, old[edit.end - 1].end);
    }
    GecTokens new;
    const char *text = rewritten(in->essay->text, start, end, changes, count, in->arena, err);
    if (!text || !gec_tokenize(in->style, text, in->arena, &new, err))
        return false;
    bool is_marked_only = count == 1 && !changes->correction;
    for (; !is_marked_only &&
           new.count &&edit.start < edit.end &&strcmp(new.items->text, old[edit.start].text) == 0;
         edit.start++)
        new = (GecTokens){new.items + 1, new.count - 1, 0};
    while (!is_marked_only && new.count &&
           edit.start < edit.end &&strcmp(new.items[new.count - 1].text, old[edit.end - 1].text) == 0)
        new.count--, edit.end--;
    if (!is_marked_only && !new.count && edit.start == edit.end)
        return true;
    edit.type = is_marked_only ? "UNK" : edit.start == edit.end ? "M" : new.count ? "R" : "U";
    edit.line = anchor_of(in, edit, changes->start);
    return (edit.correction = gec_tokens_join(new.items, new.count, in->arena, err)) &&
           gec_m2_add_edit(&in->whole, edit, in->arena, err);
}

// Changes that share a token make one edit.
static bool add_edits(Tokenized *in, int annotator, GecError *err)
{
    Changes changes = in->essay->by[annotator];
    for (size_t first = 0, end = 1; first < changes.count; first = end++) {
        GecM2Edit edit = span_of(in, &changes.items[first]), next;
        for (; end < changes.count && (next = span_of(in, &changes.items[end])).start < edit.end; end++)
            edit.end = GEC_MAX(edit.end, next.end);
        edit.annotator = annotator;
        if (!add_edit(in, edit, changes.items + first, end - first, err))
            return false;
    }
    return true;
}

// Appends a block for each sentence, and gives each token the number of its block.
static bool add_blocks(const Tokenized *in, GecM2 *m2, size_t *block_of, GecError *err)
{
    GecSentences sentences;
    bool *starts = GEC_NEW(in->arena, bool, in->tokens.count + 1, err);
    if (!starts || !gec_sentences_split(in->essay->text, in->tokens, GEC_SPLIT_AT_EVERY_STOP, in->arena,
                                        &sentences, err))
        return false;
    for (size_t i = 0; i < sentences.count; i++)
        starts[sentences.items[i].items - in->tokens.items] = true;
    for (size_t i = 0; i < in->whole.edits.count; i++)
        for (int k = in->whole.edits.items[i].start + 1; k < in->whole.edits.items[i].end; k++)
            starts[k] = false;
    GecM2Block *block = NULL;
    for (size_t i = 0; i < in->tokens.count; i++) {
        if (!block || starts[i]) {
            if (!(block = GEC_PUSH(in->arena, &m2->blocks, err)))
                return false;
            *block = (GecM2Block){.source.items = in->whole.source.items + i, .line = in->essay->line};
        }
        block->source.count++;
        block_of[i] = m2->blocks.count - 1;
    }
    return true;
}

static bool add_sentences(Tokenized in, GecM2 *m2, GecError *err)
{
    const Essay *essay = in.essay;
    if (!gec_tokenize(in.style, essay->text, in.arena, &in.tokens, err) ||
        !gec_tokens_words(in.tokens.items, in.tokens.count, in.arena, &in.whole.source, err))
        return false;
    size_t first_block = m2->blocks.count, *block_of = GEC_NEW(in.arena, size_t, in.tokens.count, err);
    bool ok = block_of;
    for (int a = 0; ok && in.tokens.count && a < essay->n_annotators; a++)
        ok = add_edits(&in, a, err);
    ok = ok && (!in.tokens.count || add_blocks(&in, m2, block_of, err));
    for (size_t i = 0; ok && i < in.whole.edits.count; i++) {
        GecM2Edit edit = in.whole.edits.items[i];
        GecM2Block *block = &m2->blocks.items[block_of[edit.line]];
        int offset = (int)(block->source.items - in.whole.source.items);
        edit.start -= offset;
        edit.end -= offset;
        edit.line = essay->line;
        ok = gec_m2_add_edit(block, edit, in.arena, err);
    }
    for (GecM2Block *block = m2->blocks.items + first_block; block < m2->blocks.items + m2->blocks.count;
         block++)
        for (int a = 0; ok && a < essay->n_annotators; a++)
            if (essay->has_annotated[a] && !(block->edits.count && gec_m2_has_annotator(block, a)))
                ok = gec_m2_add_edit(block, (GecM2Edit){-1, -1, "noop", "-NONE-", a, .line = essay->line},
                                     in.arena, err);
    return ok;
}

bool gec_essays_sentences(const GecInput *input, GecTextStyle style, GecArena *arena, GecM2 *m2,
                          GecError *err)
{
    *m2 = (GecM2){.name = input->name};
    Essay essay;
    for (size_t i = 0; i < input->lines.count; i++)
        if (!gec_is_blank(input->lines.items[i]) &&
            !(parse_essay(input, i, arena, &essay, err) &&
              add_sentences((Tokenized){&essay, style, .arena = arena}, m2, err)))
            return false;
    return true;
}
