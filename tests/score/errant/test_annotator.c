#include <stdlib.h>

#include "base/lines.h"
#include "data/corpus/m2.h"
#include "score/errant/annotator.h"
#include "support/support.h"

static GecAnnotator *annotators[3];

static int open_annotators(void **state)
{
    (void)state;
    GecError err;
    for (GecLanguage language = 0; language < GEC_COUNT(annotators); language++)
        assert_ok(annotators[language] = gec_annotator_open(language, &err));
    return 0;
}

static int close_annotators(void **state)
{
    (void)state;
    for (size_t i = 0; i < GEC_COUNT(annotators); i++)
        gec_annotator_close(annotators[i]);
    return 0;
}

static GecWords split(GecLanguage language, const char *text)
{
    GecError err;
    GecWords words;
    assert_ok(gec_language_split(language, text, test_arena(), &words, &err));
    return words;
}

static GecLines read_lines(const char *path)
{
    GecError err;
    GecLines lines = {0};
    assert_ok(gec_lines_read(path, test_arena(), &lines, &err));
    return lines;
}

static GecM2 read_m2(const char *name)
{
    GecError err;
    GecM2 m2;
    assert_ok(gec_m2_read(corpus_path(name), test_arena(), &m2, &err));
    return m2;
}

static const char *correction_of(GecTypedEdit edit, GecWords corrected)
{
    GecError err;
    GecWords words = {corrected.items + edit.corrected_start, edit.corrected_end - edit.corrected_start};
    return gec_words_join(words, test_arena(), &err);
}

static const char *describe(GecTypedEdits edits, GecWords corrected)
{
    const char *text = "";
    for (size_t i = 0; i < edits.count; i++)
        text = format("%s[%zu %zu %s %s]", text, edits.items[i].start, edits.items[i].end,
                      edits.items[i].type, correction_of(edits.items[i], corrected));
    return text;
}

static const char *edits_of(GecLanguage language, const char *source, const char *corrected)
{
    GecError err;
    GecTypedEdits edits;
    GecWords words = split(language, corrected);
    assert_ok(gec_annotate(annotators[language], split(language, source), words, test_arena(), &edits, &err));
    return describe(edits, words);
}

static void our_analysis_reaches_every_type(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"It is a big problem .", "It is a serious problem .", "[3 4 R:ADJ serious]"},
        {"It is the taller tree .", "It is the tallest tree .", "[3 4 R:ADJ:FORM tallest]"},
        {"He ran speedily .", "He ran often .", "[2 3 R:ADV often]"},
        {"Cats and dogs", "Cats or dogs", "[1 2 R:CONJ or]"},
        {"I do n't know", "I do not know", "[2 3 R:CONTR not]"},
        {"Cat sleeps here .", "The cat sleeps here .", "[0 1 M:DET The cat]"},
        {"She sings beautiful .", "She sings beautifully .", "[2 3 R:MORPH beautifully]"},
        {"I met a person .", "I met a teacher .", "[3 4 R:NOUN teacher]"},
        {"I need informations .", "I need information .", "[2 3 R:NOUN:INFL information]"},
        {"I have two child .", "I have two children .", "[3 4 R:NOUN:NUM children]"},
        {"my friends house", "my friend 's house", "[1 2 R:NOUN:POSS friend 's]"},
        {"the sub way", "the subway", "[1 3 R:ORTH subway]"},
        {"He did it at his best .", "He did it well .", "[3 6 R:OTHER well]"},
        {"Look it in .", "Look it up .", "[2 3 R:PART up]"},
        {"We arrived in noon .", "We arrived at noon .", "[2 3 R:PREP at]"},
        {"We did it us .", "We did it ourselves .", "[3 4 R:PRON ourselves]"},
        {"Yes , we agree , we do", "Yes , we agree . We do", "[4 6 R:PUNCT . We]"},
        {"I recieve letters .", "I receive letters .", "[1 2 R:SPELL receive]"},
        {"We make homework .", "We finish homework .", "[1 2 R:VERB finish]"},
        {"I enjoy to swim .", "I enjoy swimming .", "[2 4 R:VERB:FORM swimming]"},
        {"He has go home .", "He has gone home .", "[2 3 R:VERB:FORM gone]"},
        {"He goed home .", "He went home .", "[1 2 R:VERB:INFL went]"},
        {"She go home .", "She goes home .", "[1 2 R:VERB:SVA goes]"},
        {"They will went home .", "They went home .", "[1 2 U:VERB:TENSE ]"},
        {"I only can wait .", "I can only wait .", "[1 3 R:WO can only]"},
        {"We organize it .", "We organized it .", "[1 2 R:VERB:TENSE organized]"},
        {"Nothing changes .", "Nothing changes .", ""},
        {"", "", ""},
        {"", "Go .", "[0 0 M:OTHER Go .]"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_string_equal(edits_of(GEC_LANGUAGE_ENGLISH, cases[i][0], cases[i][1]), cases[i][2]);
}

