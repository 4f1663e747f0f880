// Whatever a corrector does to a random document, its markup parses as it did. The parsers here share nothing
// with our scanners but md4c and Gumbo.
#include <ctype.h>
#include <md4c.h>

#include "proofread/vandal.h"
#include "text/markup/tags.h"

enum { N_DOCUMENTS = 400 };

typedef struct {
    const char *markup;
    const char *const *blocks, *const *words; // each '@' in a block becomes a sentence
    const char *(*tree)(const char *text);
} Format;

static const char *pick(GecRandom *random, const char *const *items)
{
    size_t count = 0;
    while (items[count])
        count++;
    return items[gec_draw_below(random, count)];
}

static const char *random_document(GecRandom *random, const Format *kind)
{
    static const char *const PLAIN[] = {"we",   "go",      "The", "cat",        "don't", "home,", "far.",
                                        "(so)", "\"yes\"", "a",   "well-known", "7",     NULL};
    const char *text = "";
    for (int n_blocks = 0; n_blocks < 4; n_blocks++)
        for (const char *at = pick(random, kind->blocks); *at; at++) {
            for (size_t n_left = *at == '@' ? 2 + gec_draw_below(random, 9) : 0; n_left; n_left--)
                text = format("%s%s%s", text, pick(random, gec_draw_below(random, 4) ? PLAIN : kind->words),
                              n_left > 1 ? " " : "");
            text = *at == '@' ? text : format("%s%c", text, *at);
        }
    return text;
}

static void check_format(const Format *kind)
{
    GecRandom random = {.key = 5};
    Vandal vandal = {.edit = edit_at_random, .random = {.key = 6}};
    int n_changed = 0;
    for (int i = 0; i < N_DOCUMENTS; i++) {
        const char *text = random_document(&random, kind), *output = vandalised(&vandal, kind->markup, text);
        if (strcmp(kind->tree(text), kind->tree(output)) != 0)
            fail_msg("this:\n%s\nbecame:\n%s", text, output);
        size_t n_lines[2] = {0};
        for (int side = 0; side < 2; side++)
            for (const char *at = side ? output : text; (at = strchr(at, '\n')); at++)
                n_lines[side]++;
        assert_int_equal(n_lines[0], n_lines[1]);
        n_changed += strcmp(text, output) != 0;
    }
    assert_true(n_changed > N_DOCUMENTS / 2);
}

static int note_block(MD_BLOCKTYPE type, void *detail, void *tree)
{
    (void)detail;
    *(const char **)tree = format("%s B%d", *(const char **)tree, type);
    return 0;
}

static int note_span(MD_SPANTYPE type, void *detail, void *tree)
{
    MD_ATTRIBUTE target = type == MD_SPAN_A ? ((MD_SPAN_A_DETAIL *)detail)->href : (MD_ATTRIBUTE){.text = ""};
    *(const char **)tree = format("%s S%d%.*s", *(const char **)tree, type, (int)target.size, target.text);
    return 0;
}

static int note_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE length, void *tree)
{
    if (type != MD_TEXT_NORMAL)
        *(const char **)tree = format("%s T%d%.*s", *(const char **)tree, type, (int)length, text);
    return 0;
}

static const char *markdown_tree(const char *text)
{
    const char *tree = "";
    MD_PARSER parser = {0,
                        MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_TASKLISTS,
                        note_block,
                        note_block,
                        note_span,
                        note_span,
                        .text = note_text};
    assert_int_equal(md_parse(text, strlen(text), &parser, &tree), 0);
    return tree;
}

static void markdown_keeps_its_tree(void **state)
{
    (void)state;
    check_format(&(Format){"markdown",
                           (const char *[]){"@\n\n", "@\n@\n", "## @\n", "@\n===\n", "- @\n  @\n- [ ] @\n\n",
                                            "> @\n> @\n\n", "```\n@\n```\n", "\n    @\n\n", "@  \n@\n\n",
                                            "\n| @ | @ |\n|---|---|\n| @ | @ |\n\n", "\n[the cat]: x\n\n",
                                            "\n<div>\n@\n</div>\n\n", NULL},
                           (const char *[]){"*we go*", "**far.**", "_(a) b_", "`a b`", "[we go](a/b)",
                                            "[the cat]", "![a b](c)", "&amp;", "\\*", "<b>go</b>", "~~a b~~",
                                            "<https://a.org>", "*", "-", "1.", "<", "x**y**", NULL},
                           markdown_tree});
}

static const char *node_tree(const GumboNode *node, bool is_literal)
{
    if (node->type != GUMBO_NODE_ELEMENT)
        return is_literal || node->type == GUMBO_NODE_COMMENT ? node->v.text.text : "";
    const GumboElement *element = &node->v.element;
    const char *tree = format("(%d%.*s", element->tag, (int)element->original_tag.length,
                              element->original_tag.length ? element->original_tag.data : "");
    is_literal |=
        element->tag == GUMBO_TAG_CODE || element->tag == GUMBO_TAG_PRE || element->tag == GUMBO_TAG_SCRIPT;
    for (unsigned i = 0; i < element->children.length; i++)
        tree = format("%s%s", tree, node_tree(element->children.data[i], is_literal));
    return format("%s)", tree);
}

