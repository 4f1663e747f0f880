#include "base/random.h"
#include "proofread/spacing.h"
#include "support/support.h"

static const char *placed(const char *text, GecEdit edit)
{
    GecError err;
    GecWrittenLine line = {text, .typography = gec_typography_after((GecTypography){0}, text)};
    GecEdits edits = {&edit, 1, 1};
    assert_ok(gec_tokenize(line.style, text, test_arena(), &line.tokens, &err) &&
              gec_edits_place(&edits, &line, test_arena(), &err));
    return gec_edits_apply(edits, text, test_arena(), &err);
}

static void new_tokens_get_the_spaces_and_quotes_of_written_text(void **state)
{
    (void)state;
    const struct {
        const char *text;
        size_t first, end;
        const char *words, *expected;
    } cases[] = {
        {"Well I know.", 1, 1, ",", "Well, I know."},
        {"I  saw the the ferry.", 2, 3, "", "I  saw the ferry."},
        {"So we left.", 0, 1, "", "we left."},
        {"It is well known.", 3, 3, "-", "It is well-known."},
        {"He do know.", 1, 2, "does n't", "He doesn't know."},
        {"It’s Mia book.", 3, 3, "'s", "It’s Mia’s book."},
        {"We left (at noon.", 5, 5, ")", "We left (at noon)."},
        {"\tShe  go\thome", 1, 2, "goes", "\tShe  goes\thome"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_string_equal(
            placed(cases[i].text, (GecEdit){cases[i].first, cases[i].end, .new_words = cases[i].words}),
            cases[i].expected);
}

static const char *add_words(const char *text, const char *words)
{
    return format("%s%s%s", text, *text && *words ? " " : "", words);
}

static const char *random_words(GecRandom *random, size_t count)
{
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = add_words(text, format("%c", (int)('a' + gec_draw_below(random, 4))));
    return text;
}

// Edits meet here in ways that one alignment would merge, such as an insertion beside a deletion.
static void any_edits_of_a_tokenised_line_give_its_correction(void **state)
{
    (void)state;
    GecError err;
    GecRandom random = {.key = 3};
    for (int round = 0; round < 3000; round++) {
        const char *source = "", *expected = "";
        GecEdit items[4];
        GecEdits edits = {items, 0, GEC_COUNT(items)};
        for (size_t part = 0, at = 0; part < GEC_COUNT(items); part++) {
            size_t n_old = gec_draw_below(&random, 3);
            const char *old = random_words(&random, n_old), *new = old;
            if (gec_draw_below(&random, 3)) {
                new = random_words(&random, !n_old + gec_draw_below(&random, 3));
                items[edits.count++] = (GecEdit){at, at + n_old, .new_words = new};
            }
            source = add_words(source, old);
            expected = add_words(expected, new);
            at += n_old;
        }
        if (!*source || !*expected)
            continue;
        GecWrittenLine line = {format("\t%s  ", source), .is_tokenized = true};
        assert_ok(gec_tokens_at_spaces(line.text, test_arena(), &line.tokens, &err) &&
                  gec_edits_place(&edits, &line, test_arena(), &err));
        assert_string_equal(gec_edits_apply(edits, line.text, test_arena(), &err),
                            format("\t%s  ", expected));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_tokens_get_the_spaces_and_quotes_of_written_text),
        cmocka_unit_test(any_edits_of_a_tokenised_line_give_its_correction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
