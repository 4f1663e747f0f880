#include "text/markup/plain.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/choice.h"
#include "text/characters.h"
#include "text/markup/formats.h"
#include "text/markup/inline.h"
#include "text/markup/lines.h"

enum { CODE_INDENT = 4, MIN_WRAP_WIDTH = 30, MAX_WRAP_WIDTH = 120 };

typedef enum {
    BACKTICKS,
    TILDES,
    LONG_FENCE,
    ORG_BLOCK,
    ELEMENT,
    COMMENT,
    ENVIRONMENT,
    FORMULA,
    FRONT_MATTER,
    N_BLOCK_KINDS
} BlockKind;

// A literal block, and the text that ends it.
typedef struct {
    BlockKind kind;
    char closer[sizeof((GecPlainState){0}).closer]; // empty if there is no block
} Block;

typedef struct {
    GecProse *prose;
    GecPlainState *state;
    GEC_LIST(GecTextLine) lines;
    bool are_last;
    size_t searched[N_BLOCK_KINDS]; // no block of the kind ends before this line, so time stays linear
} Scan;

GEC_PRINTF(2) static Block block_until(BlockKind kind, const char *format, ...)
{
    Block block = {.kind = kind};
    va_list args;
    va_start(args, format);
    vsnprintf(block.closer, sizeof block.closer, format, args);
    va_end(args);
    return block;
}

// "~~~ Part two ~~~" is an ornament.
static Block fence_at(GecTextLine line)
{
    line = gec_line_unmarked(line);
    size_t length = strspn(line.start, *line.start == '~' ? "~" : "`");
    if (length < 3 || memchr(line.start + length, *line.start, line.end - line.start - length))
        return (Block){0};
    return block_until(length > 3           ? LONG_FENCE
                       : *line.start == '~' ? TILDES
                                            : BACKTICKS,
                       "%.*s", (int)length, line.start);
}

static Block block_at(GecTextLine whole, bool is_first)
{
    GecTextLine line = gec_line_unindented(whole);
    const char *text = line.start;
    if (is_first && (gec_is_listed("---|+++", text, line.end - text)))
        return block_until(FRONT_MATTER, "%.3s", text);
    if (gec_line_starts_with(line, "#+begin_") && !gec_line_starts_with(line, "#+begin_quote"))
        return block_until(ORG_BLOCK, "#+end_");
    static const char *const ELEMENTS[] = {"script", "style", "pre"};
    for (size_t i = 0; *text == '<' && i < GEC_COUNT(ELEMENTS); i++)
        if (gec_line_starts_with((GecTextLine){text + 1, line.end}, ELEMENTS[i]) &&
            strchr(" >", text[1 + strlen(ELEMENTS[i])]))
            return block_until(ELEMENT, "</%s", ELEMENTS[i]);
    if (gec_line_starts_with(line, "<!--"))
        return block_until(COMMENT, "-->");
    size_t length = gec_line_starts_with(line, "\\begin{") ? strcspn(text + 7, "}\n") : 0;
    if (length && !gec_latex_holds_prose(text + 7, length))
        return block_until(ENVIRONMENT, "\\end{%.*s}", (int)length, text + 7);
    if (gec_line_starts_with(line, "$$") || gec_line_starts_with(line, "\\["))
        return block_until(FORMULA, *text == '$' ? "$$" : "\\]");
    return fence_at(whole);
}

static bool closes(GecTextLine line, const char *closer)
{
    if (!strchr("`~", *closer) && strcmp(closer, "---") != 0)
        return gec_line_has(line, closer);
    line = gec_line_unquoted(line);
    return gec_line_starts_with(line, closer) &&
           gec_line_is_blank(
               (GecTextLine){line.start + strspn(line.start, (char[]){*closer, '\0'}), line.end});
}

// Each of these returns how many lines it has taken from `first` on, or 0 if it must see more.

