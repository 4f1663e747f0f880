#include "serve/findings.h"

#include "base/random.h"
#include "support/support.h"

static GecFindingList findings_of(const char *text, const int32_t *origins, GecEdit *edits, size_t count)
{
    GecError err;
    GecFindingList findings;
    for (size_t i = 0; i < count; i++)
        edits[i].type = "R:OTHER";
    assert_ok(
        gec_findings_make(text, origins, (GecEdits){edits, .count = count}, test_arena(), &findings, &err));
    return findings;
}

static const char *shown(const char *text, GecFindingList findings)
{
    const char *all = "";
    for (const GecFinding *one = findings.items; findings.count && one < findings.items + findings.count;
         one++)
        all = format("%s[%.*s>%s]", all, (int)(one->end - one->start), text + one->start, one->replacement);
    return all;
}

#define EDIT(from, to, text)                                                                                 \
    {                                                                                                        \
        .start = (from), .end = (to), .replacement = (text)                                                  \
    }
#define SHOWN(text, origins, ...)                                                                            \
    shown(text, findings_of(text, origins, (GecEdit[]){__VA_ARGS__}, GEC_COUNT(((GecEdit[]){__VA_ARGS__}))))

static void an_insertion_lies_over_its_neighbour(void **state)
{
    (void)state;
    assert_string_equal(SHOWN("Well I am", NULL, EDIT(4, 4, ",")), "[Well>Well,]");
    assert_string_equal(SHOWN("I saw café", NULL, EDIT(6, 6, "a ")), "[café>a café]");
    assert_string_equal(SHOWN("a\ncat", NULL, EDIT(2, 2, "\"")), "[cat>\"cat]");
    assert_string_equal(SHOWN("我喜欢你", NULL, EDIT(3, 3, "很")), "[我>我很]");
    assert_string_equal(SHOWN("I cant go", NULL, EDIT(4, 6, "n't")), "[cant>can't]");
}

static void edits_that_meet_are_one_finding(void **state)
{
    (void)state;
    assert_string_equal(SHOWN("he go home", NULL, EDIT(3, 5, "goes"), EDIT(5, 5, ",")), "[go>goes,]");
    assert_string_equal(SHOWN("he go home", NULL, EDIT(0, 2, "He"), EDIT(3, 5, "goes")), "[he>He][go>goes]");
    assert_string_equal(SHOWN("a b\nc d", NULL, EDIT(2, 3, "x"),
                              {.start = 4, .end = 5, .replacement = "y", .continues = true}),
                        "[b\nc>x\ny]");
}

static void no_finding_covers_markup(void **state)
{
    (void)state;
    const int32_t origins[] = {0, 1, 2, 10, 11, 20, GEC_NO_ORIGIN}; // "he <b>go</b> <x>"
    assert_string_equal(SHOWN("he go X", origins, EDIT(3, 5, "goes")), "[go>goes]");
    assert_string_equal(SHOWN("he go X", origins, EDIT(0, 5, "go he"), EDIT(6, 7, "Y")), "");
    assert_string_equal(SHOWN("he go X", origins, EDIT(5, 5, ",")), "[go>go,]");
}

static void findings_spell_what_their_edits_do(void **state)
{
    (void)state;
    static const char *const PARTS[] = {"a", "word", " ", " ", ",", "é", "🐙", "我", "\n", ""};
    GecRandom random = {.key = 1};
    GecError err;
    for (int round = 0; round < 2000; round++) {
        const char *text = "";
        GecEdit edits[12];
        size_t count = 0;
        for (int part = 0; part < 12; part++) {
            const char *old = PARTS[gec_draw_below(&random, GEC_COUNT(PARTS))],
                       *new = PARTS[gec_draw_below(&random, 8)];
            if (*old != '\n' && !gec_draw_below(&random, 4))
                edits[count++] = (GecEdit)EDIT(strlen(text) + 1, strlen(text) + 1 + strlen(old), new);
            text = format("%s%s%s", text, old, *old == '\n' ? "x" : "");
        }
        text = format("x%s", text);
        GecFindingList findings = findings_of(text, NULL, edits, count);
        GecEdit again[12];
        for (size_t i = 0; i < findings.count; i++) {
            const GecFinding *one = &findings.items[i];
            assert_true(one->start < one->end && (!i || one[-1].end < one->start));
            again[i] = (GecEdit)EDIT(one->start, one->end, one->replacement);
        }
        assert_string_equal(
            gec_edits_apply((GecEdits){again, .count = findings.count}, text, test_arena(), &err),
            gec_edits_apply((GecEdits){edits, .count = count}, text, test_arena(), &err));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_insertion_lies_over_its_neighbour),
        cmocka_unit_test(edits_that_meet_are_one_finding),
        cmocka_unit_test(no_finding_covers_markup),
        cmocka_unit_test(findings_spell_what_their_edits_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
