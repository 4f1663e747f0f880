#include "text/markup/inline.h"

#include <ctype.h>
#include <string.h>

#include "text/characters.h"
#include "text/markup/tags.h"
#include "text/protect.h"

enum { MAX_ATOM_BYTES = 1000 }; // within which a closing mark is looked for, so that time stays linear

// Where a scan stands. Nothing may be taken from `limit` on.
typedef struct {
    GecProse *prose;
    const char *first, *at, *limit;
    const char **plain_until; // no name starts before there
} Cursor;

// Joiners are left in, since they belong to the spelling of Persian and of emoji.
static bool is_invisible(int32_t code_point)
{
    return code_point > 0x7F ? u_charType(code_point) == U_FORMAT_CHAR && code_point != 0x200C &&
                                   code_point != 0x200D && code_point < 0xE0000
                             : code_point && code_point < ' ' && !gec_is_space(code_point);
}

static bool starts_with(Cursor cursor, const char *prefix)
{
    return (size_t)(cursor.limit - cursor.at) >= strlen(prefix) &&
           memcmp(cursor.at, prefix, strlen(prefix)) == 0;
}

static const char *skip(const char *at, const char *limit, const char *characters)
{
    while (at < limit && strchr(characters, *at))
        at++;
    return at;
}

static const char *skip_name(const char *at, const char *limit)
{
    while (at < limit && (isalnum((unsigned char)*at) || *at == '_'))
        at++;
    return at;
}

// Just past `closer`, or NULL.
static const char *find(const char *at, const char *limit, const char *closer)
{
    const char *found = at < limit ? memmem(at, limit - at, closer, strlen(closer)) : NULL;
    return found ? found + strlen(closer) : NULL;
}

static const char *skip_brackets(const char *at, const char *limit, char closer)
{
    char opener = *at;
    for (int depth = 0; at < limit; at++)
        if (!(depth += (*at == opener) - (*at == closer)))
            return at + 1;
    return NULL;
}

static bool follows_word(Cursor cursor)
{
    int32_t before = gec_character_before(cursor.first, cursor.at);
    return gec_is_letter_or_digit(before) && !gec_is_unspaced(before);
}

// An apostrophe typed as a backtick opens nothing. reStructuredText ends a link with underscores.
static const char *end_of_code(Cursor cursor)
{
    const char *inside = skip(cursor.at, cursor.limit, "`");
    size_t length = inside - cursor.at;
    if (length > 3 || follows_word(cursor) || (length == 1 && isspace((unsigned char)*inside)))
        return NULL;
    const char *end = find(inside, cursor.limit, &"```"[3 - length]);
    return end ? skip(end, cursor.limit, "_") : NULL;
}

// Pandoc's rule tells "$x$" from "$5 or $6". "$ x $" counts too.
static const char *end_of_dollars(Cursor cursor)
{
    const char *at = cursor.at, *end;
    if (starts_with(cursor, "$$"))
        return find(at + 2, cursor.limit, "$$");
    if (starts_with(cursor, "${") || starts_with(cursor, "$("))
        if ((end = skip_brackets(at + 1, cursor.limit, at[1] == '{' ? '}' : ')')) && *end != '$')
            return end;
    end = find(at + 1, cursor.limit, "$");
    bool is_price = cursor.at > cursor.first && isdigit((unsigned char)at[-1]);
    if (end && !is_price && !isdigit((unsigned char)*end) &&
        (at[1] == ' ' ? end[-2] == ' ' && !isdigit((unsigned char)at[2]) : !isspace((unsigned char)end[-2])))
        return end;
    return isalpha((unsigned char)at[1]) || at[1] == '_' ? skip_name(at + 1, cursor.limit) : NULL;
}

// As printf, Python, Ruby, Qt, Objective-C and batch files have them.
static const char *end_of_percent(Cursor cursor)
{
    const char *at = cursor.at + 1, *limit = cursor.limit;
    if (at == limit || (cursor.at > cursor.first && isdigit((unsigned char)at[-2])))
        return NULL;
    if (*at == '{')
        return skip_brackets(at, limit, '}');
    if (*at == '(' && !(at = skip_brackets(at, limit, ')')))
        return NULL;
    const char *type = skip(at, limit, "0123456789$#+-.*"), *end = skip_name(type, limit);
    if (end == type && type < limit && strchr("@%", *type))
        return type + 1;
    while (end == type && end > at && !isdigit((unsigned char)end[-1]))
        end = --type;
    return end == cursor.at + 1 ? NULL : end + (end < limit && *end == '%');
}

