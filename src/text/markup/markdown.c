// CommonMark with GitHub's extensions, through md4c. Its callbacks point into the source.
#include <md4c.h>
#include <string.h>

#include "base/random.h"
#include "text/markup/formats.h"
#include "text/markup/inline.h"
#include "text/markup/tags.h"

typedef struct {
    GecProse *prose;
    const char *start, *end; // text that is yet to be scanned, since md4c gives it in bits
    bool is_after_break;
    int depth;
    int n_items;        // that enclose the place at hand
    int n_opaque;       // likewise, of code, mathematics and images
    bool is_in_code;    // a block of it, or of HTML
    bool is_in_element; // whose content is hidden, as <code>'s is
    GumboTag element;
} Scan;

static void flush(Scan *scan)
{
    gec_scan_inline(scan->prose, scan->start, scan->end);
    scan->start = scan->end;
}

static void move_to(Scan *scan, const char *start)
{
    size_t n_between = start - scan->end;
    if (!n_between || (scan->is_after_break && strspn(scan->end, " \t\r\n") >= n_between)) {
        scan->end = start;
    } else {
        flush(scan);
        if (scan->is_after_break)
            gec_prose_add_break(scan->prose, scan->end, start);
        scan->start = scan->end = start;
    }
    scan->is_after_break = false;
}

static void add_opaque(Scan *scan, const char *start, const char *end)
{
    move_to(scan, start);
    flush(scan);
    gec_prose_add_opaque(scan->prose, start, end);
    scan->start = scan->end = end;
}

// Returns whether it has taken the tag.
static bool take_element(Scan *scan, const char *start, const char *end)
{
    GecWrittenTag tag = *start == '<' ? gec_read_tag(start, end) : (GecWrittenTag){0};
    if (scan->is_in_element) {
        scan->is_in_element = !(tag.end && tag.is_end_tag && tag.name == scan->element);
        return true;
    }
    GecTagRole role = gec_tag_role(tag.name);
    if (!tag.end || tag.is_end_tag || tag.closes_itself || gec_tag_is_void(tag.name) || role < GEC_TAG_WORD)
        return !tag.end; // a comment, or a part of a tag that spans lines
    if (role != GEC_TAG_ASIDE)
        add_opaque(scan, start, end);
    scan->is_in_element = true;
    scan->element = tag.name;
    return true;
}

static int on_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE length, void *context)
{
    Scan *scan = context;
    GecProse *prose = scan->prose;
    if (type == MD_TEXT_SOFTBR)
        scan->is_after_break |= !scan->n_opaque && !scan->is_in_element;
    if (type == MD_TEXT_BR) {
        flush(scan);
        gec_prose_cut(prose);
    }
    bool is_in_source = (uintptr_t)text >= (uintptr_t)scan->end &&
                        (uintptr_t)text < (uintptr_t)(prose->source + prose->length);
    if (!is_in_source || scan->is_in_code ||
        (type == MD_TEXT_HTML && take_element(scan, text, text + length)) || scan->is_in_element)
        return prose->has_failed;
    if (scan->n_opaque) {
        add_opaque(scan, text, text + length);
    } else if (type == MD_TEXT_NORMAL && length == 1 && text > scan->end && text[-1] == '\\') {
        move_to(scan, text - 1);
        flush(scan);
        gec_prose_add_fixed(prose, text - 1, text + 1, (char[]){*text, '\0'});
        scan->start = scan->end = text + 1;
    } else {
        move_to(scan, text);
        scan->end = text + length;
    }
    return prose->has_failed;
}

static int note(Scan *scan, int event, int step)
{
    GecProse *prose = scan->prose;
    prose->events = gec_random_key(prose->events, 2 * event + (step > 0));
    if ((scan->depth += step) > GEC_MAX_MARKUP_DEPTH)
        gec_prose_refuse(prose, scan->end + strspn(scan->end, "\r\n"),
                         "the markup is nested deeper than the limit of %d", GEC_MAX_MARKUP_DEPTH);
    return prose->has_failed;
}

static int on_block(Scan *scan, MD_BLOCKTYPE type, int step)
{
    flush(scan);
    scan->is_after_break = scan->is_in_element = false;
    scan->n_items += type == MD_BLOCK_LI || type == MD_BLOCK_TD ? step : 0;
    scan->is_in_code = step > 0 && (type == MD_BLOCK_CODE || type == MD_BLOCK_HTML);
    scan->prose->current.is_cut |= scan->is_in_code;
    bool is_heading = step > 0 && (type == MD_BLOCK_H || type == MD_BLOCK_TH);
    gec_prose_next(scan->prose, is_heading ? GEC_HEADING : scan->n_items ? GEC_ITEM : GEC_PARAGRAPH);
    return note(scan, 2 * type, step);
}

static int on_span(Scan *scan, MD_SPANTYPE type, int step)
{
    if (type == MD_SPAN_CODE || type == MD_SPAN_IMG || type == MD_SPAN_LATEXMATH_DISPLAY ||
        type == MD_SPAN_LATEXMATH)
        scan->n_opaque += step;
    return note(scan, 2 * type + 1, step);
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *context)
{
    (void)detail;
    return on_block(context, type, 1);
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *context)
{
    (void)detail;
    return on_block(context, type, -1);
}

static int enter_span(MD_SPANTYPE type, void *detail, void *context)
{
    (void)detail;
    return on_span(context, type, 1);
}

static int leave_span(MD_SPANTYPE type, void *detail, void *context)
{
    (void)detail;
    return on_span(context, type, -1);
}

static bool is_line_of(const char *line, const char *marks)
{
    return strncmp(line, marks, 3) == 0 && strchr("\n", line[3 + strspn(line + 3, " \t\r")]);
}

// YAML between "---", or TOML between "+++".
static const char *skip_front_matter(const char *source)
{
    if (!is_line_of(source, "---") && !is_line_of(source, "+++"))
        return source;
    for (const char *line = source; (line = strchr(line, '\n'));)
        if (is_line_of(++line, source) || is_line_of(line, "..."))
            return strchrnul(line, '\n');
    return source;
}

void gec_scan_markdown(GecProse *prose)
{
    const MD_PARSER parser = {.flags = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_TASKLISTS |
                                       MD_FLAG_LATEXMATHSPANS,
                              .enter_block = enter_block,
                              .leave_block = leave_block,
                              .enter_span = enter_span,
                              .leave_span = leave_span,
                              .text = on_text};
    const char *body = skip_front_matter(prose->source);
    Scan scan = {prose, body, .end = body};
    if (md_parse(body, strlen(body), &parser, &scan) != 0 && !prose->has_failed)
        prose->has_failed = !gec_fail(prose->err, "out of memory");
}
