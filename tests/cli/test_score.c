#include "score/command.h"

#define BY(annotator) "|||REQUIRED|||-NONE-|||" #annotator "\n"
#define OWLS "S Owls hunts .\nA 1 2|||R:VERB:SVA|||hunt" BY(0)
#define RAIN "S Rain fall on us .\nA 1 2|||SVA|||falls" BY(0)

static const char *files(const char *flags, const char *gold, const char *hypothesis)
{
    return format("--metric %s --gold %s %s", flags, scratch_file("gold", gold),
                  scratch_file("output", hypothesis));
}

#define assert_counts(flags, gold, hypothesis, expected)                                                     \
    assert_string_equal(counts_in(score_json(files(flags, gold, hypothesis))), expected)

static void assert_ends(const char *arguments, int status, const char *message)
{
    Outcome outcome = score(arguments);
    assert_contains(outcome.err, message);
    assert_int_equal(outcome.status, status);
    assert_int_equal(*outcome.out != '\0', status == 0);
}

static const char *repeated(const char *text, int count)
{
    size_t length = strlen(text);
    char *all = format("%*s", (int)length * count, "");
    for (char *end = all; count-- > 0;)
        end = stpcpy(end, text);
    return all;
}

static void only_listed_annotators_compete(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        const char *metric = i ? "m2" : "errant";
        assert_counts(metric, OWLS, "Owls hunts .\n", "0 0 1");
        assert_counts(metric, "S Owls hunts .\n", "Owls hunt .\n", "0 1 0");
        json_t *report = score_json(files(metric, OWLS "A -1 -1|||noop|||-NONE-" BY(1), "Owls hunts .\n"));
        assert_string_equal(counts_in(report), "0 0 0");
        assert_near(number_at(report, "f"), 1, 0);
    }
}

static void saved_forms_score_as_the_clean_file(void **state)
{
    (void)state;
    const char *gold = "\xEF\xBB\xBFS A cafe .\r\nA 1 2|||R:SPELL|||café|||REQUIRED|||-NONE-|||0\r\n\r\n\r\n";
    assert_counts("m2", gold,
                  "\xEF\xBB\xBF"
                  "A café .\r\n\r\n",
                  "1 0 0");
    assert_counts("errant", gold, " A\tcafé  .", "1 0 0");
    assert_counts("m2", "S S is a letter\n", "S is a letter .\n", "0 1 0");
    Outcome piped =
        run("echo Owls hunt . | gzip | $GECTRAIN score --metric m2 --gold %s -", scratch_file("gold", OWLS));
    assert_string_equal(piped.out, "M2 (MaxMatch), 1 sentence\n"
                                   "     TP      FP      FN  Precision   Recall     F0.5\n"
                                   "      1       0       0     1.0000   1.0000   1.0000\n");
}

static void odd_gold_counts_as_officially_and_is_reported(void **state)
{
    (void)state;
    const char *twice = "S Yes we agree .\nA 1 1|||M:PUNCT|||," BY(0) "A 1 1|||M:PUNCT|||," BY(0);
    assert_counts("errant", twice, "Yes , we agree .\n", "2 0 0");
    assert_ends(files("errant", twice, "Yes , we agree .\n"), 0, "gold:3: a duplicate edit");
    const char *outside = "S We is here .\nA 8 9|||R:OTHER|||x" BY(0);
    assert_counts("m2", outside, "We is here .\n", "0 0 0");
    assert_ends(files("m2", outside, "We is here .\n"), 0, "gold:2: an edit's span is outside");
    assert_counts("m2", "S We is here .\nA 1 2|||SVA|||are||were" BY(0), "We were here .\n", "1 0 0");
    assert_counts("m2", "S We is here .\nA 2 3|||ADV|||-NONE-" BY(0), "We is .\n", "1 0 0");
    const char *unknown = "S We is here .\nA 1 2|||UNK|||is" BY(0);
    assert_counts("errant", unknown, "We is here .\n", "0 0 0");
    assert_counts("ged", unknown, "We\tc\nis\ti\nhere\tc\n.\tc\n", "1 0 0");
}

