// What a model reads of each format, and where its edits land.
#include "proofread/messages.h"
#include "proofread/vandal.h"

static const char *read_as(const char *markup, const char *text)
{
    Vandal vandal = {.edit = replace_listed, .rules = (const char *[]){NULL}, .seen = ""};
    assert_string_equal(vandalised(&vandal, markup, text), text);
    return vandal.seen;
}

#define EDITED(markup, text, ...)                                                                            \
    vandalised(&(Vandal){.edit = replace_listed, .rules = (const char *[]){__VA_ARGS__, NULL}}, markup, text)

static const char *case_of(const char *name)
{
    return read_file(format("tests/proofread/cases/%s", name));
}

static void the_model_reads_the_writers_prose_alone(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"text", "subtitles.srt", "Nobody knew the way home .\nIt was late , and we were tired .\n"},
        {"html", "entities.html", "Salt & pepper are on the table .\nIt was late - too late to call .\n"},
        {"text", "entities.html", "Salt & pepper are on the table .\nIt was late - too late to call .\n"},
        {"html", "script.html", "Our customers loves us and they keeps coming back .\n"},
        {"text", "script.html", "Our customers loves us and they keeps coming back .\n"},
        {"latex", "comment.tex", "We study birds .\n"},
        {"text", "comment.tex", "We study birds .\n"},
        {"latex", "interval.tex",
         "The score lies in Delta for every model .\nTake any Sigma in Kappa and compute the loss .\n"},
        {"text", "interval.tex",
         "The score lies in Delta for every model .\nTake any Delta in Sigma and compute the loss .\n"},
        {"latex", "environments.tex", ""},
        {"text", "environments.tex", ""},
        {"markdown", "front-matter.md", "We walks by the river on Sundays .\n"},
        {"text", "front-matter.md", "We walks by the river on Sundays .\n"},
        {"markdown", "indented.md", "To install it :\nfrobnicate is a small tool .\n"},
        {"text", "indented.md", "To install it :\nfrobnicate is a small tool .\n"},
        {"text", "source-block.org", ""},
        {"email", "reply.eml", "I have attached the notes .\n"},
        {"text", "placeholders.txt",
         "Delta users are online now .\nDelta items are in the basket .\nThe Delta is required .\n"},
        {"text", "abbreviations.txt",
         "The avg . score rose last term .\nThe flat is 50 sq . ft . larger than ours .\n"},
        {"text", "soft-hyphen.txt",
         "The university has a wonderful library .\nHis application was successful .\n"},
        {"text", "italian.txt", ""},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_string_equal(read_as(cases[i][0], case_of(cases[i][1])), cases[i][2]);
    assert_contains(read_as("latex", case_of("abstract.tex")),
                    "which outperform the baseline of Delta by 2.3 points ( Sigma ) .\nLet Kappa be an "
                    "sentence and Gamma its score .\n"
                    "Our model , Lambda , use \" soft \" attention - unlike earlier work - and is robust to "
                    "noise , e.g. typos .\n"
                    "As shown in Table Delta , the results is not significant for 50% of the datasets .\n");
}

