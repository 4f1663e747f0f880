// The stream of noisy pairs, and the stages that train on it.
#include "support/runs.h"

#include <stdlib.h>

#include "train/pseudo/stream.h"

enum { N_SENTENCES = 2500 };

// Each sentence starts with its number.
static GecPseudoSpec numbered_text(GecNoiseSettings settings)
{
    static GecCleanFile file;
    static GecCleanFiles text = {{&file, 1, 1}, N_SENTENCES};
    static GecVocab *vocab;
    const char *sentence = "the quick brown fox jumps over a lazy dog";
    GecError err;
    if (!vocab) {
        file.path = scratch_file("numbered.txt", run("seq -f '%%g %s' 0 %d", sentence, N_SENTENCES - 1).out);
        assert_ok(gec_clean_file_survey(&file, NULL, &err) &&
                  (vocab = gec_vocab_learn(&sentence, 1, 400, &err)));
    }
    GecPseudoSpec spec = {.text = &text,
                          .generator.seed = 5,
                          .vocab = vocab,
                          .window_sentences = 1100,
                          .max_pieces = 100,
                          .max_tokens = 900,
                          .n_threads = 1};
    assert_ok(gec_pair_generator_learn(&spec.generator, &settings, (GecPairs){0}, (GecWords){&sentence, 1},
                                       test_arena(), &err));
    return spec;
}

static GecPairStream *open_stream(const GecPseudoSpec *spec)
{
    GecError err;
    GecPairStream *stream;
    assert_ok(stream = gec_pseudo_stream_new(spec, &err));
    return stream;
}

typedef struct {
    const char *sources[N_SENTENCES]; // by number
    int order[N_SENTENCES], count;
    size_t n_batches;
} Epoch;

// Reads up to the end of an epoch, or `max_batches`.
static void read_on(GecPairStream *stream, const GecPseudoSpec *spec, size_t max_batches, Epoch *epoch)
{
    GecError err;
    do {
        assert_ok(stream->stream.next(&stream->stream, &err));
        for (const GecExample *example = stream->examples; example < stream->examples + stream->n_examples;
             example++) {
            int number =
                (int)strtol(gec_vocab_decode(spec->vocab, example->target, test_arena(), &err), NULL, 10);
            assert_null(epoch->sources[number]);
            assert_true(stream->n_examples * example->source.count <= spec->max_tokens);
            epoch->sources[number] = gec_vocab_decode(spec->vocab, example->source, test_arena(), &err);
            epoch->order[epoch->count++] = number;
        }
    } while (++epoch->n_batches != max_batches && !stream->stream.ends_epoch);
}

static int count_same_sources(const Epoch *a, const Epoch *b)
{
    int count = 0;
    for (int i = 0; i < N_SENTENCES; i++)
        count += strcmp(a->sources[i], b->sources[i]) == 0;
    return count;
}

static void test_each_epoch_has_every_sentence_with_fresh_noise(void **state)
{
    (void)state;
    static Epoch first, second, rewindowed;
    GecPseudoSpec spec = numbered_text((GecNoiseSettings){.spelling = 0.1});
    GecPairStream *stream = open_stream(&spec);
    read_on(stream, &spec, 0, &first);
    read_on(stream, &spec, 0, &second);
    assert_int_equal(first.count, N_SENTENCES);
    assert_int_equal(second.count, N_SENTENCES);
    assert_near((double)stream->n_batches, (double)first.n_batches, 0.1 * (double)first.n_batches);
    assert_true(count_same_sources(&first, &second) < N_SENTENCES / 100);
    assert_memory_not_equal(first.order, second.order, sizeof first.order);
    gec_pseudo_stream_free(stream);

    spec.window_sentences = N_SENTENCES;
    spec.n_threads = 3;
    read_on(stream = open_stream(&spec), &spec, 0, &rewindowed);
    assert_int_equal(count_same_sources(&first, &rewindowed), N_SENTENCES);
    gec_pseudo_stream_free(stream);
}

static void test_a_stream_resumes_after_any_batch(void **state)
{
    (void)state;
    static Epoch unbroken[2], resumed[2];
    GecError err;
    GecPseudoSpec spec = numbered_text((GecNoiseSettings){.spelling = 0.1});
    GecCleanFiles head = *spec.text;
    head.n_sentences = 120;
    spec.text = &head;
    spec.window_sentences = 40;
    GecPairStream *stream = open_stream(&spec);
    json_t *position = stream->stream.position(&stream->stream);
    for (int e = 0; e < 2; e++) {
        read_on(stream, &spec, 0, &unbroken[e]);
        while (resumed[e].n_batches < unbroken[e].n_batches) {
            GecPairStream *again = open_stream(&spec);
            assert_ok(again->stream.seek(&again->stream, position, &err));
            read_on(again, &spec, resumed[e].n_batches + 1, &resumed[e]);
            json_decref(position);
            position = again->stream.position(&again->stream);
            gec_pseudo_stream_free(again);
        }
        assert_memory_equal(unbroken[e].order, resumed[e].order, sizeof resumed[e].order);
        for (size_t i = 0; i < head.n_sentences; i++)
            assert_string_equal(unbroken[e].sources[i], resumed[e].sources[i]);
    }
    assert_int_equal(json_integer_value(json_at(position, "pairs")), 2 * head.n_sentences);
    json_decref(position);
    gec_pseudo_stream_free(stream);
}

