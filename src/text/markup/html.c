// HTML, through Gumbo, which keeps each text node's place in the source.
#include <string.h>

#include "base/choice.h"
#include "text/markup/formats.h"
#include "text/markup/inline.h"
#include "text/markup/tags.h"

enum { MAX_ATTRIBUTES = 512 };

static void refuse_depth(GecProse *prose, const char *place)
{
    gec_prose_refuse(prose, place, "the markup is nested deeper than the limit of %d", GEC_MAX_MARKUP_DEPTH);
}

typedef struct {
    GumboTag items[GEC_MAX_MARKUP_DEPTH + 1];
    int count;
} OpenTags;

static void follow_tag(OpenTags *open, GecWrittenTag tag)
{
    bool ends_its_like =
        gec_choice_index("p|a|li|dt|dd|td|th|tr|option", gumbo_normalized_tagname(tag.name)) >= 0;
    for (int i = open->count - 1; i >= 0 && (tag.is_end_tag || ends_its_like); i--) {
        if (open->items[i] == tag.name) {
            open->count = i;
            break;
        }
        if (!tag.is_end_tag &&
            gec_choice_index("ul|ol|dl|table", gumbo_normalized_tagname(open->items[i])) >= 0)
            break;
    }
    if (!tag.is_end_tag && !gec_tag_is_void(tag.name) &&
        !(tag.closes_itself && tag.name == GUMBO_TAG_UNKNOWN))
        open->items[open->count++] = tag.name;
}

// Gumbo's time grows with the square of the depth, and of a tag's attributes, so these are counted first.
static void check_limits(GecProse *prose)
{
    const char *limit = prose->source + prose->length;
    OpenTags open = {0};
    for (const char *at = prose->source; at && !prose->has_failed && (at = strchr(at, '<'));) {
        GecWrittenTag tag = gec_read_tag(at, limit);
        if (tag.end)
            follow_tag(&open, tag);
        if (open.count > GEC_MAX_MARKUP_DEPTH)
            refuse_depth(prose, at);
        if (tag.end && tag.n_attributes > MAX_ATTRIBUTES)
            gec_prose_refuse(prose, at, "the tag has more than the limit of %d attributes", MAX_ATTRIBUTES);
        bool is_raw =
            tag.end && !tag.is_end_tag && (tag.name == GUMBO_TAG_SCRIPT || tag.name == GUMBO_TAG_STYLE);
        open.count -= is_raw;
        at = is_raw                        ? gec_find_end_tag(tag.name, tag.end, limit)
             : strncmp(at, "<!--", 4) == 0 ? strstr(at, "-->")
             : tag.end                     ? tag.end
                                           : at + 1;
    }
}

static bool has_attribute(const GumboElement *element, const char *name, const char *value)
{
    const GumboAttribute *attribute = gumbo_get_attribute(&element->attributes, name);
    return attribute && strcasecmp(attribute->value, value) == 0;
}

static GecTagRole role_of(const GumboElement *element)
{
    GecTagRole role = gec_tag_role(element->tag);
    if (has_attribute(element, "translate", "no") || has_attribute(element, "spellcheck", "false"))
        return role == GEC_TAG_PHRASE || role == GEC_TAG_WORD ? GEC_TAG_WORD : GEC_TAG_CODE_BLOCK;
    return role;
}

static void add_text(GecProse *prose, GumboStringPiece text)
{
    size_t offset = (uintptr_t)text.data - (uintptr_t)prose->source;
    if (offset < prose->length && text.length <= prose->length - offset)
        gec_scan_inline(prose, text.data, text.data + text.length);
}

static void walk(GecProse *prose, const GumboNode *node, GecPassageRole outer, int depth)
{
    if (node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE)
        add_text(prose, node->v.text.original_text);
    if (node->type != GUMBO_NODE_ELEMENT || prose->has_failed)
        return;
    const GumboElement *element = &node->v.element;
    const char *place = prose->source + GEC_MIN((size_t)element->start_pos.offset, prose->length);
    GecTagRole role = role_of(element);
    if (depth > 2 * GEC_MAX_MARKUP_DEPTH) // the parser adds elements of its own
        refuse_depth(prose, place);
    if (role == GEC_TAG_WORD)
        gec_prose_add_opaque(prose, place, place);
    if (role == GEC_TAG_BREAK || role == GEC_TAG_CODE_BLOCK ||
        (role == GEC_TAG_BLOCK && element->tag == GUMBO_TAG_UNKNOWN))
        gec_prose_cut(prose);
    if (role >= GEC_TAG_WORD || role == GEC_TAG_BREAK)
        return;
    GecPassageRole own = role == GEC_TAG_HEADING ? GEC_HEADING : role == GEC_TAG_ITEM ? GEC_ITEM : outer;
    if (role != GEC_TAG_PHRASE)
        gec_prose_next(prose, own);
    for (unsigned i = 0; i < element->children.length; i++)
        walk(prose, element->children.data[i], own, depth + 1);
    if (role != GEC_TAG_PHRASE)
        gec_prose_next(prose, outer);
}

void gec_scan_html(GecProse *prose)
{
    check_limits(prose);
    if (prose->has_failed)
        return;
    GecArena *arena = gec_arena_new(prose->err);
    const GumboOutput *tree = arena ? gec_html_parse(prose->source, prose->length, arena, prose->err) : NULL;
    if (tree)
        walk(prose, tree->root, GEC_PARAGRAPH, 0);
    prose->has_failed |= !tree;
    gec_arena_free(arena);
}