static void each_formats_constructs_are_known(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"markdown",
         "# A *big* title\n\n> See [the\n> guide](a/b \"c\"), `x y` or ![d](e).\n\n| a b | c |\n|---|---|\n| "
         "d\\*e f | <kbd>g *h*</kbd> i |\n",
         "A big title\nSee the guide , Delta or Sigma .\na b\nc\nd*e f\nDelta i\n"},
        {"html",
         "<title>A b</title><p>C <b>d</b><sup>1</sup> <code>e f</code> caf&eacute;.<pre>g</pre><p "
         "translate=no>h<ul><li>i j</ul><!-- k -->",
         "A b\nC d Delta café .\ni j\n"},
        {"latex",
         "\\section{A b}\\label{c}\nD\\footnote{E we.} \\emph{g}~\\cite{h} \\verb|%| i % j\nk:\n\\[ l \\]\nm "
         "\\href{n}{o}.\n\\begin{odd}p\\end{odd}",
         "A b\nE we .\nD g ( Smith 2010 ) Delta i k :\nm o.\n"},
        {"email",
         "Subject: a\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain\n\nOn "
         "Monday, Pat\nwrote:\n> C go.\n\nE we.\n-- \nG up.\n"
         "--b\nContent-Transfer-Encoding: base64\n\nSSBq\n--b--\n",
         "E we .\n"},
        {"text",
         "Title\n=====\n\n.. code:: sh\n\n   Run it.\n\nSee :ref:`a b` or ``c d``::\n\n  Stay here.\n\n.. "
         "note::\n\n   E we.\n",
         "See Delta or Sigma : :\nE we .\n"},
        {"text",
         "#: a.c:1\nmsgid \"A go.\"\nmsgstr \"C {d} so.\"\n\n# 1\n\"f\": \"G %1$s so.\",\ni.j = K {{ l }} "
         "so.\nslug: n "
         "o\n",
         "C Delta so .\nG Delta so .\nK Delta so .\n"},
        {"text", "Pay $5 or $6, 50% of it, at 10:30 (see /etc/a, b_c, --d or $E).\n",
         "Pay $ 5 or $ 6 , 50% of it , at 10:30 ( see Delta , Sigma , Kappa or Gamma ) .\n"},
        {"markdown",
         "A go.\n<!-- gectrain: off -->\n\nC go.\n\n<!-- gectrain: on -->\n\nE `<!-- gectrain: off -->` "
         "so.\n\nG up.",
         "A go .\nE Delta so .\nG up .\n"},
        {"latex", "A go. % gectrain: off\nC go.\n% gectrain: on\nE we.", "A go .\nE we .\n"},
        {"text", "@@ -1 +1 @@\n-We go.\n+We went.\n We sit.\nSo we end.\nab    the first\ncd    the second\n",
         "So we end .\nab the first\ncd the second\n"},
        {"text", "Why so?\n~~~~~~~\n\nWe go.\n\nAs\n~~~\n\nWe sit.\n", "Why so ?\nWe go .\nWe sit .\n"},
        {"text", "# gectrain: off\nA go.\n# gectrain: on\nC go.", "C go .\n"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_string_equal(read_as(cases[i][0], cases[i][1]), cases[i][2]);
}

static void edits_land_beside_markup_or_are_dropped(void **state)
{
    (void)state;
    assert_string_equal(EDITED("markdown", "So **we go** and [he](a) see **the cat** run.", "go", "went",
                               "^and", ",", "^he", "then", "the", ""),
                        "So **we went**, and then [he](a) see **cat** run.");
    assert_string_equal(EDITED("markdown", "We *go* home now.", "go home", "left"), "We *go* home now.");
    assert_string_equal(EDITED("markdown", "See [the cat] and a cat.\n\n[the cat]: a", "cat", "cats"),
                        "See [the cat] and a cats.\n\n[the cat]: a");
    assert_string_equal(
        EDITED("html", "<p>He do&#39;s it, and don&rsquo;t.", "it", "R & D", "do n't", "does n't"),
        "<p>He do&#39;s R &amp; D, and doesn&rsquo;t.");
    assert_string_equal(EDITED("latex", "We say it and more.", "it", "\" it \"", "and", "&"),
                        "We say ``it'' \\& more.");
    assert_string_equal(EDITED("markdown", "We add it here.", "it", "[ it ]"), "We add \\[it\\] here.");
    assert_string_equal(EDITED("text", "msgstr \"We add it here.\"", "it", "\" it \""),
                        "msgstr \"We add \\\"it\\\" here.\"");
    assert_string_equal(
        EDITED("text", "His appli\u00ADcation is o\u200Bld.", "application", "applications", "old", "new"),
        "His appli\u00ADcations is o\u200Bld.");
}