static const char *end_of_command(Cursor cursor)
{
    const char *at = cursor.at + 1, *end = skip_name(at, cursor.limit);
    if (starts_with(cursor, "\\(") || starts_with(cursor, "\\["))
        return find(at, cursor.limit, *at == '(' ? "\\)" : "\\]");
    if (end == at)
        return at < cursor.limit && ispunct((unsigned char)*at) ? at + 1 : NULL;
    for (const char *next = end; next && (end = next) < cursor.limit && strchr("{[", *end);)
        next = skip_brackets(end, cursor.limit, *end == '{' ? '}' : ']');
    return end;
}

// ":name", ":smile:", and reStructuredText's ":ref:`a`".
static const char *end_of_colon(Cursor cursor)
{
    if (cursor.at > cursor.first && !strchr(" \t\n(\"'", cursor.at[-1]))
        return NULL;
    const char *end = cursor.at;
    while (end + 1 < cursor.limit && *end == ':' && islower((unsigned char)end[1]))
        end = skip_name(end + 1, cursor.limit);
    if (end == cursor.at || end == cursor.limit || *end != ':')
        return end > cursor.at + 2 ? end : NULL;
    const char *code = end[1] == '`' ? find(end + 2, cursor.limit, "`") : NULL;
    return code ? code : end + 1;
}

// Org's =verbatim= and ~code~, and reStructuredText's |name|.
static const char *end_of_delimited(Cursor cursor)
{
    const char *end = follows_word(cursor) || isspace((unsigned char)cursor.at[1])
                          ? NULL
                          : find(cursor.at + 2, cursor.limit, (char[]){*cursor.at, '\0'});
    return end && !isspace((unsigned char)end[-2]) && !isalnum((unsigned char)*end) ? end : NULL;
}

static const char *end_of_atom(Cursor cursor)
{
    switch (*cursor.at) {
    case '`':
        return end_of_code(cursor);
    case '$':
        return end_of_dollars(cursor);
    case '%':
        return end_of_percent(cursor);
    case '\\':
        return end_of_command(cursor);
    case ':':
        return end_of_colon(cursor);
    case '{':
        return skip_brackets(cursor.at, cursor.limit, '}');
    case '=':
    case '~':
    case '|':
        return end_of_delimited(cursor);
    case '<':
        return cursor.at[1] && strchr("%?", cursor.at[1])
                   ? find(cursor.at + 2, cursor.limit, (char[]){cursor.at[1], '>', '\0'})
                   : NULL;
    case '[':
        return starts_with(cursor, "[[") || starts_with(cursor, "[!") || starts_with(cursor, "[@")
                   ? skip_brackets(cursor.at, cursor.limit, ']')
                   : NULL;
    default:
        return NULL;
    }
}

// Comments, footnote marks, a link's target, and the marks of emphasis.
static const char *end_of_hidden(Cursor cursor)
{
    if (starts_with(cursor, "<!--"))
        return find(cursor.at + 4, cursor.limit, "-->");
    if (starts_with(cursor, "[^") || starts_with(cursor, "[fn:"))
        return find(cursor.at, cursor.limit, "]");
    if (*cursor.at == '(' && cursor.at > cursor.first && cursor.at[-1] == ']')
        return skip_brackets(cursor.at, cursor.limit, ')');
    const char *end = skip(cursor.at, cursor.limit, "*_");
    int32_t before = gec_character_before(cursor.first, cursor.at),
            after = end < cursor.limit ? gec_first_character(end) : 0;
    bool is_alone = (!before || gec_is_space(before)) && (!after || gec_is_space(after));
    return end > cursor.at && !is_alone && !(gec_is_letter_or_digit(before) && gec_is_letter_or_digit(after))
               ? end
               : NULL;
}

// An address, path, option or identifier, from the start of a word.
static const char *end_of_name(Cursor cursor)
{
    const char *start = cursor.at, *end = start;
    if (start < *cursor.plain_until || follows_word(cursor) ||
        !(isalnum((unsigned char)*start) || strchr("@#/~.-", *start)))
        return NULL;
    while (end < cursor.limit && isgraph((unsigned char)*end) && !strchr("<>\"`{}\\$", *end) &&
           !(*end == '&' && gec_entity_length(end, cursor.limit)) && strncmp(end, "](", 2) != 0)
        end++;
    if (gec_is_url(start, end - start))
        end = gec_end_of_url(end, cursor.limit);
    while (end > start && strchr(".,;:!?'*_])", end[-1]) &&
           !(end[-1] == ')' && memchr(start, '(', end - start)))
        end--;
    size_t length = end - start, n_slashes = 0;
    bool has_mark = false;
    for (const char *at = start; at < end; at++) {
        n_slashes += *at == '/';
        has_mark |= strchr("_@#=^|", *at) ||
                    (at + 1 < end && (strncmp(at, "::", 2) == 0 || strncmp(at, "()", 2) == 0));
    }
    bool starts_word = start == cursor.first || isspace((unsigned char)start[-1]) || start[-1] == '(';
    bool is_option = *start == '-' && isalpha((unsigned char)start[1 + (start[1] == '-')]) &&
                     (start[1] == '-' || length == 2);
    bool is_path = n_slashes && (!isalnum((unsigned char)*start) || end[-1] == '/');
    if (length < 2 || (!isalnum((unsigned char)*start) && !starts_word))
        return NULL;
    if (has_mark || is_option || is_path || gec_is_url(start, length) ||
        gec_names_host_or_file(start, length))
        return end;
    *cursor.plain_until = end;
    return NULL;
}

