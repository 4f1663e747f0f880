#include "data/corpus/corpus.h"

#include "support/support.h"

#define BY(annotator) "|||REQUIRED|||-NONE-|||" #annotator "\n"

// Each pair as "source|target|labels\n", or the error.
static const char *describe(GecCorpusSpec spec, GecCorpusCounts *counts)
{
    GecError err;
    GecPairs pairs = {0};
    if (!gec_corpus_read(&spec, test_arena(), &pairs, counts ? counts : &(GecCorpusCounts){0}, &err)) {
        assert_int_equal(pairs.count, 0);
        return format("%s", err.message);
    }
    const char *text = "";
    for (const GecPair *pair = pairs.items; pair < pairs.items + pairs.count; pair++) {
        char *labels = format("%*s", pair->n_words, "");
        for (int i = 0; i < pair->n_words; i++)
            labels[i] = pair->is_wrong[i] ? 'i' : 'c';
        text = format("%s%s|%s|%s\n", text, pair->source, pair->target ? pair->target : "", labels);
    }
    return text;
}

static const char *read_text(const char *text)
{
    return describe((GecCorpusSpec){.path = scratch_file("corpus", text)}, NULL);
}

static const char *read_parallel(const char *source, const char *target, GecCorpusCounts *counts)
{
    return describe((GecCorpusSpec){scratch_file("src", source), .target_path = scratch_file("tgt", target)},
                    counts);
}

static void m2_gives_one_annotators_target_and_labels(void **state)
{
    (void)state;
    GecCorpusSpec spec = {
        .path = scratch_file("a.M2",
                             "S Cat sleep here\n"
                             "A 0 0|||M:DET|||The" BY(0) "A 1 2|||UNK|||sleep" BY(0) "A 3 3|||M:PUNCT|||." BY(
                                 0) "A 0 2|||R:OTHER|||Cats sleep" BY(1) "A -1 -1|||noop|||-NONE-" BY(2))};
    assert_string_equal(describe(spec, NULL), "Cat sleep here|The Cat sleep here .|iii\n");
    spec.drop_final_insert = true;
    assert_string_equal(describe(spec, NULL), "Cat sleep here|The Cat sleep here .|iic\n");
    spec.annotator = 1;
    assert_string_equal(describe(spec, NULL), "Cat sleep here|Cats sleep here|iic\n");
    spec.annotator = 2;
    assert_string_equal(describe(spec, NULL), "Cat sleep here|Cat sleep here|ccc\n");
    spec.annotator = 3;
    assert_contains(describe(spec, NULL), "no edits by annotator 3");
}

static void labels_of_plain_pairs_come_from_an_alignment(void **state)
{
    (void)state;
    assert_string_equal(read_text("a b c d e\ta x c e\n"), "a b c d e|a x c e|cicic\n");
    assert_string_equal(read_text("a b c\tx a b y c\n"), "a b c|x a b y c|ici\n");
    assert_string_equal(read_text("a b c\tx b c .\n"), "a b c|x b c .|ici\n");
    assert_string_equal(read_text("a b b c\ta b c\n"), "a b b c|a b c|ccic\n");
    assert_string_equal(read_text("S is a letter\tS is a letter\n"), "S is a letter|S is a letter|cccc\n");
}

static void a_huge_pair_is_aligned_in_bounded_memory(void **state)
{
    (void)state;
    enum { N_WORDS = 200000 };
    char *source = format("%*s", 2 * N_WORDS, ""), *target = format("%s", source);
    for (int i = 0; i < 2 * N_WORDS; i += 2) {
        source[i] = 'a';
        target[i] = i ? 'b' : 'a';
    }
    assert_contains(read_parallel(source, target, NULL), "b b|ciii");
}