static void wrapped_lines_keep_their_breaks(void **state)
{
    (void)state;
    const char *wrapped = case_of("wrapped.txt"),
               *output = EDITED("text", wrapped, "a updated", "an updated");
    assert_contains(output, "attached an\nupdated version");
    assert_contains(output, "attached an updated version");
    assert_string_equal(EDITED("text", "> We see\r\n> the cat run.\r\n", "the", ""),
                        "> We see\r\n> cat run.\r\n");
    assert_string_equal(EDITED("markdown", "- We see the\n  cat run.", "the", "", "^run", "now"),
                        "- We see\n  cat now run.");
    assert_string_equal(EDITED("latex", "We run every\nday. It is fun.", "every day", "everyday"),
                        "We run\neveryday. It is fun.");
    assert_string_equal(EDITED("html", "We go&nbsp;to\n  home now.", "to", ""), "We go&nbsp;to\n  home now.");
    assert_string_equal(
        read_as("text",
                "Dear Sir,\nA short title\nWe have been told that you are to go to\nLondon, as Mr.\nsaid.\n"),
        "Dear Sir ,\nA short title\nWe have been told that you are to go to London , as Mr. said .\n");
}

static void edits_respect_the_writer(void **state)
{
    (void)state;
    const struct {
        const char *markup, *name, *rules[9];
    } unchanged[] = {
        {"text", "plurals.txt", {"member(s", "member ( s", "and / or", "and/or"}},
        {"text", "hyphens.txt", {"12-year", "12 - year"}},
        {"text", "abbreviations.txt", {"^score", "The", "larger", "Larger", "ft", "Theft"}},
        {"text", "names.txt", {"npm", "Npm", "k", "K"}},
        {"markdown", "list.md", {"a", "A", "open", "Open", "knife", "knife ."}},
        {"text", "list.md", {"a", "A", "open", "Open", "knife", "knife ."}},
        {"text", "placeholders.txt", {"users", "of users", "The", ""}},
    };
    for (size_t i = 0; i < GEC_COUNT(unchanged); i++) {
        const char *text = case_of(unchanged[i].name);
        assert_string_equal(vandalised(&(Vandal){.edit = replace_listed, .rules = unchanged[i].rules},
                                       unchanged[i].markup, text),
                            text);
    }
    assert_contains(
        EDITED("text", case_of("capitals.txt"), "are", "is", "^children", "small", "this", "This"),
        "THIS PRODUCT IS NOT SUITABLE FOR SMALL CHILDREN");
    assert_string_equal(EDITED("markdown", "# Birds Goes to Town", "Goes", "go", "Town", "town"),
                        "# Birds Go to Town");
    assert_string_equal(EDITED("text", "the day was alot of fun!We left.", "the", "The", "alot", "a lot",
                               "fun!We", "fun ! We"),
                        "The day was a lot of fun! We left.");
}

static void other_languages_are_counted(void **state)
{
    (void)state;
    Vandal vandal = {.edit = replace_listed, .rules = (const char *[]){NULL}, .seen = ""};
    const char *text = "Das ist nicht gut und ich gehe. We saw Los Angeles de la Cruz. Вона йде додому.";
    GectrainResult *result = gectrain_correct(vandal_model(&vandal), text, NULL, NULL);
    assert_int_equal(result->n_foreign_sentences, 2);
    assert_string_equal(vandal.seen, "We saw Los Angeles de la Cruz .\n");
    gectrain_result_free(result);
    vandal = (Vandal){
        .base.style.is_not_english = true, .edit = replace_listed, .rules = vandal.rules, .seen = ""};
    vandalised(&vandal, "text", "Yo voy a la casa. It is not the house.");
    assert_string_equal(vandal.seen, "Yo voy a la casa .\n");
}

static const char *repeated(const char *unit, size_t count)
{
    GecError err;
    char *text = GEC_NEW(test_arena(), char, count *strlen(unit) + 1, &err), *end = text;
    while (count--)
        end = stpcpy(end, unit);
    return text;
}

static void a_block_is_found_however_the_text_is_batched(void **state)
{
    (void)state;
    const char *code = repeated("We go on.\n", 3000), *text = format("%s```\n%s```\nWe go on.\n", code, code);
    const char *output = EDITED("text", text, "go", "went");
    assert_string_equal(output, format("%s```\n%s```\nWe went on.\n", repeated("We went on.\n", 3000), code));
    assert_string_equal(EDITED("text", "```\nx = go\n# We go.\nWe go.\nand go.", "go", "went"),
                        "```\nx = go\n# We go.\nWe went.\nand went.");
}