static const char *html_tree(const char *text)
{
    GecError err;
    return node_tree(gec_html_parse(text, strlen(text), test_arena(), &err)->root, false);
}

static void html_keeps_its_tree(void **state)
{
    (void)state;
    check_format(
        &(Format){"html",
                  (const char *[]){"<p>@</p>\n", "<p class='a b'>@\n  @\n", "<h2>@</h2>",
                                   "<ul><li>@<li>@</ul>\n", "<pre>@</pre>", "<script>we go</script>",
                                   "<!-- we go -->", "<table><tr><td>@</td>@</table>", "<b><p>@</b>@", NULL},
                  (const char *[]){"<i>we go</i>", "<a href=\"a b\">far.</a>", "<code>a b</code>", "&amp;",
                                   "a&nbsp;b", "<br>", "<img alt='a b'>", "< (b", "</x>", "&", NULL},
                  html_tree});
}

// The commands, groups, comments and formulas, in order. Escaped characters are text.
static const char *latex_tree(const char *text)
{
    const char *tree = "";
    while (*text) {
        size_t length = *text == '%'   ? strcspn(text, "\n")
                        : *text == '$' ? 2 + strcspn(text + 1, "$")
                                       : strchr("{}&#_^~\n", *text) != NULL;
        for (bool is_command = *text == '\\' && isalpha((unsigned char)text[1]); is_command;)
            is_command = isalpha((unsigned char)text[++length]);
        if (strncmp(text, "\\ref", 4) == 0 || strncmp(text, "\\begin{verbatim}", 16) == 0)
            length = 1 + strcspn(text + 1, text[1] == 'r' ? "}" : "!");
        tree = length ? format("%s%.*s", tree, (int)length, text) : tree;
        text += length ? length : 1 + (*text == '\\');
    }
    return tree;
}

static void latex_keeps_its_tree(void **state)
{
    (void)state;
    check_format(&(Format){"latex",
                           (const char *[]){"@\n\n", "@\n@\n", "\\section{@}\n",
                                            "\\begin{itemize}\n\\item @\n\\end{itemize}\n", "@ % we go\n",
                                            "@\\footnote{@} @\n",
                                            "\\begin{verbatim}\nwe go!\n\\end{verbatim}\n", NULL},
                           (const char *[]){"\\emph{we go}", "{\\bf far.}", "$a + b$", "a~\\ref{b c}",
                                            "\\LaTeX,b", "``a b''", "5\\%", "\\dots", "a---b", NULL},
                           latex_tree});
}

// The quotations, the signature, and where the paragraphs are.
static const char *email_tree(const char *text)
{
    const char *tree = "", *signature = strstr(text, "\n-- \n");
    for (const char *line = text; *line && (!signature || line <= signature); line += strcspn(line, "\n") + 1)
        tree = format("%s%.*s\n", tree, *line == '>' ? (int)strcspn(line, "\n") : *line != '\n',
                      *line == '>' ? line : "x");
    return format("%s%s", tree, signature ? signature : "");
}

static void email_keeps_its_tree(void **state)
{
    (void)state;
    check_format(&(Format){
        "email", (const char *[]){"@\n\n", "@\n@\n", "@\n@\n@\n\n", "> @\n> @\n", "@\n-- \n@\n", NULL},
        (const char *[]){"a@b.org", "*we go*", "https://a.org/b", "(> a)", "-", NULL}, email_tree});
}

#define LITERALS "<i>", "</i>", "&amp;", "$a + b$", "%(a)s", "%d", "{a b}", "{{ a }}", "`a b`", "${a}", "\\n"

static const char *text_tree(const char *text)
{
    static const char *const KEPT[] = {LITERALS, "select a from b", "00:00:01,000 --> 00:00:03,000",
                                       "#+END_SRC", "```"};
    const char *tree = "";
    for (; *text; text++)
        for (size_t i = 0; i < GEC_COUNT(KEPT); i++)
            if (strncmp(text, KEPT[i], strlen(KEPT[i])) == 0)
                tree = format("%s %s", tree, KEPT[i]);
    return tree;
}

static void plain_text_keeps_its_literals(void **state)
{
    (void)state;
    check_format(
        &(Format){"text",
                  (const char *[]){"@\n\n", "@\n@\n\n", "1\n00:00:01,000 --> 00:00:03,000\n@\n\n",
                                   "#+BEGIN_SRC\nselect a from b\n#+END_SRC\n", "```\nselect a from b\n```\n",
                                   "So::\n\n  select a from b\n\n", NULL},
                  (const char *[]){LITERALS, NULL}, text_tree});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markdown_keeps_its_tree),       cmocka_unit_test(html_keeps_its_tree),
        cmocka_unit_test(latex_keeps_its_tree),          cmocka_unit_test(email_keeps_its_tree),
        cmocka_unit_test(plain_text_keeps_its_literals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
