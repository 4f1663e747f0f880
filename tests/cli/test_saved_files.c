// Every reader, against every way in which people save a file.
#include "data/corpus/corpus.h"
#include "support/support.h"

#define BY "|||REQUIRED|||-NONE-|||0\n"

typedef struct {
    const char *name, *text;
} File;

// The same two pairs in each.
static const File PAIRS[] = {
    {"a.m2", "S She go , café\nA 1 2|||R:VERB:SVA|||goes" BY "\nS \" Hi \" .\n"},
    {"a.tsv", "She go , café\tShe goes , café\n\" Hi \" .\t\" Hi \" .\n"},
    {"header.tsv", "Source\tTarget\nShe go , café\tShe goes , café\n\" Hi \" .\t\" Hi \" .\n"},
    {"quoted.tsv", "She go , café\tShe goes , café\n\"\"\" Hi \"\" .\"\t\"\"\" Hi \"\" .\"\n"},
    {"ids.tsv", "s1\tShe go , café\tShe goes , café\ns2\t\" Hi \" .\t没有错误\n"},
    {"named.tsv", "\tCorrected text\tlevel\tinput_text\n0\tShe goes , café\tA2\tShe go , café\n"
                  "1\t\" Hi \" .\tB1\t\" Hi \" .\n"},
    {"nlpcc", "1\t1\tShe go , café\tShe goes , café\n2\t0\t\" Hi \" .\n"},
    {"a.csv", "\"She go , café\",\"She goes , café\"\n\"\"\" Hi \"\" .\",\"\"\" Hi \"\" .\"\n"},
    {"header.txt",
     "id,src,tgt\n1,\"She go\n, café\",\"She goes , café\"\n2,\"\"\" Hi \"\" .\",\"\"\" Hi \"\" .\"\n"},
    {"semicolons.csv", "src;tgt\nShe go , café;She goes , café\n;\n\"\"\" Hi \"\" .\";\"\"\" Hi \"\" .\"\n"},
};
static const File LABELS[] = {
    {"labels", "She\tc\ngo\ti\n,\tc\ncafé\tc\n\n\\\"\tc\nHi\tc\n\\\"\tc\n.\tc\n"},
    {"sheet", "Token\tLabel\nShe\tC\ngo\tI\n,\tC\ncafé\tC\n\t\n\"\"\"\"\tC\nHi\tC\n\"\"\"\"\tC\n.\tC\n"},
};
static const File ESSAY = {
    "a.json", "{\"text\": \"She go, café\\n\\\"Hi\\\".\", \"edits\": [[0, [[4, 6, \"goes\"]]]]}\n"};
static const File SOURCES = {"src", "She go , café\n\" Hi \" .\n"},
                  TARGETS = {"tgt", "She goes , café\n\" Hi \" .\n"};

static const struct {
    const char *filter, *encoding;
    const char *complaint; // if it cannot be read
} SAVINGS[] = {
    {.filter = "cat"},
    {.filter = "(printf '\\357\\273\\277'; sed 's/$/\\r/')"},
    {.filter = "sed 's/$/\\r/' | iconv -f UTF-8 -t UTF-16"},
    {.filter = "(printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE) | gzip"},
    {.filter = "sed 's/$/  /'"},
    {.filter = "sed '$s/$/\\n\\n /'"},
    {.filter = "head -c -1"},
    {.filter = "iconv -f UTF-8 -t GB18030", .encoding = "GB18030"},
    {.filter = "iconv -f UTF-8 -t GB18030", .complaint = ": this is not UTF-8 text; name its encoding"},
    {.filter = "iconv -f UTF-8 -t UTF-16LE", .complaint = ":1: this is not UTF-8 text"},
    {.filter = "gzip | head -c -9", .complaint = ": the gzip data is cut short"},
};

static const char *saved(File file, size_t way)
{
    const char *path = scratch_path(file.name);
    assert_int_equal(
        run("cat %s | %s >%s", scratch_file("clean", file.text), SAVINGS[way].filter, path).status, 0);
    return path;
}

static void assert_result(size_t way, const char *path, bool ok, const char *text, const char *expected)
{
    const char *complaint = SAVINGS[way].complaint;
    if (complaint ? ok || !strstr(text, complaint) || !strstr(text, path) : !ok || !strstr(text, expected))
        fail_msg("%s, saved by `%s`, gives: %s", path, SAVINGS[way].filter, text);
}

static void assert_command(size_t way, const char *path, const char *words, const char *expected)
{
    const char *encoding = SAVINGS[way].encoding;
    Outcome outcome = run("$GECTRAIN %s --encoding %s", words, encoding ? encoding : "UTF-8");
    assert_result(way, path, outcome.status == 0, format("<%s%s>", outcome.out, outcome.err), expected);
}