static void other_languages_get_plain_types(void **state)
{
    (void)state;
    assert_string_equal(
        edits_of(GEC_LANGUAGE_NEUTRAL, "Я знаю що він дуже прийшла", "Я знаю , що він прийшов"),
        "[2 2 M ,][4 6 R прийшов]");
    assert_string_equal(edits_of(GEC_LANGUAGE_CHARACTERS, "我 昨天 去学校的", "昨天我去了学校"),
                        "[0 3 R 昨 天 我][4 4 M 了][6 7 U ]");
    assert_string_equal(edits_of(GEC_LANGUAGE_CHARACTERS, "他因为来", "他所以来"), "[1 3 R 所 以]");
}

static void missing_word_lists_name_their_packages(void **state)
{
    (void)state;
    GecError err;
    const char *before = getenv("GECTRAIN_WORD_LISTS");
    before = format("%s", before ? before : "");
    setenv("GECTRAIN_WORD_LISTS", scratch_path("nowhere"), true);
    GecAnnotator *english = gec_annotator_open(GEC_LANGUAGE_ENGLISH, &err);
    GecAnnotator *neutral = gec_annotator_open(GEC_LANGUAGE_NEUTRAL, &err);
    setenv("GECTRAIN_WORD_LISTS", before, true);
    assert_null(english);
    assert_contains(err.message, "wordnet-base and wbritish-large");
    assert_contains(err.message, "nowhere/wordnet/index.noun");
    assert_non_null(neutral);
    gec_annotator_close(neutral);
}

// From "text lemma tag upos dep head", with any separator.
static GecParsedToken parse_token(char *fields, const char *separator)
{
    const char *field[6];
    for (size_t i = 0; i < GEC_COUNT(field); i++)
        assert_non_null(field[i] = strsep(&fields, separator));
    return (GecParsedToken){field[0], field[1], field[2], field[3], field[4], strtoul(field[5], NULL, 10)};
}

static GecParse parse_side(const char *cell)
{
    GecError err;
    GecWords words = split(GEC_LANGUAGE_ENGLISH, cell);
    GecParsedToken *tokens = GEC_NEW(test_arena(), GecParsedToken, words.count, &err);
    for (size_t i = 0; i < words.count; i++)
        tokens[i] = parse_token(format("%s", words.items[i]), "/");
    return (GecParse){tokens, words.count};
}

// `tools/errant_agreement.py cases` writes such files; set GECTRAIN_ERRANT_CASES to try a larger one.
static void random_pairs_give_the_official_edits(void **state)
{
    (void)state;
    GecError err;
    const char *path = getenv("GECTRAIN_ERRANT_CASES");
    GecLines lines = read_lines(path ? path : "tests/score/errant/official_cases.tsv");
    assert_true(lines.count >= 100);
    for (size_t i = 0; i < lines.count; i++) {
        char *official = lines.items[i];
        GecParse source = parse_side(strsep(&official, "\t")),
                 corrected = parse_side(strsep(&official, "\t"));
        GecTypedEdits edits;
        assert_ok(gec_annotate_parsed(annotators[GEC_LANGUAGE_ENGLISH], source, corrected, test_arena(),
                                      &edits, &err));
        const char *ours = "";
        for (const GecTypedEdit *edit = edits.items; edit < edits.items + edits.count; edit++)
            ours = format("%s%s%zu-%zu>%zu-%zu:%s", ours, *ours ? " " : "", edit->start, edit->end,
                          edit->corrected_start, edit->corrected_end, edit->type);
        if (strcmp(ours, official) != 0)
            fail_msg("line %zu: ours are %s, the official ones %s", i + 1, ours, official);
    }
}