static void m2_follows_the_golds_spans_and_errant_does_not(void **state)
{
    (void)state;
    const char *gold = "S She go to schools .\nA 1 4|||R:OTHER|||goes to school" BY(0),
               *text = "She goes to school .\n";
    assert_counts("m2", gold, text, "1 0 0");
    assert_counts("m2 --max-unchanged-words 0", gold, text, "0 2 1");
    assert_counts("errant", gold, text, "0 2 1");
    assert_counts("errant --match dt", gold, text, "2 0 1");
    assert_counts("m2 --ignore-whitespace-casing", "S Élan is a lot\n", "élan is alot\n", "0 0 0");
}

static void errant_compares_m2_by_every_mode_and_filter(void **state)
{
    (void)state;
    const char *gold =
        "S a b c d e\nA 0 1|||R:DET|||x" BY(0) "A 1 3|||R:WO|||c b" BY(0) "A 4 5|||UNK|||e" BY(0);
    const char *ours =
        "S a b c d e\nA 0 1|||R:ADJ|||x" BY(0) "A 1 3|||R:WO|||y" BY(0) "A 4 4|||M:DET|||z" BY(0);
    const char *const cases[][2] = {
        {"--match cs", "1 2 1"},         {"--match cse", "0 3 2"},    {"--match ds", "2 1 1"},
        {"--match dt", "4 0 0"},         {"--edits single", "1 1 0"}, {"--edits multi", "0 1 1"},
        {"--ignore-type R:WO", "1 1 0"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_counts(format("errant %s", cases[i][0]), gold, ours, cases[i][1]);
    assert_near(number_at(score_json(files("errant --beta 2", gold, ours)), "f"), 5.0 / 11, 1e-12);
    json_t *types = json_object_get(score_json(files("errant --types", gold, ours)), "types");
    assert_string_equal(counts_in(json_object_get(types, "DET")), "1 1 0");
    types = json_object_get(score_json(files("errant --tier operation", gold, ours)), "types");
    assert_string_equal(counts_in(json_object_get(types, "R")), "1 1 1");
    assert_null(strstr(score(files("errant", gold, ours)).out, "own analysis"));
    assert_contains(score(files("errant", OWLS, "Owls hunt .\n")).out, "own analysis");
}

static void sentences_list_each_verdict(void **state)
{
    (void)state;
    assert_contains(
        score(files("errant --sentences", OWLS "A 2 3|||R:PUNCT|||!" BY(0), "Owls hunt . \"\n")).out,
        "sentence 1: TP 1, FP 1, FN 1 against annotator 0\n"
        "  source      Owls hunts .\n"
        "  hypothesis  Owls hunt . \"\n"
        "  hit         1-2  [hunts] -> [hunt]  R:VERB:SVA\n"
        "  miss        2-3  [.] -> [!]  R:PUNCT\n"
        "  false alarm 3-3  [] -> [\"]  M:PUNCT\n");
}

static void looping_lines_are_scored_or_refused(void **state)
{
    (void)state;
    const char *loop = format("Rain falls on us .%s\n", repeated(" and then it stops .", 80));
    assert_counts("m2", RAIN, loop, "1 1 0");
    assert_string_equal(score(files("m2", RAIN, loop)).err, "");
    loop = format("Rain falls on us .%s\n", repeated(" and then it stops .", 1000));
    json_t *report = score_json(files("m2", RAIN, loop));
    assert_string_equal(counts_in(report), "1 1 0");
    assert_contains(json_string_value(json_array_get(json_object_get(report, "warnings"), 0)),
                    "output:1: the line is too far");
    assert_ends(files("m2", RAIN, repeated("a ", 400000)), 1, "output: line 1");
}

static void gleu_penalises_what_was_left_uncorrected(void **state)
{
    (void)state;
    const char *wrong = "Teh dog ran past the old mill today .\n",
               *right = "The dog ran past the old mill today .\n";
    const char *flags = format("gleu --source %s", scratch_file("source", wrong));
    assert_near(number_at(score_json(files(flags, right, wrong)), "gleu"), 0.7260, 5e-5);
    flags = format("%s --gold %s", flags, scratch_file("other", "A dog ran by the old mill today .\n"));
    assert_near(number_at(score_json(files(flags, right, wrong)), "gleu"), 0.374605, 5e-7);
    flags = format("gleu --source %s", scratch_file("source", right));
    assert_near(number_at(score_json(files(flags, right, wrong)), "gleu"), 0.8633, 5e-5);
}

static void detection_takes_labels_edits_or_text(void **state)
{
    (void)state;
    const char *labels = "Owls\tc\nhunts\ti\n.\tc\n\nSay\ti\n\\\"\tc\n";
    assert_counts("ged", labels, "Owls\ti\r\nhunts\ti\r\n.\tc\r\n\r\n\r\nSay\tc\r\n\"\tc", "1 1 1");
    assert_counts("ged", labels, OWLS "\nS Say \"\nA 2 2|||M|||hi" BY(0), "1 1 1");
    assert_counts("ged", OWLS, "Owls \t c\nhunts\t i \n.\tc\n", "1 0 0");
    assert_counts("ged", OWLS, "Owls hunted .\n", "1 0 0");
    assert_counts("ged", OWLS, "Owls\tC\nhunts\tI\n.\tC\n", "1 0 0");
    assert_ends(files("ged", OWLS, "Owls\tc\nhunts\tx\n.\tc\n"), 0, "output:2: a label other than c and i");
    assert_ends(files("ged", OWLS, "Owls\tc\nhunt\ti\n.\tc\n"), 1, "token 2 of the sentence is 'hunt'");
    assert_ends(files("ged", OWLS, "Owls\tc\nhunts\ti\n"), 1, "has 2 tokens but");
    assert_ends(files("ged", OWLS, "Owls\tc\nhunts\n.\tc\n"), 1, "output:2: a line of labels");
    assert_ends(files("m2", labels, "Owls hunt .\n"), 1, "--metric ged");
}

static void other_languages_are_told_by_script(void **state)
{
    (void)state;
    const char *table =
        "1\t我喜欢猫猫。\t我很喜欢狗。\t我喜欢猫。\n2\t他来了。\t没有错误\n3\t的的的\t无法标注\n";
    assert_counts("errant", table, "我喜欢猫。\n她来了。\n的\n", "1 1 0");
    assert_counts("m2", table, "1\t我喜欢猫猫。\t我喜欢猫。\n2\t他来了。\t没有错误\n3\t的的的\t的\n",
                  "1 0 0");
    assert_ends(files("errant", table, "我喜欢猫。\n她来了。\n的\n"), 0,
                "gold:3: the sentence has no correction");
    assert_counts("errant", "n/a\t他来。\t他来了。\ns2\t好。\t好。\ns3\t对。\t对。\n",
                  "他来了。\n好。\n对。\n", "1 0 0");
    assert_ends(files("errant", "1\t\t他来了。\n", "他来了。\n"), 1, "gold:1: the source's column is empty");
    const char *words = "S 我 喜欢 猫 。\nA 1 2|||S|||喜爱" BY(0);
    assert_counts("m2", words, "我 喜爱 猫 。\n", "1 0 0");
    assert_counts("errant --language characters", words, "我喜爱猫。\n", "1 0 0");
    const char *characters = "S 我 喜 欢 猫 。\nA 2 3|||R|||爱|||REQUIRED|||-NONE-|||0\n";
    assert_counts("errant", characters, "我喜爱猫。\n", "1 0 0");
    assert_counts("m2", characters, "我喜爱猫。\n", "1 0 0");
    assert_counts("m2", words, "我喜爱猫。\n", "1 0 0");
    assert_counts("m2", words, "我 喜 爱 猫 。\n", "1 0 0");
    assert_counts("m2", words, "我 喜爱猫 。\n", "0 1 1");
    assert_ends(files("m2", words, "我喜爱猫。\n"), 0, "given its sources' word boundaries");
    const char *flags = format("errant --types --source %s", scratch_file("source", "Я люблю кіт .\n"));
    json_t *report = score_json(files(flags, "Я люблю кота .\n", "Я люблю кота .\n"));
    assert_string_equal(json_string_value(json_object_get(report, "own_analysis")), "neutral");
    assert_string_equal(counts_in(json_object_get(json_object_get(report, "types"), "R")), "1 0 0");
}

static void output_may_stand_beside_its_sources(void **state)
{
    (void)state;
    const char *gold = "S Owls hunts .\nA 1 2|||R|||hunt" BY(0);
    assert_counts("m2", gold, "Owls hunts .\tOwls hunt .\n", "1 0 0");
    assert_counts("m2", gold, "Owls\thunt .\n", "1 0 0");
}

static void unequal_lengths_fail_with_both(void **state)
{
    (void)state;
    const char *gleu = format("gleu --source %s", scratch_file("source", "Owls hunts .\n"));
    const char *const metrics[] = {"m2", "errant", "ged", gleu};
    for (size_t i = 0; i < GEC_COUNT(metrics); i++) {
        const char *gold = metrics[i] == gleu ? "Owls hunt .\n" : OWLS;
        assert_ends(files(metrics[i], gold, "Owls hunt .\nExtra .\n"), 1, "output has 2 lines but");
        assert_ends(files(metrics[i], gold, ""), 1, "output has 0 lines but");
        assert_ends(files(metrics[i], gold, ""), 1, "has 1 sentence;");
    }
    assert_ends(files("errant", OWLS, OWLS "\n" OWLS), 1, "output has 2 sentences but");
    assert_ends(files(gleu, "Owls hunt .\nExtra .\n", "Owls hunt .\n"), 1, "gold has 2 lines but");
    assert_ends(files("m2", "", ""), 1, "gold has no sentences");
}

static void suspicious_text_is_scored_with_a_warning(void **state)
{
    (void)state;
    const char *gold = "", *in_order = "", *reversed = "", *untokenised = "";
    for (int i = 0; i < 20; i++) {
        gold = format("%sS Owl %d hunts at night .\nA 2 3|||R:VERB|||hunted" BY(0) "\n", gold, i);
        in_order = format("%sOwl %d hunted at night .\n", in_order, i);
        reversed = format("Owl %d hunted at night .\n%s", i, reversed);
        untokenised = format("%sOwl %d hunted at night.\n", untokenised, i);
    }
    assert_string_equal(score(files("m2", gold, in_order)).err, "");
    assert_ends(files("m2", gold, reversed), 0, "output:1 and 19 more: the files look misaligned");
    assert_ends(files("m2", gold, untokenised), 0, "output:1 and 19 more: the text looks untokenised");
    assert_ends(files("m2", OWLS, "\n"), 0, "output:1: an empty line");
    assert_ends(files("errant", OWLS, RAIN), 0, "the source differs");
}

static void two_systems_are_tested_against_each_other(void **state)
{
    (void)state;
    const char *gold = repeated(OWLS "\n", 40), *mixed = repeated("Owls hunt .\nOwls hunted .\n", 20);
    const char *flags = format("m2 --against %s", scratch_file("other", mixed));
    json_t *other = json_object_get(score_json(files(flags, gold, repeated("Owls hunt .\n", 40))), "against");
    assert_string_equal(counts_in(other), "20 20 20");
    assert_near(number_at(other, "difference"), 0.5, 1e-12);
    assert_true(number_at(other, "p_value") < 0.01);
    assert_contains(score(files(flags, gold, mixed)).out,
                    "Difference +0.0000, 95% interval 0.0000 to 0.0000, p = 1\n");
    assert_null(json_object_get(score_json(files("m2 --resamples 0", gold, mixed)), "interval"));
}

static void wrong_usage_is_refused(void **state)
{
    (void)state;
    assert_ends(files("gleu", "a\n", "a\n"), 2, "--source");
    assert_ends(files("m2 --match dt", OWLS, "a\n"), 2, "for --metric errant");
    assert_ends(files("errant --ignore-whitespace-casing", OWLS, "a\n"), 2, "for --metric m2");
    assert_ends(files("m2 --gold other", OWLS, "a\n"), 2, "--gold repeats only");
    assert_ends("--metric m2 --gold - -", 2, "standard input");
    assert_ends("--gold a b", 2, "--metric");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_listed_annotators_compete),
        cmocka_unit_test(saved_forms_score_as_the_clean_file),
        cmocka_unit_test(odd_gold_counts_as_officially_and_is_reported),
        cmocka_unit_test(m2_follows_the_golds_spans_and_errant_does_not),
        cmocka_unit_test(errant_compares_m2_by_every_mode_and_filter),
        cmocka_unit_test(sentences_list_each_verdict),
        cmocka_unit_test(looping_lines_are_scored_or_refused),
        cmocka_unit_test(gleu_penalises_what_was_left_uncorrected),
        cmocka_unit_test(detection_takes_labels_edits_or_text),
        cmocka_unit_test(other_languages_are_told_by_script),
        cmocka_unit_test(output_may_stand_beside_its_sources),
        cmocka_unit_test(unequal_lengths_fail_with_both),
        cmocka_unit_test(suspicious_text_is_scored_with_a_warning),
        cmocka_unit_test(two_systems_are_tested_against_each_other),
        cmocka_unit_test(wrong_usage_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
