// Tables give the right pairs or a refusal that names the cause, and do so alike in every command.
#include "support/runs.h"

#define TABLES "tests/cli/cases/tables/"
#define VAN "My uncle drive a green van.\tMy uncle drives a green van.\n"
#define LATE "We was late, so we ran.\tWe were late, so we ran.\n"
#define FOUR_PAIRS                                                                                           \
    VAN LATE "Lena have two parrot at home.\tLena has two parrots at home.\n"                                \
             "The bakery opens at six.\tThe bakery opens at six.\n"

static Outcome plan_for(const char *corpus, const char *settings)
{
    return run("$GECTRAIN configs/quickstart.ini --dry-run run.dir=%s data.root=. data.train=%s data.dev=%s "
               "eval.enabled=false %s",
               scratch_path("run"), corpus, corpus, settings);
}

static void assert_pairs(const char *arguments, const char *expected)
{
    Outcome outcome = run("$GECTRAIN convert %s --to tsv", arguments);
    assert_string_equal(outcome.err, "");
    assert_string_equal(outcome.out, expected);
}

static void assert_refused(const char *path, const char *cause)
{
    const Outcome outcomes[] = {run("$GECTRAIN convert %s --to tsv", path), plan_for(path, ""),
                                run("$GECTRAIN score --metric m2 --gold %s sample/try.txt", path)};
    for (size_t i = 0; i < GEC_COUNT(outcomes); i++) {
        assert_int_equal(outcomes[i].status, 1);
        assert_contains(outcomes[i].err, cause);
    }
}

static void titles_separators_and_json_change_no_pair(void **state)
{
    (void)state;
    assert_pairs(TABLES "title-row.csv", FOUR_PAIRS);
    assert_pairs(TABLES "pairs.jsonl", FOUR_PAIRS);
    assert_contains(run("$GECTRAIN convert " TABLES "sep-line.csv --to tsv").out,
                    "I am agree with the coach.\tI agree");
    const char *const layouts[] = {
        "Homework\n\nCorrected\tOriginal\nMy uncle drives a green van.\tMy uncle drive a green van.\n",
        "Class:;4B\nafter;before\nMy uncle drives a green van.;My uncle drive a green van.\n",
        "[\n {\"id\": 1, \"output\": \"My uncle drives a green van.\",\n  \"input\": \"My uncle drive a "
        "green van.\"}\n]\n",
        "[[\"My uncle drive a green van.\", \"My uncle drives a green van.\"]]",
        "{\"translation\": {\"src\": \"My uncle drive a green van.\", \"tgt\": \"My uncle drives a green "
        "van.\"}}\n",
        "{\"sentence\": \"My uncle drive a green van.\", \"corrections\": [\"My uncle drives a green "
        "van.\"]}\n",
        "source\ttarget\tprediction\nMy uncle drive a green van.\tMy uncle drives a green van.\tMy uncle "
        "drove.\n",
    };
    for (size_t i = 0; i < GEC_COUNT(layouts); i++)
        assert_pairs(format("%s --annotator all", scratch_file("pairs", layouts[i])), VAN);
}

static void a_list_in_a_cell_is_several_references(void **state)
{
    (void)state;
    assert_contains(run("$GECTRAIN convert " TABLES "list-cell.csv --to tsv --annotator all").out,
                    "We was late, so we ran.\tWe were late, so we ran.\tWe were late, so we ran!\n");
    const char *numpy = "source\ttarget\nIt 's a cafe .\t[\"It 's a caf\\xe9 .\" 'It \\'s a bar .']\n";
    assert_pairs(format("%s --annotator all", scratch_file("list", numpy)),
                 "It 's a cafe .\tIt 's a café .\tIt 's a bar .\n");
}