static void assert_corpus(size_t way, const char *path, const char *target_path, bool has_targets)
{
    GecError err;
    GecPairs pairs = {0};
    GecCorpusSpec spec = {path, target_path, .encoding = SAVINGS[way].encoding};
    bool ok = gec_corpus_read(&spec, test_arena(), &pairs, &(GecCorpusCounts){0}, &err);
    const char *text = "<";
    for (const GecPair *pair = pairs.items; pair < pairs.items + pairs.count; pair++)
        text = format("%s%s|%s|%d>", text, pair->source, pair->target ? pair->target : "", pair->is_wrong[1]);
    assert_result(way, path, ok, ok ? format("%s>", text) : err.message,
                  has_targets ? "<She go , café|She goes , café|1>\" Hi \" .|\" Hi \" .|0>>"
                              : "<She go , café||1>\" Hi \" .||0>>");
}

static const char AS_TSV[] = "<She go , café\tShe goes , café\n\" Hi \" .\t\" Hi \" .\n>";
static const char ONE_HIT[] = "      1       0       0     1.0000";

static void pairs_read_alike(void **state)
{
    (void)state;
    for (size_t way = 0; way < GEC_COUNT(SAVINGS); way++) {
        for (size_t i = 0; i < GEC_COUNT(PAIRS); i++) {
            const char *path = saved(PAIRS[i], way);
            assert_corpus(way, path, NULL, true);
            assert_command(way, path, format("convert %s --to tsv", path), AS_TSV);
            // Those that say which column is which can stand for a system's output too.
            bool is_keyed =
                strcmp(PAIRS[i].name, "a.m2") == 0 || PAIRS[i].name[0] == 'h' || PAIRS[i].name[0] == 'i';
            assert_command(way, path,
                           format("score --metric m2 --language neutral --resamples 0 --gold %s %s", path,
                                  is_keyed ? path : saved(TARGETS, way)),
                           ONE_HIT);
        }
        const char *essay = saved(ESSAY, way);
        assert_corpus(way, essay, NULL, true);
        assert_command(way, essay, format("convert %s --to tsv", essay), AS_TSV);
    }
}

static void parallel_text_and_hypotheses_read_alike(void **state)
{
    (void)state;
    for (size_t way = 0; way < GEC_COUNT(SAVINGS); way++) {
        // Blank lines that end both files are empty sentences, which `convert` keeps.
        const char *sources = saved(SOURCES, strstr(SAVINGS[way].filter, "\\n\\n") ? 0 : way),
                   *targets = saved(TARGETS, way);
        assert_corpus(way, sources, targets, true);
        assert_command(way, sources, format("convert %s %s --to tsv", sources, targets), AS_TSV);
        assert_command(way, targets,
                       format("score --metric gleu --source %s --gold %s %s", sources, targets, targets),
                       "1.0000");
        const char *gold = saved(PAIRS[0], SAVINGS[way].encoding ? way : 0);
        assert_command(way, targets, format("score --metric m2 --gold %s %s", gold, targets), ONE_HIT);
    }
}

static void labels_read_alike(void **state)
{
    (void)state;
    for (size_t way = 0; way < GEC_COUNT(SAVINGS); way++) {
        for (size_t i = 0; i < GEC_COUNT(LABELS); i++) {
            const char *path = saved(LABELS[i], way),
                       *gold = saved(PAIRS[0], SAVINGS[way].encoding ? way : 0);
            assert_corpus(way, path, NULL, false);
            assert_command(way, path, format("convert %s --to ged", path), format("<%s\n>", LABELS[0].text));
            assert_command(way, path, format("score --metric ged --gold %s %s", gold, path), ONE_HIT);
            assert_command(way, path, format("score --metric ged --gold %s %s", path, gold), ONE_HIT);
        }
    }
}

static void past_a_limit_input_is_refused_at_once(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"tr '\\0' a </dev/zero | gzip -1", ":1: the line is longer than the limit"},
        {"(printf '\\377\\376'; tr '\\0' a </dev/zero)", ":1: the line is longer than the limit"},
        {"head -c 1000000 /dev/zero | tr '\\0' '\\t'", ":1: the row has more than the limit of 256 columns"},
        {"(echo 'S a'; yes 'A 0 0|||M|||a|||REQUIRED|||-NONE-|||0' | head -50000)",
         ":4098: the sentence has more"},
        {"(echo 'src,tgt'; echo '\"a'; yes 'b,d' | head -900000)", ":2: a quote is never closed"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        Outcome outcome =
            run("%s 2>/dev/null | (%s $GECTRAIN convert - --to tsv)", cases[i][0], within_limits());
        assert_contains(outcome.err, cases[i][1]);
        assert_int_equal(outcome.status, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_read_alike),
        cmocka_unit_test(parallel_text_and_hypotheses_read_alike),
        cmocka_unit_test(labels_read_alike),
        cmocka_unit_test(past_a_limit_input_is_refused_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