static size_t take_block(Scan *scan, size_t first, Block block)
{
    GecTextLine opener = gec_line_unindented(scan->lines.items[first]);
    if (block.kind >= ELEMENT && block.kind <= FORMULA &&
        gec_line_has((GecTextLine){opener.start + 2, opener.end}, block.closer))
        return 1;
    GecTextLine whole = scan->lines.items[first];
    size_t max_indent =
        block.kind > LONG_FENCE
            ? SIZE_MAX
            : gec_line_indent(whole) + (gec_line_unmarked(whole).start - opener.start) + CODE_INDENT;
    size_t limit = GEC_MIN(scan->lines.count, first + GEC_MAX_BLOCK_LINES),
           *next = &scan->searched[block.kind];
    for (*next = GEC_MAX(*next, first + 1); *next < limit; ++*next)
        if (closes(scan->lines.items[*next], block.closer) &&
            gec_line_indent(scan->lines.items[*next]) < max_indent)
            return *next - first + 1;
    bool is_too_long = limit - first == GEC_MAX_BLOCK_LINES;
    if (!is_too_long && !scan->are_last)
        return 0;
    GecPlainState *state = scan->state;
    state->is_in_code = block.kind != FRONT_MATTER;
    if (is_too_long && state->is_in_code)
        memcpy(state->closer, block.closer, sizeof state->closer);
    if (block.kind <= LONG_FENCE && !state->open_fence_line)
        state->open_fence_line = state->n_lines + 1;
    return 1;
}

// reStructuredText's directives own the indented lines below them. An admonition's are prose.
static bool starts_directive(GecTextLine line)
{
    line = gec_line_unindented(line);
    return gec_line_starts_with(line, ".. ") &&
           !gec_is_listed("note|tip|hint|warning|caution|important|attention|seealso", line.start + 3,
                          strcspn(line.start + 3, ":\n"));
}

// Essays indent their paragraphs, and letters their greetings, so the indent alone shows nothing.
static bool is_literal(GecPlainState *state, GecTextLine line)
{
    size_t indent = gec_line_indent(line);
    if (*state->closer && closes(line, state->closer)) {
        *state->closer = '\0';
        state->is_in_code = false;
        return true;
    }
    state->is_in_patch =
        gec_line_starts_with(line, "@@ -") || (state->is_in_patch && strchr(" +-\\", *line.start));
    if (state->is_in_patch || (state->literal_indent && indent >= state->literal_indent))
        return true;
    state->literal_indent = starts_directive(line) ? indent + 1 : 0;
    state->is_in_code &= !(gec_line_ends_sentence(line) && !gec_line_is_code(line) &&
                           !memchr(line.start, '#', line.end - line.start));
    bool is_item = gec_line_unmarked(line).start != gec_line_unindented(line).start &&
                   *gec_line_unindented(line).start != '#';
    state->is_indented_code = indent >= CODE_INDENT && ((state->last_width && state->is_indented_code) ||
                                                        !(is_item || gec_line_looks_like_prose(line)));
    GecTextLine text = gec_line_unindented(line);
    state->is_in_message = gec_line_starts_with(text, "msg") || (state->is_in_message && *text.start == '"');
    return state->is_in_code || state->is_indented_code || (state->is_in_message && *text.start == '"');
}

static size_t count_quote_marks(GecTextLine line)
{
    size_t count = 0;
    for (const char *at = line.start, *text = gec_line_unquoted(line).start; at < text; at++)
        count += *at == '>';
    return count;
}

static bool has_columns(GecTextLine line)
{
    line = gec_line_unmarked(line);
    return gec_line_has(line, "    ") || gec_line_has(line, "\t");
}

static bool may_go_on(GecTextLine line)
{
    return !gec_line_ends_sentence(line) && !gec_line_ends_with(line, "::") &&
           *gec_line_unquoted(line).start != '#' && !has_columns(line);
}

// Unlike a list of names.
static bool is_running_text(GecTextLine line)
{
    int lead = 0;
    for (const char *at = line.start; at < line.end; at++)
        lead +=
            *at == ' ' ? u_islower(gec_first_character(at + 1)) - u_isupper(gec_first_character(at + 1)) : 0;
    return lead > 0;
}

// A short line before a capital is a heading or a greeting. A wrapped one had no room for the next word.
static bool goes_on(const GecProse *prose, GecTextLine line, GecTextLine next)
{
    GecTextLine text = gec_line_unquoted(next), value;
    if (text.start == text.end || gec_line_unmarked(next).start != text.start ||
        count_quote_marks(line) != count_quote_marks(next) || gec_line_is_rule(next) ||
        gec_line_is_rule(line) || has_columns(next) ||
        (prose->masks && (*block_at(next, false).closer || gec_line_is_code(next))))
        return false;
    size_t width = gec_line_width(line),
           n_next = gec_line_width((GecTextLine){text.start, text.start + strcspn(text.start, " \r\n")});
    bool is_wrapped = width >= MIN_WRAP_WIDTH && width <= MAX_WRAP_WIDTH &&
                      width + 1 + n_next > gec_line_width(next) && is_running_text(line);
    return is_wrapped || (u_islower(gec_first_character(text.start)) && !gec_line_has_value(next, &value) &&
                          (width >= MIN_WRAP_WIDTH || !gec_line_ends_with(line, ",")));
}