static void columns_in_doubt_are_shown_and_can_be_named(void **state)
{
    (void)state;
    assert_refused(TABLES "category-first.csv",
                   "3 'Learner version', 4 'Teacher version'. Choose among them with --columns");
    assert_refused(TABLES "ukrainian-header.csv", "1 'Речення', 2 'Виправлення'");
    assert_refused(scratch_file("levels.tsv", "1\tB1\t" VAN "2\tA2\t" LATE),
                   "does not look like corrections");
    assert_refused(scratch_file("names.tsv", "Anna Maria Bell\t" VAN "Tom van der Berg\t" LATE),
                   "does not look like corrections");
    assert_refused(scratch_file("keys.jsonl", "{\"mine\": \"a\", \"yours\": \"b\"}\n"),
                   "1 'mine', 2 'yours'");
    assert_refused(scratch_file("both.tsv", "source\ttarget\toutput\na\tb\tc\n"), "or a system's output");

    assert_pairs(TABLES "category-first.csv --columns 'learner version, Teacher version'", FOUR_PAIRS);
    assert_pairs(TABLES "category-first.csv --columns 3,4", FOUR_PAIRS);
    assert_pairs(TABLES "ukrainian-header.csv --columns 1,2",
                 "Я знаю що він тут.\tЯ знаю, що він тут.\nВін тут.\tВін тут.\n");
    assert_contains(run("$GECTRAIN convert " TABLES "category-first.csv --columns 3,5 --to tsv").err,
                    "no column '5'");
    assert_contains(
        plan_for(TABLES "category-first.csv", "data.columns=3,4").out,
        "columns 3 (Learner version) -> 4 (Teacher version), such as 'My uncle drive a green van .' -> "
        "'My uncle drives a green van .'");
}

static void broken_files_are_refused_for_their_cause(void **state)
{
    (void)state;
    assert_refused(TABLES "stray-tab.tsv", "stray-tab.tsv:2: the line has more columns");
    assert_refused(TABLES "pairs.xlsx", "a workbook");
    assert_refused(TABLES "pairs.parquet", "a Parquet file");
    assert_refused(scratch_file("broken.jsonl", "{\"src\": \"a\", \"tgt\": \"b\"}\n{\"src\": \n"),
                   "broken.jsonl:2: this is not JSON");
}

static void corrections_that_have_slipped_are_refused(void **state)
{
    (void)state;
    const char *cause = "shifted.src:2: from here on the corrections do not match";
    assert_contains(run("$GECTRAIN convert " TABLES "shifted.src " TABLES "shifted.tgt --to m2").err, cause);
    assert_contains(plan_for(TABLES "shifted.src:" TABLES "shifted.tgt", "").err, cause);
    assert_contains(
        run("cd " TABLES
            " && $GECTRAIN score --metric gleu --source shifted.src --gold shifted.tgt shifted.src")
            .err,
        cause);
    assert_contains(
        run("paste " TABLES "shifted.src " TABLES "shifted.tgt | $GECTRAIN convert - --to m2 --columns 1,2")
            .err,
        ":2: from here on");
    assert_contains(run("sort " TABLES "shifted.tgt | $GECTRAIN convert " TABLES "shifted.src - --to m2").err,
                    "do not resemble");
}

static void essays_are_paired_by_their_ids(void **state)
{
    (void)state;
    const char *reordered = scratch_file("ref.md", "### essay_id = k3\nThe lamps are bright.\n\nThey hurt my "
                                                   "eyes.\n\n### essay_id = k2\nLena has two parrots.\n");
    Outcome outcome = run("$GECTRAIN convert " TABLES "multigec-orig.md %s --to tsv", reordered);
    assert_string_equal(
        outcome.out, "Lena have two parrot.\tLena has two parrots.\n"
                     "The lamps is bright. They hurts my eyes.\tThe lamps are bright. They hurt my eyes.\n");
    assert_contains(outcome.err, "left out: 1");
    const char *score =
        "$GECTRAIN score --metric gleu --source " TABLES "multigec-orig.md --gold " TABLES "multigec-ref1.md";
    assert_contains(run("%s " TABLES "multigec-ref1.md", score).out, "1.000000");
    assert_contains(run("%s %s", score, reordered).err, "lacks the essay 'k1'");
}

static void a_sentence_without_a_correction_is_left_out_and_counted(void **state)
{
    (void)state;
    const char *const files[] = {
        TABLES "blank-correction.csv",
        scratch_file("mucgec.txt", "1\tShe go home.\tShe goes home.\n2\tThis is unclear.\t无法标注\n"),
        scratch_file("cherrant.m2",
                     "S She go home.\nT0-A0 She goes home.\nA 1 2|||S|||goes|||REQUIRED|||-NONE-|||0\n\n"
                     "S This is unclear.\nT0 无法标注\nA -1 -1|||NA|||-NONE-|||REQUIRED|||-NONE-|||0\n"),
    };
    for (size_t i = 0; i < GEC_COUNT(files); i++) {
        Outcome outcome = run("$GECTRAIN convert %s --to tsv", files[i]);
        assert_string_equal(outcome.out, "She go home.\tShe goes home.\n");
        assert_contains(outcome.err, "left out: 1");
        assert_contains(plan_for(files[i], "").out, "1 dropped for an empty side");
        const char *const outputs[] = {"She goes home.\n", "She goes home.\nThis is something else.\n"};
        for (size_t k = 0; k < GEC_COUNT(outputs); k++)
            assert_contains(
                run("$GECTRAIN score --metric m2 --gold %s %s", files[i], scratch_file("output", outputs[k]))
                    .out,
                "1       0       0");
    }
}

