// A large corpus is read in parts and kept on disk, and gives the pairs that reading it whole does.
#include "data/training_set.h"
#include "support/support.h"

enum { PART_BYTES = 9000 };

static GecPairStorage storage(const char *folder)
{
    return (GecPairStorage){
        {scratch_path(folder), false}, .n_threads = 3, .large_bytes = 1, .part_bytes = PART_BYTES};
}

static const char *made(const char *name, const char *command)
{
    assert_int_equal(run("(%s) > %s", command, scratch_path(name)).status, 0);
    return scratch_path(name);
}

static void assert_same_pair(GecPair a, GecPair b)
{
    assert_string_equal(a.source, b.source);
    assert_string_equal(a.target ? a.target : "none", b.target ? b.target : "none");
    assert_int_equal(a.n_words, b.n_words);
    assert_memory_equal(a.is_wrong, b.is_wrong, a.n_words);
}

static void assert_read_alike(const char *path, const char *target_path)
{
    GecError err;
    GecCorpusSpec spec = {.path = path, .target_path = target_path};
    GecPairs whole = {0};
    GecCorpusCounts counts;
    GecPairFile file;
    GecPairStorage where = storage("cache");
    assert_true(strlen(read_file(path)) > 3 * PART_BYTES);
    assert_ok(gec_corpus_read(&spec, test_arena(), &whole, &counts, &err));
    assert_ok(gec_pair_file_open(&spec, &where, test_arena(), &file, &err));
    assert_int_equal(file.count, whole.count);
    assert_string_equal(file.counts.format, counts.format);
    assert_int_equal(file.counts.n_unchanged, counts.n_unchanged);
    assert_int_equal(file.counts.n_empty, counts.n_empty);
    for (size_t i = 0; i < whole.count; i++) {
        GecPair pair;
        assert_ok(gec_pair_file_read(&file, i, 1, test_arena(), &pair, &err));
        assert_same_pair(pair, whole.items[i]);
    }
}

#define PAIRS "head -n 1500 sample/train.tsv"

static void every_format_gives_the_same_pairs_in_parts(void **state)
{
    (void)state;
    assert_read_alike(made("plain.tsv", PAIRS), NULL);
    assert_read_alike(made("raw.tsv", PAIRS " | sed 's/ \\([.,?]\\)/\\1/g'"), NULL);
    assert_read_alike(made("titled.tsv", "echo Essays; printf 'corrected\\toriginal\\n'; " PAIRS
                                         " | awk -F'\\t' -vOFS='\\t' '{print $2, $1}'"),
                      NULL);
    assert_read_alike(made("ids.tsv", PAIRS " | nl -w1"), NULL);
    assert_read_alike(made("wrapped.csv", "echo source,target; " PAIRS
                                          " | tr -d '\"' | sed 's/\\t/\",\"/; s/.*/\"&\"/; s/ /\\n\\n/2'"),
                      NULL);
    assert_read_alike(made("pairs.jsonl", PAIRS " | jq -Rc 'split(\"\\t\") | {source: .[0], target: .[1]}'"),
                      NULL);
    assert_read_alike(made("array.json", PAIRS " | jq -R 'split(\"\\t\")' | jq -s ."), NULL);
    assert_read_alike(made("edits.m2", "for i in 1 2 3; do cat sample/dev.m2; done"), NULL);
    assert_read_alike(made("labels.tsv", "for i in 1 2 3; do $GECTRAIN convert sample/dev.m2 --to ged; done"),
                      NULL);
    assert_read_alike(made("a.src", PAIRS " | cut -f1"), made("a.tgt", PAIRS " | cut -f2; echo; echo"));
}

static const char *refusal(const char *path, const char *target_path)
{
    GecError err;
    GecPairStorage where = storage("refused");
    assert_false(gec_pair_file_open(&(GecCorpusSpec){.path = path, .target_path = target_path}, &where,
                                    test_arena(), &(GecPairFile){0}, &err));
    assert_string_equal(run("ls %s", where.cache.folder).out, "");
    return format("%s", err.message);
}