static void files_as_people_save_them_give_the_clean_result(void **state)
{
    (void)state;
    const char *const variants[] = {
        "She go .\tShe goes .\n\" \"\" Hi \"\" \"\t\"\"\" Hi \"\"\"\n",
        "She go .\tShe goes .\n\"\"\" Hi \"\"\"\t\"\"\" Hi \"\"\"\n",
        "\"src\"\t\"tgt\"\n\"She go .\"\t\"She goes .\"\n\"\"\" Hi \"\"\"\t\"\"\" Hi \"\"\"\n",
        "She go .\tShe goes .\n\" Hi \"\t\" Hi \"\n",
        "\xEF\xBB\xBFShe go .\tShe goes .\r\n\" Hi \"\t\" Hi \"",
        "She go .\t\xEF\xBB\xBFShe goes .\n\" Hi \"\t\" Hi \"",
        "\n \nSource\tTarget\n She  go\xC2\xA0.\tShe goes . \t\n\t\n\" Hi \"\t\" Hi \"\n\n",
    };
    const char *clean = "She go .|She goes .|cic\n\" Hi \"|\" Hi \"|ccc\n";
    for (size_t i = 0; i < GEC_COUNT(variants); i++)
        assert_string_equal(read_text(variants[i]), clean);
    assert_int_equal(run("gzip -k %s", scratch_path("corpus")).status, 0);
    assert_string_equal(describe((GecCorpusSpec){.path = scratch_path("corpus.gz")}, NULL), clean);
    assert_string_equal(read_text("\xEF\xBB\xBF\r\nS a b\r\n\r\n\r\nS c"), "a b|a b|cc\nc|c|c\n");
    assert_string_equal(read_parallel("a\n\n\n", "b", NULL), "a|b|i\n");
}

static void a_pair_with_an_empty_side_goes_whole(void **state)
{
    (void)state;
    GecCorpusCounts counts;
    assert_string_equal(read_parallel("a\n\nc\nd\ne\n", "A\nB\nC\n \ne\n", &counts), "a|A|i\nc|C|i\ne|e|c\n");
    assert_true(counts.n_read == 5 && counts.n_empty == 2 && counts.n_unchanged == 1 && counts.has_targets);
}

static void label_files_have_no_targets(void **state)
{
    (void)state;
    GecCorpusCounts counts;
    GecCorpusSpec spec = {.path = scratch_file("ged.tsv", "token\tlabel\nShe\tc\ngo\tI\n\n\n\\\"\tc\nHi\ti")};
    assert_string_equal(describe(spec, &counts), "She go||ci\n\" Hi||ci\n");
    assert_true(counts.n_read == 2 && !counts.has_targets);
}

static void chinese_is_read_by_characters(void **state)
{
    (void)state;
    assert_string_equal(read_text("1\t2\t我去。\t我去了。\t我来。\n2\t0\t好。\n"),
                        "我 去 。|我 去 了 。|cci\n我 去 。|我 来 。|cic\n好 。|好 。|cc\n");
    GecCorpusGold gold = {0};
    GecCorpusSpec spec = {
        scratch_file("mucgec", "1\t我去。\t我来。\t我去了。\n2\t的的\t无法标注\n3\t好\t没有错误\n"),
        .annotator = 1, .gold = &gold};
    assert_string_equal(describe(spec, NULL), "我 去 。|我 去 了 。|cci\n好|好|c\n");
    assert_true(gold.references.count == 2 && gold.references.items->corrections.count == 2);
    assert_string_equal(read_text("S 我 喜欢 猫\nA 1 2|||S|||爱" BY(0)), "我 喜 欢 猫|我 爱 猫|ciic\n");
}

static void raw_text_is_tokenised_and_tokenised_text_is_not(void **state)
{
    (void)state;
    GecCorpusSpec spec = {.path = scratch_file("raw", "He don't, well-known.\tHe doesn't, well-known.\n")};
    assert_string_equal(describe(spec, NULL),
                        "He do n't , well - known .|He does n't , well - known .|cicccccc\n");
    spec.tokenize_rule.follows_style = spec.tokenize_rule.style.keeps_hyphens = true;
    assert_contains(describe(spec, NULL), "n't , well-known .|");
    spec.tokenize_rule.tokenizing = GEC_TOKENIZE_NEVER;
    assert_contains(describe(spec, NULL), "He don't, well-known.|");
    spec = (GecCorpusSpec){.path = scratch_file("cut", "So , a well-known day!They .\tSo .\n")};
    assert_contains(describe(spec, NULL), "So , a well-known day!They .|");
    spec.tokenize_rule.tokenizing = GEC_TOKENIZE_ALWAYS;
    assert_contains(describe(spec, NULL), "well - known");
}