static void add_paragraph(GecProse *prose, const GecTextLine *lines, size_t count)
{
    const char *start = gec_line_unmarked(*lines).start, *marker = gec_line_unquoted(*lines).start;
    gec_prose_next(prose, start == marker ? GEC_PARAGRAPH : *marker == '#' ? GEC_HEADING : GEC_ITEM);
    for (size_t i = 1; count_quote_marks(*lines) && i < count; i++) {
        gec_scan_inline(prose, start, lines[i - 1].end);
        gec_prose_add_break(prose, lines[i - 1].end, start = gec_line_unquoted(lines[i]).start);
    }
    gec_scan_inline(prose, start, lines[count - 1].end);
}

// A title may not outgrow the rule under it, so it is left alone.
static size_t take_paragraph(Scan *scan, size_t first)
{
    const GecTextLine *lines = scan->lines.items + first;
    size_t count = 1, n_left = scan->lines.count - first;
    for (; count < GEC_MAX_BLOCK_LINES && may_go_on(lines[count - 1]); count++) {
        if (count == n_left && !scan->are_last)
            return 0;
        if (count == 1 && count < n_left && gec_line_is_rule(lines[1]) && scan->prose->masks)
            return 1;
        if (count == n_left || !goes_on(scan->prose, lines[count - 1], lines[count]))
            break;
    }
    add_paragraph(scan->prose, lines, count);
    if (gec_line_ends_with(lines[count - 1], "::"))
        scan->state->literal_indent = gec_line_indent(lines[count - 1]) + 1;
    return count;
}

static size_t take_lines(Scan *scan, size_t first)
{
    GecTextLine line = scan->lines.items[first], value;
    GecProse *prose = scan->prose;
    if (gec_line_is_blank(line))
        return 1;
    if (!prose->masks)
        return take_paragraph(scan, first);
    size_t title_width = scan->state->follows_words ? scan->state->last_width : 0;
    if (title_width && *line.start == '~' && gec_line_is_rule(line) && gec_line_width(line) >= title_width &&
        !scan->state->is_in_code && !*scan->state->closer)
        return 1; // an underline, and no fence
    bool was_in_block = *scan->state->closer || scan->state->literal_indent || scan->state->is_in_patch;
    bool is_code = is_literal(scan->state, line);
    Block block = is_code && was_in_block ? (Block){0} : block_at(line, !scan->state->n_lines);
    if (*block.closer || is_code || gec_line_is_code(line)) {
        gec_prose_cut(prose);
        return *block.closer ? take_block(scan, first, block) : 1;
    }
    if (!gec_line_has_value(line, &value))
        return take_paragraph(scan, first);
    if (value.start) {
        gec_prose_next(prose, GEC_ITEM);
        prose->current.is_string = value.start[-1] == '"';
        gec_scan_inline(prose, value.start, value.end);
    }
    return 1;
}

const char *gec_scan_plain(GecProse *prose, GecPlainState *state, const char *start, const char *end,
                           bool are_last)
{
    Scan scan = {prose, state, .are_last = are_last};
    for (const char *at = start; at < end && !prose->has_failed;) {
        GecTextLine *line = GEC_PUSH(prose->arena, &scan.lines, prose->err);
        if (!(prose->has_failed = !line))
            at = gec_text_line_next(*line = gec_text_line_at(at));
    }
    for (size_t i = 0, n_taken; i < scan.lines.count && !prose->has_failed; i += n_taken) {
        GecPlainState before = *state;
        if (!(n_taken = take_lines(&scan, i))) {
            *state = before;
            return scan.lines.items[i].start;
        }
        state->n_lines += n_taken;
        GecTextLine last = scan.lines.items[i + n_taken - 1];
        state->last_width = gec_line_is_blank(last) ? 0 : gec_line_width(last);
        state->follows_words = gec_has_letter(last.start, last.end - last.start);
    }
    return end;
}