static void a_fault_in_a_late_part_names_its_line(void **state)
{
    (void)state;
    assert_contains(refusal(made("tabless.tsv", PAIRS " | sed '1234s/\\t/ /; 1400s/\\t/ /'"), NULL),
                    "tabless.tsv:1234: the line has no tab");
    assert_contains(
        refusal(made("bad.m2",
                     "for i in 1 2 3; do cat sample/dev.m2; done | head -n 1199; echo; echo; echo text"),
                NULL),
        "bad.m2:1202: this is not M2");
    const char *sources = made("b.src", PAIRS " | cut -f1");
    assert_contains(refusal(sources, made("shifted.tgt", PAIRS " | cut -f2 | sed '1200d; $p'")), "b.src:120");
    assert_contains(refusal(sources, made("short.tgt", PAIRS " | cut -f2 | head -n 1300")),
                    "b.src has 1500 lines but");
    assert_contains(refusal(sources, made("long.tgt", PAIRS " | cut -f2; seq 9000")),
                    "long.tgt has 10500 lines but");
}

static size_t count_pairs(const char *path, GecPairStorage where)
{
    GecError err;
    GecPairFile file;
    assert_ok(gec_pair_file_open(&(GecCorpusSpec){.path = path}, &where, test_arena(), &file, &err));
    return file.count;
}

static void the_cache_is_reused_until_it_or_the_corpus_changes(void **state)
{
    (void)state;
    const char *path = made("changing.tsv", PAIRS), *listing = format("ls -i %s", scratch_path("kept"));
    GecPairStorage where = storage("kept");
    where.cache.is_read_only = true;
    assert_int_equal(count_pairs(path, where), 1500);
    assert_int_not_equal(run("%s", listing).status, 0);

    where.cache.is_read_only = false;
    assert_int_equal(count_pairs(path, where), 1500);
    const char *before = run("%s", listing).out;
    assert_int_equal(count_pairs(path, where), 1500);
    assert_string_equal(run("%s", listing).out, before);

    run("sed -i 1d %s", path);
    assert_int_equal(count_pairs(path, where), 1499);
    run("truncate -s -100 %s/*", where.cache.folder);
    assert_int_equal(count_pairs(path, where), 1499);
    assert_string_equal(run("%s | wc -l", listing).out, "1\n");
}

static void held_out_sources_are_dropped_from_every_corpus(void **state)
{
    (void)state;
    GecError err;
    const char *paths[] = {made("first.tsv", "head -n 700 sample/train.tsv"), made("second.tsv", PAIRS)};
    GecTrainingSet set = {.storage = storage("joined")};
    GecPairs all = {0}, kept = {0}, sample;
    for (size_t i = 0; i < GEC_COUNT(paths); i++) {
        GecPairFile file;
        assert_ok(
            gec_pair_file_open(&(GecCorpusSpec){.path = paths[i]}, &set.storage, test_arena(), &file, &err) &&
            gec_training_set_add(&set, file, test_arena(), &err) &&
            gec_corpus_read(&(GecCorpusSpec){.path = paths[i]}, test_arena(), &all, &(GecCorpusCounts){0},
                            &err));
    }
    GecSentenceSet held_out = {0};
    const size_t firsts[] = {0, 690, all.count - 10};
    for (size_t i = 0; i < GEC_COUNT(firsts); i++)
        assert_ok(gec_sentence_set_add_pairs(&held_out, (GecPairs){all.items + firsts[i], 10, 0},
                                             test_arena(), &err));
    assert_ok(gec_training_set_close(&set, &held_out, test_arena(), &err));
    for (size_t i = 0; i < all.count; i++) {
        GecWords source = {&all.items[i].source, 1};
        bool is_there = false;
        assert_ok(gec_training_set_find(&set, source, test_arena(), &is_there, &err));
        assert_int_equal(is_there, !gec_sentence_set_has(&held_out, source));
        if (!is_there)
            continue;
        GecPair *slot = GEC_PUSH(test_arena(), &kept, &err);
        assert_ok(slot);
        *slot = all.items[i];
    }
    assert_true(set.count == kept.count && kept.count <= all.count - 50);
    assert_ok(gec_training_set_sample(&set, SIZE_MAX, test_arena(), &sample, &err));
    for (size_t i = 0; i < kept.count; i++) {
        assert_same_pair(sample.items[i], kept.items[i]);
        assert_same_pair(*gec_training_set_read(&set, i, 1, test_arena(), &err), kept.items[i]);
    }
    assert_string_equal(set.totals.digest.hex,
                        gec_training_set_of(kept, 1, test_arena(), &err)->totals.digest.hex);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_same_pairs_in_parts),
        cmocka_unit_test(a_fault_in_a_late_part_names_its_line),
        cmocka_unit_test(the_cache_is_reused_until_it_or_the_corpus_changes),
        cmocka_unit_test(held_out_sources_are_dropped_from_every_corpus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