static void spacys_analysis_gives_the_official_edits(void **state)
{
    (void)state;
    GecError err;
    GecLines lines = read_lines(corpus_path("scores/bea-dev.t5-11b.parsed.tsv"));
    GecLines outputs = read_lines(corpus_path("scores/bea-dev.t5-11b.txt"));
    GecM2 official = read_m2("scores/bea-dev.t5-11b.errant.m2");
    size_t n_pairs = 0;
    for (size_t at = 0; at < lines.count; at++, n_pairs++) {
        size_t sentence = strtoul(lines.items[at++] + 1, NULL, 10) - 1;
        GEC_LIST(GecParsedToken) sides[2] = {0};
        for (; at < lines.count && *lines.items[at]; at++) {
            GecParsedToken *token;
            assert_ok(token = GEC_PUSH(test_arena(), &sides[*lines.items[at] == 'H'], &err));
            *token = parse_token(lines.items[at] + 2, "\t");
        }

        GecTypedEdits edits;
        assert_ok(
            gec_annotate_parsed(annotators[GEC_LANGUAGE_ENGLISH], (GecParse){sides[0].items, sides[0].count},
                                (GecParse){sides[1].items, sides[1].count}, test_arena(), &edits, &err));
        const GecM2Block *block = &official.blocks.items[sentence];
        const char *expected = "";
        for (const GecM2Edit *edit = block->edits.items; edit < block->edits.items + block->edits.count;
             edit++)
            expected =
                format("%s[%d %d %s %s]", expected, edit->start, edit->end, edit->type, edit->correction);
        assert_string_equal(describe(edits, split(GEC_LANGUAGE_ENGLISH, outputs.items[sentence])), expected);
    }
    assert_int_equal(n_pairs, 206);
}

typedef struct {
    double n_ours, n_theirs, n_same, n_same_type;
} Agreement;

static Agreement agreement(const char *output_name, const char *m2_name)
{
    GecError err;
    GecLines outputs = read_lines(corpus_path(output_name));
    GecM2 theirs = read_m2(m2_name);
    GecArena *arena = gec_arena_new(&err);
    Agreement counts = {0};
    for (size_t i = 0; i < outputs.count; i++) {
        const GecM2Block *block = &theirs.blocks.items[i];
        GecWords corrected = split(GEC_LANGUAGE_ENGLISH, outputs.items[i]);
        GecTypedEdits edits;
        gec_arena_reset(arena);
        assert_ok(
            gec_annotate(annotators[GEC_LANGUAGE_ENGLISH], block->source, corrected, arena, &edits, &err));
        counts.n_ours += edits.count;
        for (const GecM2Edit *their = block->edits.items; their < block->edits.items + block->edits.count;
             their++) {
            if (gec_m2_is_noop(their) || gec_m2_is_uncorrected(their))
                continue;
            counts.n_theirs++;
            for (const GecTypedEdit *our = edits.items; our < edits.items + edits.count; our++) {
                bool is_same = (int)our->start == their->start && (int)our->end == their->end &&
                               strcmp(correction_of(*our, corrected), their->correction) == 0;
                counts.n_same += is_same;
                counts.n_same_type += is_same && strcmp(our->type, their->type) == 0;
            }
        }
    }
    gec_arena_free(arena);
    return counts;
}

static double f_half(const char *output_name)
{
    Agreement counts = agreement(output_name, "wi+locness/m2/ABCN.dev.gold.bea19.m2");
    return 125 * counts.n_same / (0.25 * counts.n_theirs + counts.n_ours);
}

static void our_analysis_stays_close_to_the_official_one(void **state)
{
    (void)state;
    Agreement counts = agreement("scores/bea-dev.t5-11b.txt", "scores/bea-dev.t5-11b.errant.m2");
    assert_true(counts.n_same >= 0.98 * GEC_MAX(counts.n_theirs, counts.n_ours));
    assert_true(counts.n_same_type >= 0.93 * counts.n_same);
    assert_near(f_half("scores/bea-dev.t5-11b.txt"), 58.72, 0.15);
    assert_near(f_half("scores/bea-dev.bert-gec.txt"), 51.69, 0.15);
}