static void a_task_prefix_is_quoted(void **state)
{
    (void)state;
    assert_contains(run("$GECTRAIN convert " TABLES "task-prefix.csv --to tsv").err, "'fix: '");
    assert_contains(plan_for(TABLES "task-prefix.csv", "").out, "'fix: '");
}

static void pairs_are_not_taken_for_clean_text(void **state)
{
    (void)state;
    assert_contains(plan_for("sample/train.tsv", "pseudo.text=sample/train.tsv").err, "has columns");
    assert_contains(run("$GECTRAIN noise sample/train.tsv").err, "has columns");
}

static void csv_holds_no_formula_and_reads_back_whole(void **state)
{
    (void)state;
    const char *pairs = "=1+1\t=1 + 1\n- a\t'- a\n@home\t+home\n", *csv = scratch_path("formulas.csv");
    run("$GECTRAIN convert %s --to csv --output %s", scratch_file("formulas.tsv", pairs), csv);
    assert_string_equal(read_file(csv),
                        "source,target\n\"'=1+1\",\"'=1 + 1\"\n\"'- a\",\"''- a\"\n\"'@home\",\"'+home\"\n");
    assert_pairs(csv, pairs);
}

static void text_does_not_replace_a_model(void **state)
{
    (void)state;
    const char *model = scratch_path("model.h5");
    assert_contains(
        run("cp tests/seq2seq/format-1.h5 %1$s; $GECTRAIN convert sample/dev.m2 --to tsv --output %1$s",
            model)
            .err,
        "is a model");
    assert_int_equal(run("cmp tests/seq2seq/format-1.h5 %s", model).status, 0);
}

static Outcome score(const char *arguments)
{
    return run(
        "cd tests/cli/cases/hypotheses && $GECTRAIN score --metric errant --language neutral --gold %s",
        arguments);
}

static void the_systems_column_is_the_one_that_is_scored(void **state)
{
    (void)state;
    assert_contains(score("gold.csv results-unchanged.csv").out, "0       0       4");
    assert_contains(score("gold.csv results-right.csv").out, "4       0       0");
    const char *renamed = scratch_file(
        "renamed.csv",
        run("sed '1s/.*/source,target,mine/' tests/cli/cases/hypotheses/results-unchanged.csv").out);
    assert_contains(score(format("gold.csv %s", renamed)).err,
                    "column 2 or column 3 could be the system's output");
    assert_contains(score(format("gold.csv %s --hyp-columns source,mine", renamed)).out, "0       0       4");
    const char *references = scratch_file(
        "references.csv", run("sed '1s/target/reference/' tests/cli/cases/hypotheses/gold.csv").out);
    assert_contains(score(format("gold.csv %s", references)).err, "no column is named as a system's output");
    assert_contains(score("cherrant.m2.char cherrant.txt --language characters").out, "1       0       0");
}

static void what_a_decoder_left_is_named(void **state)
{
    (void)state;
    assert_contains(score("reference.txt --source source.txt subwords.txt").err, "'@@'");
    assert_contains(score("reference.txt --source source.txt numbered.txt").err, "a number and a tab");
    assert_contains(score("gold.csv tokenised.txt").err, "tokenised but the source is not");
    assert_string_equal(score("reference.txt --source source.txt reference.txt").err, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(titles_separators_and_json_change_no_pair),
        cmocka_unit_test(a_list_in_a_cell_is_several_references),
        cmocka_unit_test(columns_in_doubt_are_shown_and_can_be_named),
        cmocka_unit_test(broken_files_are_refused_for_their_cause),
        cmocka_unit_test(corrections_that_have_slipped_are_refused),
        cmocka_unit_test(essays_are_paired_by_their_ids),
        cmocka_unit_test(a_sentence_without_a_correction_is_left_out_and_counted),
        cmocka_unit_test(a_task_prefix_is_quoted),
        cmocka_unit_test(pairs_are_not_taken_for_clean_text),
        cmocka_unit_test(csv_holds_no_formula_and_reads_back_whole),
        cmocka_unit_test(text_does_not_replace_a_model),
        cmocka_unit_test(the_systems_column_is_the_one_that_is_scored),
        cmocka_unit_test(what_a_decoder_left_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
