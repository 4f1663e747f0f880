#include "text/markup/tags.h"

#include <ctype.h>
#include <setjmp.h>
#include <string.h>

#include "base/choice.h"

enum { MAX_ENTITY_BYTES = 33 };

static bool is_among(const char *names, GumboTag tag)
{
    return tag < GUMBO_TAG_UNKNOWN && gec_choice_index(names, gumbo_normalized_tagname(tag)) >= 0;
}

GecTagRole gec_tag_role(GumboTag tag)
{
    static const char *const NAMES[] = {
        [GEC_TAG_HEADING] = "h1|h2|h3|h4|h5|h6|title|th|caption|summary|legend|label|button|option|dt",
        [GEC_TAG_ITEM] = "li|td|dd|figcaption",
        [GEC_TAG_BREAK] = "br",
        [GEC_TAG_PHRASE] = ("a|abbr|acronym|b|bdi|bdo|big|blink|cite|data|dfn|em|font|i|ins|mark|nobr|q|ruby|"
                            "s|small|span|strike|strong|time|u|wbr"),
        [GEC_TAG_WORD] = "code|kbd|samp|tt|var|sub|math|svg|img|input|output|object|meter|progress",
        [GEC_TAG_ASIDE] = "sup|del|rt|rp|template",
        [GEC_TAG_CODE_BLOCK] =
            "script|style|pre|textarea|listing|xmp|plaintext|iframe|noembed|noframes|address",
    };
    for (GecTagRole role = GEC_TAG_HEADING; role < GEC_COUNT(NAMES); role++)
        if (is_among(NAMES[role], tag))
            return role;
    return GEC_TAG_BLOCK;
}

bool gec_tag_is_void(GumboTag tag)
{
    return is_among("area|base|br|col|embed|frame|hr|img|input|link|meta|param|source|track|wbr", tag);
}

GecWrittenTag gec_read_tag(const char *start, const char *limit)
{
    GecWrittenTag tag = {.is_end_tag = start[1] == '/'};
    const char *name = start + 1 + tag.is_end_tag, *at = name;
    if (name >= limit || !isalpha((unsigned char)*name))
        return tag;
    while (at < limit && !strchr(" \t\r\n\f/<>", *at))
        at++;
    tag.name = gumbo_tagn_enum(name, at - name);
    for (char last = '\0'; at < limit && *at != '<' && *at != '>'; at++) {
        bool is_space = isspace((unsigned char)*at);
        tag.n_attributes += !is_space && (isspace((unsigned char)at[-1]) || strchr("/\"'", at[-1]));
        if (last == '=' && (*at == '"' || *at == '\'') && !(at = memchr(at + 1, *at, limit - at - 1)))
            return tag;
        last = is_space ? last : *at;
    }
    tag.end = at < limit && *at == '>' ? at + 1 : NULL;
    tag.closes_itself = at[-1] == '/';
    return tag;
}

const char *gec_find_end_tag(GumboTag name, const char *start, const char *limit)
{
    for (const char *at = start; (at = memmem(at, limit - at, "</", 2)); at++) {
        GecWrittenTag tag = gec_read_tag(at, limit);
        if (tag.end && tag.name == name)
            return tag.end;
    }
    return NULL;
}

typedef struct {
    GecArena *arena;
    GecError *err;
    jmp_buf escape; // Gumbo does not check its allocations
} Allocator;

static void *allocate(void *context, size_t size_bytes)
{
    Allocator *allocator = context;
    void *memory = gec_arena_alloc(allocator->arena, size_bytes, 1, allocator->err);
    if (!memory)
        longjmp(allocator->escape, 1);
    return memory;
}

static void keep(void *context, void *memory)
{
    (void)context, (void)memory;
}

const GumboOutput *gec_html_parse(const char *text, size_t length, GecArena *arena, GecError *err)
{
    Allocator allocator = {.arena = arena, .err = err};
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = allocate;
    options.deallocator = keep;
    options.userdata = &allocator;
    options.max_errors = 0;
    if (setjmp(allocator.escape))
        return NULL;
    return gumbo_parse_with_options(&options, text, length);
}

size_t gec_entity_length(const char *start, const char *limit)
{
    const char *name = start + 1 + (start[1] == '#'), *at = name;
    while (at < limit && at - start < MAX_ENTITY_BYTES && isalnum((unsigned char)*at))
        at++;
    return at > name && at < limit && *at == ';' ? at + 1 - start : 0;
}

static const GumboNode *last_leaf(const GumboNode *node)
{
    while (node->type == GUMBO_NODE_ELEMENT && node->v.element.children.length)
        node = node->v.element.children.data[node->v.element.children.length - 1];
    return node;
}

bool gec_entity_decode(const char *start, size_t length, GecEntityText *decoded, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    const char *page = arena ? gec_arena_printf(arena, err, "x%.*s", (int)length, start) : NULL;
    const GumboOutput *tree = page ? gec_html_parse(page, length + 1, arena, err) : NULL;
    *decoded = (GecEntityText){0};
    const char *text = tree ? last_leaf(tree->root)->v.text.text + 1 : "";
    if (strlen(text) < sizeof decoded->text && (!text[0] || !strchr(text + 1, ';')))
        stpcpy(decoded->text, text);
    gec_arena_free(arena);
    return tree;
}