static void a_document_past_a_limit_is_refused(void **state)
{
    (void)state;
    const char *const cases[][4] = {
        {"html", "<div>", "a", "the text:2: the markup is nested deeper"},
        {"markdown", "> ", "a", "the markup is nested deeper"},
        {"latex", "\\footnote{", "a", "the text:2: notes and headings are nested deeper"},
        {"markdown",
         "A line that is repeated until the document is past the limit of its size, and then some more.\n\n",
         "", "larger than the limit of 16 MiB"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        GectrainError error;
        const char *text = format("\n%s%s", repeated(cases[i][1], 200000), cases[i][2]);
        assert_null(gectrain_correct_document(vandal_model(&(Vandal){.edit = edit_at_random}), text,
                                              cases[i][0], NULL, &error));
        assert_contains(error.message, cases[i][3]);
    }
}

// Time in the square of these lengths would not end.
static void unclosed_markup_takes_linear_time(void **state)
{
    (void)state;
    const char *const units[] = {"```a\n", "\\begin{a}\n", "<!-- a\n", "<a b=\"",  "$a ",   "{",       "\\a[",
                                 "%(",     "[a](",         "a_",       "<code>a ", "* a\n", "> a\n\n", "a\n"};
    const char *const formats[] = {"text", "latex", "email", "markdown", "html"};
    for (size_t f = 0; f < GEC_COUNT(formats); f++)
        for (size_t i = 0; i < GEC_COUNT(units); i++) {
            const char *text = repeated(units[i], (1 << 17) / strlen(units[i]));
            GectrainError error;
            GectrainResult *result = gectrain_correct_document(
                vandal_model(&(Vandal){.edit = replace_listed, .rules = (const char *[]){NULL}}), text,
                formats[f], NULL, &error);
            assert_true(result ? strcmp(result->corrected, text) == 0
                               : strstr(error.message, "limit") != NULL);
            gectrain_result_free(result);
        }
}

static void findings_are_told_in_whole_words(void **state)
{
    (void)state;
    const struct {
        GecEdit edit;
        const char *message;
    } cases[] = {
        {{.type = "R:CONTR", .start = 5, .end = 7, .replacement = "n't"},
         "Use 'can't': it is the usual written form"},
        {{.type = "M:DET", .start = 11, .end = 11, .replacement = " the"},
         "Add 'the' after 'see': the noun needs an article or determiner"},
        {{.type = "U:NOUN", .start = 11, .end = 15, .replacement = ""},
         "Remove 'cat': the noun is not needed"},
        {{.type = "M", .start = 0, .end = 0, .replacement = "So "}, "Add 'So': something is missing here"},
        {{.type = "M:PUNCT", .start = 15, .end = 15, .replacement = ","},
         "Add ',' after 'cat': punctuation is missing"},
    };
    GecError err;
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_string_equal(gec_edit_message(&cases[i].edit, "We cant see cat now", test_arena(), &err),
                            cases[i].message);
}

static void terms_and_negations_stay(void **state)
{
    (void)state;
    GecError err;
    GecLexicon *lexicon = gec_lexicon_open(&err);
    assert_ok(lexicon);
    Vandal vandal = {.base.lexicon = lexicon,
                     .edit = replace_listed,
                     .rules = (const char *[]){"gunzip", "gzip", "znew", "new", "WTF", "what", "no", "",
                                               "pytest", "Pytest", "recieve", "receive", NULL}};
    assert_string_equal(
        vandalised(&vandal, "text", "pytest and gunzip or znew can recieve then no more of the WTF files."),
        "pytest and gunzip or znew can receive then no more of the WTF files.");
    gec_lexicon_close(lexicon);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_reads_the_writers_prose_alone),
        cmocka_unit_test(each_formats_constructs_are_known),
        cmocka_unit_test(edits_land_beside_markup_or_are_dropped),
        cmocka_unit_test(wrapped_lines_keep_their_breaks),
        cmocka_unit_test(edits_respect_the_writer),
        cmocka_unit_test(other_languages_are_counted),
        cmocka_unit_test(a_block_is_found_however_the_text_is_batched),
        cmocka_unit_test(a_document_past_a_limit_is_refused),
        cmocka_unit_test(unclosed_markup_takes_linear_time),
        cmocka_unit_test(findings_are_told_in_whole_words),
        cmocka_unit_test(terms_and_negations_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
