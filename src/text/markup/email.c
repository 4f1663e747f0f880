// An e-mail or a mailbox. Only the writer's own plain text is prose: not the headers, quotations, signature,
// or attachments.
#include <ctype.h>
#include <string.h>

#include "text/markup/formats.h"
#include "text/markup/lines.h"
#include "text/markup/plain.h"

typedef struct {
    GecProse *prose;
    bool is_multipart, is_signed;
    bool is_prose; // the part at hand
    bool is_quoted_printable;
    const char *own; // where the writer's lines began, or NULL
} Scan;

static bool is_header(GecTextLine line)
{
    const char *at = line.start;
    while (at < line.end && (isalnum((unsigned char)*at) || *at == '-'))
        at++;
    return at > line.start && at < line.end && *at == ':' && at[1] != '/';
}

static bool starts_message(GecTextLine line)
{
    return strncmp(line.start, "From ", 5) == 0 && is_header(gec_text_line_at(gec_text_line_next(line)));
}

static bool goes_on_with_headers(GecTextLine line)
{
    return is_header(line) || (gec_line_indent(line) && !gec_line_is_blank(line));
}

static const char *read_headers(Scan *scan, const char *at)
{
    scan->is_prose = true;
    scan->is_quoted_printable = false;
    for (GecTextLine line; goes_on_with_headers(line = gec_text_line_at(at)); at = gec_text_line_next(line)) {
        if (gec_line_starts_with(line, "content-type:")) {
            scan->is_multipart |= gec_line_has(line, "multipart/");
            scan->is_signed |= gec_line_has(line, "multipart/signed");
            scan->is_prose &= gec_line_has(line, "text/plain");
        }
        bool is_encoding = gec_line_starts_with(line, "content-transfer-encoding:");
        scan->is_quoted_printable |= is_encoding && gec_line_has(line, "quoted-printable");
        scan->is_prose &=
            !(is_encoding && gec_line_has(line, "base64")) &&
            !(gec_line_starts_with(line, "content-disposition:") && gec_line_has(line, "attachment"));
    }
    scan->is_prose &= !scan->is_signed;
    return at;
}

// What follows is a signature, a patch, signed text, or somebody else's message.
static bool ends_own_text(GecTextLine line)
{
    GecTextLine next = gec_text_line_at(gec_text_line_next(line));
    return (gec_line_starts_with(line, "--") &&
            (gec_line_is_blank((GecTextLine){line.start + 2, line.end}) || gec_line_has(line, " message") ||
             gec_line_has(line, "BEGIN PGP"))) ||
           gec_line_starts_with(line, "diff -") ||
           (gec_line_starts_with(line, "--- ") && gec_line_starts_with(next, "+++ ")) ||
           gec_line_starts_with(line, "Begin forwarded message") ||
           (gec_line_starts_with(line, "From: ") && is_header(next));
}

// "On Monday, Pat wrote:" may be wrapped.
static bool is_quotation(GecTextLine line)
{
    GecTextLine next = gec_text_line_at(gec_text_line_next(line));
    return gec_line_starts_with(gec_line_unindented(line), ">") || gec_line_ends_with(line, "wrote:") ||
           gec_line_ends_with(line, "writes:") ||
           (gec_line_starts_with(line, "On ") && gec_line_ends_with(next, "wrote:") &&
            !gec_line_starts_with(next, "On "));
}

// Its '=' stand for bytes and join lines.
static bool is_encoded(GecTextLine line, GecTextLine before)
{
    return memchr(line.start, '=', line.end - line.start) || gec_line_ends_with(before, "=");
}

static void end_own_lines(Scan *scan, const char *end)
{
    if (scan->own)
        gec_scan_plain(scan->prose, &(GecPlainState){.n_lines = 1}, scan->own, end, true);
    gec_prose_cut(scan->prose);
    scan->own = NULL;
}

void gec_scan_email(GecProse *prose)
{
    Scan scan = {prose, .is_prose = true};
    const char *at = prose->source;
    GecTextLine before = {at, at};
    if (is_header(gec_text_line_at(at)))
        at = read_headers(&scan, at);
    while (*at) {
        GecTextLine line = gec_text_line_at(at);
        const char *next = gec_text_line_next(line);
        bool is_new = gec_line_is_blank(before) && starts_message(line);
        bool is_boundary = scan.is_multipart && gec_line_starts_with(line, "--") &&
                           line.end - line.start > 2 && line.start[2] != ' ';
        bool starts_part = is_boundary && is_header(gec_text_line_at(next));
        scan.is_prose &= !ends_own_text(line) && !is_boundary;
        if (is_new || !scan.is_prose || is_quotation(line) ||
            (scan.is_quoted_printable && is_encoded(line, before)))
            end_own_lines(&scan, at);
        else if (!scan.own)
            scan.own = at;
        if (is_new)
            scan.is_multipart = scan.is_signed = false;
        at = is_new || starts_part ? read_headers(&scan, next) : next;
        before = line;
    }
    end_own_lines(&scan, at);
}