static void bad_files_fail_with_line_and_cause(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"", "corpus holds no sentences"},
        {"a\t\n", "no sentence with both its sides"},
        {"She go .\n", "corpus:1: the line has no tab; a corpus is"},
        {"a\tb\n\nd e\n", "corpus:3: the line has no tab"},
        {"a\tb\n1\ta\tb\n", "corpus:2: the line has more columns"},
        {"text\tinput\ttarget\na\tb\tc\n", "corpus:1: several of the header's names"},
        {"1\ta b\n2\td e\n", "no column of corrections"},
        {"id\tsrc\ttgt\n1\ta\n", "corpus:2: the row has no column for a correction"},
        {"src,tgt\na,b\na, b,d\n", "corpus:3: the row has 3 cells but the first has 2"},
        {"src,tgt\na,\"b\nd,e\n", "corpus:2: a quote is never closed"},
        {"src,tgt\n\"a\"b,d\n", "corpus:2: text follows a cell's closing quote"},
        {"{\"text\": \"a\"}\n", "corpus:1: no column is named as a correction"},
        {"{\"text\": \"a\", \"edits\": 1}\n", "corpus:1: an essay is a JSON object"},
        {"{\"text\": \"a\", \"edits\": [[0, [[0, 2, \"b\"]]]]}\n", "corpus:1: the edit from 0 to 2"},
        {"\n{\"text\"\n", "corpus:2: this is not JSON"},
        {"c\tShe\ni\tgo\n", "labels before its words"},
        {"S a\r\rS b\r", "CR alone"},
        {"a\tc\nb\tx\nc\ti\n", "corpus:2: a line of labels"},
        {"a\tb\ncaf\xE9\tb\n", "corpus:2:"},
        {"S a\n\nS b\nA 8 9|||R|||x" BY(0), "corpus:4:"},
        {"S b\nA 8 9|||UNK|||x" BY(0), "corpus:2:"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_contains(read_text(cases[i][0]), cases[i][1]);
    assert_contains(read_parallel("a\nb\nc\n", "a\nb\n", NULL),
                    format("%s has 3 lines but %s has 2", scratch_path("src"), scratch_path("tgt")));
    assert_contains(read_parallel("a\n\nb\n", "a\nb\n", NULL), "must pair up");
    assert_contains(describe((GecCorpusSpec){.path = scratch_path("")}, NULL), "Is a directory");
}

static void published_labels_have_their_published_counts(void **state)
{
    (void)state;
    GecError err;
    GecPairs pairs = {0};
    GecCorpusCounts counts;
    assert_ok(gec_corpus_read(&(GecCorpusSpec){.path = corpus_path("fce-ged/train.tsv")}, test_arena(),
                              &pairs, &counts, &err));
    size_t n_words = 0, n_wrong = 0;
    for (const GecPair *pair = pairs.items; pair < pairs.items + pairs.count; pair++)
        for (int i = 0; i < pair->n_words; i++, n_words++)
            n_wrong += pair->is_wrong[i];
    assert_int_equal(pairs.count, 28357);
    assert_int_equal(n_words, 454730);
    assert_int_equal(n_wrong, 42899);
}

static void real_corpora_are_read_whole(void **state)
{
    (void)state;
    static const struct {
        const char *name, *format;
        size_t n_read;
        bool is_raw;
    } corpora[] = {
        {"wi+locness/m2/ABC.train.gold.bea19.m2", "M2", 34308, false},
        {"conll14/official-2014.combined.m2", "M2", 1312, false},
        {"ua-gec/valid.m2", "M2", 1509, false},
        {"cged/train.tsv.gz", "TSV", 3702, true},
        {"mucgec/MuCGEC_dev.txt", "TSV with ids", 1137, true},
        {"nlpcc2018/data.train.sample", "NLPCC-2018", 110, true},
    };
    for (size_t i = 0; i < GEC_COUNT(corpora); i++) {
        GecError err;
        GecPairs pairs = {0};
        GecCorpusCounts counts;
        GecCorpusSpec spec = {.path = corpus_path(corpora[i].name)};
        assert_ok(gec_corpus_read(&spec, test_arena(), &pairs, &counts, &err));
        assert_string_equal(counts.format, corpora[i].format);
        assert_int_equal(counts.n_read, corpora[i].n_read);
        assert_int_equal(pairs.count + counts.n_empty, counts.n_read);
        assert_int_equal(counts.was_tokenized, corpora[i].is_raw);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(m2_gives_one_annotators_target_and_labels),
        cmocka_unit_test(labels_of_plain_pairs_come_from_an_alignment),
        cmocka_unit_test(a_huge_pair_is_aligned_in_bounded_memory),
        cmocka_unit_test(files_as_people_save_them_give_the_clean_result),
        cmocka_unit_test(a_pair_with_an_empty_side_goes_whole),
        cmocka_unit_test(label_files_have_no_targets),
        cmocka_unit_test(chinese_is_read_by_characters),
        cmocka_unit_test(raw_text_is_tokenised_and_tokenised_text_is_not),
        cmocka_unit_test(bad_files_fail_with_line_and_cause),
        cmocka_unit_test(published_labels_have_their_published_counts),
        cmocka_unit_test(real_corpora_are_read_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