// Each of these returns where it leaves off, or NULL if the text at the cursor is not its kind.

static const char *take_entity(Cursor cursor)
{
    GecProse *prose = cursor.prose;
    size_t length = *cursor.at == '&' ? gec_entity_length(cursor.at, cursor.limit) : 0;
    GecEntityText decoded;
    if (!length || (prose->has_failed |= !gec_entity_decode(cursor.at, length, &decoded, prose->err)))
        return NULL;
    int32_t character = gec_first_character(decoded.text);
    if (!character)
        gec_prose_add_opaque(prose, cursor.at, cursor.at + length);
    else if (gec_is_space(character))
        gec_prose_add_space(prose, cursor.at, cursor.at + length);
    else if (!is_invisible(character))
        gec_prose_add_fixed(prose, cursor.at, cursor.at + length, decoded.text);
    return cursor.at + length;
}

// An unknown tag is mostly a placeholder, as in "cp <file> ."
static const char *take_tag(Cursor cursor)
{
    GecWrittenTag tag = *cursor.at == '<' ? gec_read_tag(cursor.at, cursor.limit) : (GecWrittenTag){0};
    if (!tag.end)
        return NULL;
    GecTagRole role = gec_tag_role(tag.name);
    bool hides_content = role == GEC_TAG_WORD || role == GEC_TAG_ASIDE || role == GEC_TAG_CODE_BLOCK;
    const char *closed =
        hides_content && !tag.is_end_tag ? gec_find_end_tag(tag.name, tag.end, cursor.limit) : NULL;
    const char *end = closed ? closed : tag.end;
    if (role == GEC_TAG_WORD || tag.name == GUMBO_TAG_UNKNOWN) {
        if (!tag.is_end_tag)
            gec_prose_add_opaque(cursor.prose, cursor.at, end);
    } else if (role != GEC_TAG_PHRASE && role != GEC_TAG_ASIDE) {
        gec_prose_cut(cursor.prose);
    }
    return end;
}

static const char *take_markup(Cursor cursor)
{
    const char *end = take_entity(cursor);
    if (end || (end = end_of_hidden(cursor)) || (end = take_tag(cursor)))
        return end;
    if ((end = end_of_atom(cursor)) || (end = end_of_name(cursor)))
        gec_prose_add_opaque(cursor.prose, cursor.at, end);
    return end;
}

static const char *take_white_space(Cursor cursor)
{
    const char *end = skip(cursor.at, cursor.limit, " \t\r\n");
    if (end == cursor.at)
        return NULL;
    bool breaks_line = memchr(cursor.at, '\n', end - cursor.at) || memchr(cursor.at, '\r', end - cursor.at);
    (breaks_line ? gec_prose_add_space : gec_prose_add_text)(cursor.prose, cursor.at, end);
    return end;
}

// A run of one mark is taken whole, so that it is looked at once.
static const char *take_character(Cursor cursor)
{
    const char *end = cursor.at;
    int32_t character = gec_utf8_next(&end);
    if (character < 0x80 && strchr("`*_.-#@/=~|:", character))
        end = skip(end, cursor.limit, (char[]){(char)character, '\0'});
    if (!is_invisible(character))
        gec_prose_add_text(cursor.prose, cursor.at, end);
    return end;
}

void gec_scan_inline(GecProse *prose, const char *start, const char *end)
{
    const char *plain_until = start;
    for (Cursor cursor = {prose, start, start, end, &plain_until}; cursor.at < end && !prose->has_failed;) {
        Cursor near = cursor;
        near.limit = cursor.at + GEC_MIN(end - cursor.at, (ptrdiff_t)MAX_ATOM_BYTES);
        const char *next = take_white_space(cursor);
        if (!next && prose->masks)
            next = take_markup(near);
        cursor.at = next ? next : take_character(cursor);
    }
}