static void assert_edits_apply(GecTypedEdits edits, GecWords source, GecWords corrected)
{
    size_t i = 0, j = 0;
    for (size_t k = 0; k <= edits.count; k++) {
        size_t start = k < edits.count ? edits.items[k].start : source.count;
        assert_in_range(start, i, source.count);
        assert_int_equal(j + start - i, k < edits.count ? edits.items[k].corrected_start : corrected.count);
        while (i < start)
            assert_string_equal(source.items[i++], corrected.items[j++]);
        if (k < edits.count) {
            i = edits.items[k].end;
            j = edits.items[k].corrected_end;
        }
    }
}

static GecWords looping(const char *start, const char *loop, size_t count)
{
    GecError err;
    GecWords first = split(GEC_LANGUAGE_ENGLISH, start), rest = split(GEC_LANGUAGE_ENGLISH, loop);
    const char **items = GEC_NEW(test_arena(), const char *, count, &err);
    for (size_t i = 0; i < count; i++)
        items[i] = i < first.count ? first.items[i] : rest.items[(i - first.count) % rest.count];
    return (GecWords){items, count};
}

// The official procedure would not finish any of these.
static void looping_hypotheses_finish(void **state)
{
    (void)state;
    GecError err;
    GecArena *arena = gec_arena_new(&err);
    static const char *const loops[] = {"and then it stops .", "the", "-", "a dog 's", "to go", "x , RAINS"};
    for (size_t i = 0; i <= GEC_COUNT(loops); i++) {
        bool is_square = i == GEC_COUNT(loops);
        GecWords source =
            is_square ? looping("", "a b c", 1500) : split(GEC_LANGUAGE_ENGLISH, "Today cold rains");
        GecWords corrected =
            is_square ? looping("", "x y", 1500) : looping("Todays colds rain", loops[i], 50000);
        GecTypedEdits edits;
        gec_arena_reset(arena);
        assert_ok(gec_annotate(annotators[GEC_LANGUAGE_ENGLISH], source, corrected, arena, &edits, &err));
        assert_edits_apply(edits, source, corrected);
    }
    gec_arena_free(arena);
}

static void pairs_past_the_limits_are_refused(void **state)
{
    (void)state;
    GecError err;
    GecTypedEdits edits;
    const GecAnnotator *english = annotators[GEC_LANGUAGE_ENGLISH];
    assert_false(
        gec_annotate(english, looping("", "a", 1), looping("", "b", 50001), test_arena(), &edits, &err));
    assert_contains(err.message, "1 tokens with 50001");
    assert_false(
        gec_annotate(english, looping("", "a", 4000), looping("", "b", 4000), test_arena(), &edits, &err));
    assert_contains(err.message, "4000 tokens with 4000");
    GecWords one = looping("", format("%030000d", 1), 1), other = looping("", format("%030000d", 2), 1);
    assert_false(gec_annotate(english, one, other, test_arena(), &edits, &err));
    assert_contains(err.message, "30000 characters with 30000");
}

static void threads_share_an_annotator(void **state)
{
    (void)state;
    GecWords source = split(GEC_LANGUAGE_ENGLISH, "She go to schools .");
    GecWords corrected = split(GEC_LANGUAGE_ENGLISH, "She goes to school .");
    int n_right = 0;
#pragma omp parallel for num_threads(4) reduction(+ : n_right)
    for (int i = 0; i < 2000; i++) {
        GecError err;
        GecArena *arena = gec_arena_new(&err);
        GecTypedEdits edits;
        n_right += gec_annotate(annotators[GEC_LANGUAGE_ENGLISH], source, corrected, arena, &edits, &err) &&
                   edits.count == 2 && strcmp(edits.items[0].type, "R:VERB:SVA") == 0 &&
                   strcmp(edits.items[1].type, "R:NOUN:NUM") == 0;
        gec_arena_free(arena);
    }
    assert_int_equal(n_right, 2000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_analysis_reaches_every_type),
        cmocka_unit_test(other_languages_get_plain_types),
        cmocka_unit_test(missing_word_lists_name_their_packages),
        cmocka_unit_test(random_pairs_give_the_official_edits),
        cmocka_unit_test(spacys_analysis_gives_the_official_edits),
        cmocka_unit_test(our_analysis_stays_close_to_the_official_one),
        cmocka_unit_test(looping_hypotheses_finish),
        cmocka_unit_test(pairs_past_the_limits_are_refused),
        cmocka_unit_test(threads_share_an_annotator),
    };
    return cmocka_run_group_tests(tests, open_annotators, close_annotators);
}