static void test_a_masked_word_is_one_piece(void **state)
{
    (void)state;
    GecError err;
    GecPseudoSpec spec = numbered_text((GecNoiseSettings){.shares[GEC_NOISE_DIRECT] = 1, .direct_mask = 1});
    GecPairStream *stream = open_stream(&spec);
    assert_ok(stream->stream.next(&stream->stream, &err));
    assert_int_equal(stream->examples->source.count, 11);
    for (int i = 0; i < 10; i++)
        assert_int_equal(stream->examples->source.items[i], GEC_ID_MASK);
    gec_pseudo_stream_free(stream);
}

static const char *pretraining(const char *more)
{
    scratch_file("clean-1.txt", run("cut -f2 sample/train.tsv | sed -n 101,160p").out);
    scratch_file("clean-2.txt", run("cut -f2 sample/train.tsv | sed -n 201,230p").out);
    return format("mlm.enabled=false ged.enabled=false sweep.enabled=false 'pseudo.text=%s' pseudo.window=32 "
                  "pretrain.epochs=4 pretrain.max_tokens=200 pretrain.update_freq=2 pretrain.warmup=2 "
                  "pretrain.lr=0.01 train.epochs=1 %s",
                  scratch_path("clean-*.txt"), more);
}

static void test_training_starts_from_the_pretrained_model(void **state)
{
    (void)state;
    json_t *results = toy_results("warm", pretraining("bert.enabled=false train.max_updates=0"));
    assert_int_equal(json_integer_value(json_at(results, "pretrain.pairs")), 4 * 90);
    assert_true(json_integer_value(json_at(results, "pseudo.noise.edits")) > 0);
    assert_true(json_integer_value(json_at(results, "pseudo.real.types.DET")) > 0);
    assert_contains(read_file(scratch_path("warm/report.html")), "Noise against real errors");
    json_t *pretrained = parse_json(run("$GECTRAIN info --json %s", scratch_path("warm/pretrain.h5")).out);
    assert_true(json_equal(json_at(results, "weights_digest"), json_at(pretrained, "weights_digest")));
}

static void test_optional_text_that_is_absent_leaves_pretraining_out(void **state)
{
    (void)state;
    const char *absent =
        pretraining("'pseudo.text=nowhere/*.txt?' pseudo.back_translation=1 sweep.enabled=true");
    assert_contains(toy_run("absent", format("%s --dry-run", absent)).out, "for lack of clean text");
    json_t *without = toy_results("without", pretraining("pseudo.enabled=false pretrain.enabled=false"));
    assert_true(json_equal(json_at(toy_results("absent", absent), "weights_digest"),
                           json_at(without, "weights_digest")));
    assert_contains(run("$GECTRAIN table %s", scratch_path("absent")).out, "no pseudo-data");
    assert_contains(toy_run("absent", pretraining("")).err, "pretrain.enabled was false and is now true");
}

static void test_a_killed_pretraining_ends_as_an_unbroken_one(void **state)
{
    (void)state;
    const char *settings =
        pretraining("run.checkpoint_minutes=0 pseudo.back_translation=0.5 pseudo.direct=0.2 "
                    "pseudo.beam=2 reverse.epochs=2 reverse.max_tokens=200 reverse.warmup=2");
    json_t *unbroken = toy_results("unbroken", settings);
    const char *const moments[] = {"[ -e killed/pretrain.checkpoint.h5 ]",
                                   "grep -q 'pretrain.*\"epoch\":2' killed/log.jsonl"};
    for (size_t i = 0; i < GEC_COUNT(moments); i++) {
        Outcome outcome =
            run("%s & pid=$!; cd %s; until %s || ! kill -0 $pid; do sleep 0.002; done 2>/dev/null; "
                "kill -KILL $pid; wait $pid",
                toy_command("killed", settings), scratch_path(""), moments[i]);
        assert_true(i == 0 || strstr(outcome.err, "pretrain: resuming after"));
    }
    json_t *resumed = toy_results("killed", settings);
    assert_true(json_equal(json_at(unbroken, "weights_digest"), json_at(resumed, "weights_digest")));
    assert_true(json_equal(json_at(unbroken, "pretrain.pairs"), json_at(resumed, "pretrain.pairs")));
}

static void test_bad_settings_stop_the_run_before_any_work(void **state)
{
    (void)state;
    const struct {
        const char *overrides, *message;
    } cases[] = {
        {"pretrain.epochs=1", "[pretrain] needs [pseudo]"},
        {"pseudo.confusion=1", "pseudo.text: name files"},
        {"'pseudo.text=nowhere/*.txt'", "no file matches nowhere/*.txt"},
        {"'pseudo.text=nowhere/*.txt?' train.enabled=false sweep.enabled=false " TOY_WITHOUT_BERT,
         "pseudo.text: name files"},
        {format("pseudo.text=%s", scratch_file("bad.txt", "good\nna\xEFve\n")), "bad.txt:2"},
        {format("pseudo.text=%s", scratch_file("blank.txt", "\n")), "blank.txt has no sentence"},
        {"masking.unihan=absent.txt", "install Debian's unicode-data"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        Outcome outcome = toy_run("refused", format("%s --dry-run", cases[i].overrides));
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, cases[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_epoch_has_every_sentence_with_fresh_noise),
        cmocka_unit_test(test_a_stream_resumes_after_any_batch),
        cmocka_unit_test(test_a_masked_word_is_one_piece),
        cmocka_unit_test(test_training_starts_from_the_pretrained_model),
        cmocka_unit_test(test_optional_text_that_is_absent_leaves_pretraining_out),
        cmocka_unit_test(test_a_killed_pretraining_ends_as_an_unbroken_one),
        cmocka_unit_test(test_bad_settings_stop_the_run_before_any_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
