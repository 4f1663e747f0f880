// BART and BERT folders: as correctors, as starting points, and as exports.
#include "support/pretrained.h"
#include "support/runs.h"

#include "backend/device.h"
#include "bert/files.h"
#include "infer/ensemble.h"
#include "infer/export.h"
#include "infer/model_description.h"
#include "seq2seq/batch.h"
#include "tensor/weights_file.h"

static GecDevice *device;
static GecTape *tape;

static GecModel *open_model(const char *model)
{
    GecError err;
    GecModel *corrector = gec_model_file_open(model, device, &err);
    assert_ok(corrector);
    return corrector;
}

static const char *digest_of(const char *model)
{
    return json_string_value(
        json_at(parse_json(run("$GECTRAIN info %s --json", model).out), "weights_digest"));
}

// Fine-tunes with a config that says nothing of the model but where it starts.
static Outcome start_from(const char *init, const char *name, const char *overrides)
{
    const char *pairs =
        scratch_file("pairs.tsv", "She go .\tShe goes .\nthe cafe do n't\tthe cafe does n't\n");
    const char *config = scratch_file(
        "start.ini", format("[data]\ntrain = %s\ndev = %s\n[model]\ninit = %s\n[train]\nmax_updates = 0\n",
                            pairs, pairs, init));
    return run("$GECTRAIN %s run.dir=%s run.share=false --device cpu --threads 1 %s", config,
               scratch_path(name), overrides);
}

static const char *started_model(const char *init, const char *name, const char *overrides)
{
    Outcome outcome = start_from(init, name, overrides);
    if (outcome.status)
        fail_msg("%s", outcome.err);
    return format("%s/model.h5", scratch_path(name));
}

static GecMemory encode(const GecModel *corrector, const char *text, GecExample *example)
{
    GecError err;
    assert_ok(gec_seq2seq_encode(&corrector->seq2seq, text, test_arena(), example, &err));
    example->target = example->source;
    gec_tape_begin(tape, (GecPass){0});
    GecPacked source = gec_pack_side(tape, example, 1, GEC_SIDE_SOURCE);
    return gec_transformer_encode(tape, corrector->seq2seq.transformer, &source, (GecMemory){0},
                                  (GecDropouts){0});
}

static bool are_equal(const GecModel *a, const char *a_name, const GecModel *b, const char *b_name)
{
    const GecParam *first = gec_weights_find(gec_transformer_weights(a->seq2seq.transformer), a_name);
    const GecParam *second = gec_weights_find(gec_transformer_weights(b->seq2seq.transformer), b_name);
    return memcmp(first->master.data, second->master.data, gec_param_count(first) * sizeof(float)) == 0;
}

static void test_bart_gives_the_logits_that_transformers_does(void **state)
{
    (void)state;
    const float expected[] = {-0.068943f, -0.001539f, 0.080416f,
                              0.137571f,  0.192543f,  0.273725f}; // of piece 100, at each place
    GecModel *bart = open_model(tiny_bart_folder("bart"));
    GecExample example;
    GecMemory encoded = encode(bart, "go the a", &example);
    GecPacked input = gec_pack_decoder_input(tape, bart->seq2seq.transformer, &example, 1);
    const float *logits =
        gec_tensor_download(tape, gec_transformer_logits(tape, bart->seq2seq.transformer, &input, encoded,
                                                         (GecMemory){0}, (GecDropouts){0}));
    assert_int_equal(input.n_rows, GEC_COUNT(expected));
    for (size_t i = 0; i < GEC_COUNT(expected); i++)
        assert_near(logits[i * gec_seq2seq_vocab_size(&bart->seq2seq) + 100], expected[i], 1e-4);
    assert_true(bart->text_style.is_untokenized);
    gec_model_free(bart);
}

static void test_a_bart_comes_in_and_goes_out_unchanged(void **state)
{
    (void)state;
    GecError err;
    const char *folder = tiny_bart_folder("bart"), *model = started_model(folder, "whole", "decode.beam=3");
    assert_ok(gec_export(model, GEC_EXPORT_WHOLE, scratch_path("out/"), device, &err));
    assert_string_equal(digest_of(model), digest_of(folder));
    assert_string_equal(digest_of(scratch_path("out")), digest_of(folder));
    const char *correct = "echo 'go the a' | $GECTRAIN correct %s --tokenized --format nbest";
    Outcome outcome = run(correct, scratch_path("out"));
    assert_int_equal(outcome.status, 0);
    assert_string_equal(outcome.out, run(correct, model).out);

    assert_false(gec_export(model, GEC_EXPORT_WHOLE, scratch_path("out"), device, &err));
    assert_contains(err.message, "new or empty folder");
    assert_false(
        gec_export("tests/seq2seq/format-1.h5", GEC_EXPORT_WHOLE, scratch_path("out2"), device, &err));
    assert_contains(err.message, "fused");
    assert_string_equal(run("cd %s; ls -d out*", scratch_path("")).out, "out\n");
}

static void test_kept_layers_are_those_named_and_frozen_ones_stay(void **state)
{
    (void)state;
    const char *folder = tiny_bart_folder("bart"), *file = started_model(folder, "all", "");
    const char *kept = started_model(folder, "kept", "model.keep_decoder=2,0");
    assert_string_equal(digest_of(kept),
                        digest_of(started_model(file, "kept-again", "model.keep_decoder=2,0")));
    GecModel *whole = open_model(folder), *cut = open_model(kept);
    assert_int_equal(gec_transformer_shape(cut->seq2seq.transformer)->n_decoder_layers, 2);
    assert_true(
        are_equal(cut, "decoder.0.cross.key_value.weight", whole, "decoder.2.cross.key_value.weight"));
    assert_true(are_equal(cut, "decoder.1.up.bias", whole, "decoder.0.up.bias"));
    assert_contains(start_from(folder, "no", "model.keep_decoder=3").err, "are 0 to 2");
    assert_contains(start_from(folder, "no", "model.keep_decoder=0-1").err, "as in 0,1");

    GecModel *tuned = open_model(
        started_model(folder, "frozen", "model.frozen_layers=1 train.max_updates=2 train.warmup=0"));
    const char *const names[] = {"embedding.target", "decoder.places", "encoder.0.ffn_norm.bias",
                                 "encoder.1.up.weight", "output.bias"};
    for (size_t i = 0; i < GEC_COUNT(names); i++)
        assert_int_equal(are_equal(tuned, names[i], whole, names[i]), i < 3);
    gec_model_free(whole);
    gec_model_free(cut);
    gec_model_free(tuned);
}

static void test_a_finished_model_brings_its_shape_bert_and_direction(void **state)
{
    (void)state;
    const char *fused = "tests/seq2seq/format-1.h5";
    assert_string_equal(digest_of(started_model(fused, "own", "vocab.size=96")), digest_of(fused));
    const char *turned = started_model(fused, "turned", "model.direction=right_to_left");
    assert_contains(run("$GECTRAIN info %s", started_model(turned, "still", "")).out, "writes right to left");
    assert_contains(start_from(fused, "no", "model.arch=base").err, "but the config has 6");
}

static void test_a_bart_that_does_not_fit_is_refused(void **state)
{
    (void)state;
    const struct {
        const char *file, *key, *value, *message;
    } cases[] = {
        {"config.json", "model_type", "\"pegasus\"", "model_type is 'pegasus'"},
        {"config.json", "activation_function", "\"swish\"", "activation_function is 'swish'"},
        {"config.json", "decoder_start_token_id", "0", "decoder_start_token_id is 0"},
        {"config.json", "encoder_layers", "3", "no tensor named 'model.encoder.layers.2."},
        {"config.json", "vocab_size", "1000000", "calls for [1000000, 16]"},
        {"vocab.json", "extra", "268", "269 pieces, up to the id 268, but the embeddings have 268 rows"},
        {"vocab.json", "he", NULL, "merge 2: it names a piece that the vocabulary lacks"},
        {"vocab.json", "<s>", NULL, "piece 0 is not <s>"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        GecError err;
        const char *folder = tiny_bart_folder(format("bad%zu", i));
        set_in_folder(folder, cases[i].file, cases[i].key, cases[i].value);
        assert_null(gec_model_file_open(folder, device, &err));
        assert_contains(err.message, cases[i].message);
        assert_contains(start_from(folder, "no", "--dry-run").err, cases[i].message);
    }
    assert_contains(run("$GECTRAIN info %s", tiny_bert_folder("bert")).err, "is a BERT, not a corrector");
}

// A copy of a model with one value of its description changed.
static const char *redescribed(const char *section, const char *key, json_t *value)
{
    GecError err;
    const char *path = scratch_path("crafted.h5");
    GecModel *corrector = open_model(tiny_bart_folder("bart"));
    corrector->policy.is_swept = true;
    corrector->training = json_pack("{s{}}", "config");
    json_t *description = gec_model_describe(corrector);
    json_t *change = json_pack("{s{so}}", section, key, value);
    json_object_update_recursive(description, change);
    json_decref(change);
    GecStoreWriter *writer = gec_store_create(path, gec_model_format, &err);
    assert_ok(gec_store_put_json(writer, "corrector", description, &err) &&
              gec_vocab_put(writer, corrector->seq2seq.vocab, &err) &&
              gec_weights_put(writer, gec_transformer_weights(corrector->seq2seq.transformer), &err) &&
              gec_store_publish(writer, &err));
    json_decref(description);
    gec_model_free(corrector);
    return path;
}

static void test_a_crafted_description_is_refused_or_escaped(void **state)
{
    (void)state;
    const char *info = format("%s $GECTRAIN info %%s", within_limits());
    assert_contains(run(info, redescribed("architecture", "ffn", json_integer(32768))).err,
                    "is described as [32768, 16]");
    assert_contains(run(info, redescribed("decode", "beam", json_integer(32768))).err, "its beam is 32768");
    assert_contains(run(info, redescribed("lambdas", "balance", json_real(-1))).err,
                    "lambda for balance is -1");
    Outcome shown =
        run(info, redescribed("training", "config", json_pack("{s{ss}}", "run", "dir", "\x1B[2J\xC2\x9B")));
    assert_contains(shown.out, "\\u001B[2J\\u009B");
}

static void test_bert_inits_encoder_is_bert(void **state)
{
    (void)state;
    GecError err;
    const char *folder = tiny_bert_folder("bert"), *text = "She goes , the cafe do n't .";
    assert_contains(start_from(folder, "init", "").err, "16 cross-attention or fusion tensors are new");
    GecModel *corrector = open_model(scratch_path("init/model.h5"));
    GecBertShape shape;
    GecExample example;
    GecIds pieces;
    GecVocab *wordpiece = gec_bert_folder_describe(folder, &shape, &err);
    GecBert *bert = gec_bert_new(device, &shape, GEC_BERT_NO_HEAD, &err);
    assert_ok(gec_bert_folder_load(folder, bert, &err) &&
              gec_vocab_encode_cut(wordpiece, text, 99, test_arena(), &pieces, &err));
    const float *ours = gec_tensor_download(tape, encode(corrector, text, &example).states);
    GecPacked input = gec_pack(tape, &pieces, 1);
    const float *berts = gec_tensor_download(tape, gec_bert_encode(tape, bert, &input, 0));
    assert_int_equal(example.source.count, pieces.count);
    for (int i = 0; i < pieces.count * shape.width; i++)
        assert_near(ours[i], berts[i], 1e-5);
    assert_true(are_equal(corrector, "decoder.1.down.weight", corrector, "encoder.1.down.weight"));
    assert_true(are_equal(corrector, "embedding.target", corrector, "embedding.source"));
    gec_bert_free(bert);
    gec_vocab_free(wordpiece);
    gec_model_free(corrector);
}

static void test_a_model_file_is_all_it_takes_and_damage_shows(void **state)
{
    (void)state;
    const char *model = started_model(tiny_bart_folder("doomed"), "alone", ""),
               *copy = scratch_path("copy.h5");
    const char *correct = "echo 'She go .' | HF_HOME=%s $GECTRAIN correct %s --tokenized",
               *nowhere = scratch_path("nowhere");
    const char *before = run(correct, nowhere, model).out;
    run("mv %s %s; rm -r %s %s", model, copy, scratch_path("doomed"), scratch_path("alone"));
    assert_true(*before);
    assert_string_equal(run(correct, nowhere, copy).out, before);
    const char *const damages[] = {"printf 12 | dd of=$f bs=1 seek=$((n / 2)) conv=notrunc",
                                   "truncate -s $((n / 2)) $f"};
    for (size_t i = 0; i < GEC_COUNT(damages); i++) {
        run("f=%s; n=$(stat -c %%s $f); %s", copy, damages[i]);
        Outcome outcome = run(correct, nowhere, copy);
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, "damaged");
    }
}

static void somebody_elses_model_can_be_told_that_it_reads_tokens(void **state)
{
    (void)state;
    const char *folder = tiny_bart_folder("reads"), *stored = scratch_path("reads.h5");
    const char *correct = "echo \"We don't, no.\" | $GECTRAIN correct --format nbest";
    assert_int_equal(run("$GECTRAIN convert %s --to h5 --reads tokens --output %s", folder, stored).status,
                     0);
    assert_contains(run("$GECTRAIN info %s --json", stored).out, "\"is_untokenized\": false");
    assert_string_equal(run("%s %s --reads tokens", correct, folder).out, run("%s %s", correct, stored).out);

    GecError err;
    GecEnsemble models;
    GecDevice *device = gec_device_open("cpu", 1, &err);
    assert_ok(gec_ensemble_open(&models, &(GecEnsembleSpec){&stored, 1, .input.reads = GEC_READS_TEXT},
                                device, &err));
    assert_true(models.opened.seq2seq.decoder.style.is_untokenized);
    gec_ensemble_close(&models);
    gec_device_close(device);
}

// As Transformers does to the cache that it shares.
static void test_a_spare_tokenizer_file_does_not_change_a_run(void **state)
{
    (void)state;
    const char *folder = tiny_bart_folder("spared");
    started_model(folder, "spared-run", "");
    scratch_file("spared/tokenizer.json", "{}");
    Outcome again = start_from(folder, "spared-run", "");
    assert_int_equal(again.status, 0);
    scratch_file("spared/merges.txt", format("%s\n", read_file(format("%s/merges.txt", folder))));
    assert_contains(start_from(folder, "spared-run", "").err, "the contents of model.init changed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(somebody_elses_model_can_be_told_that_it_reads_tokens),
        cmocka_unit_test(test_bart_gives_the_logits_that_transformers_does),
        cmocka_unit_test(test_a_bart_comes_in_and_goes_out_unchanged),
        cmocka_unit_test(test_kept_layers_are_those_named_and_frozen_ones_stay),
        cmocka_unit_test(test_a_finished_model_brings_its_shape_bert_and_direction),
        cmocka_unit_test(test_a_bart_that_does_not_fit_is_refused),
        cmocka_unit_test(test_a_crafted_description_is_refused_or_escaped),
        cmocka_unit_test(test_a_spare_tokenizer_file_does_not_change_a_run),
        cmocka_unit_test(test_bert_inits_encoder_is_bert),
        cmocka_unit_test(test_a_model_file_is_all_it_takes_and_damage_shows),
    };
    GecError err;
    device = gec_device_open("reference", 1, &err);
    tape = gec_tape_new(device, &err);
    int n_failed = cmocka_run_group_tests(tests, NULL, NULL);
    gec_tape_free(tape);
    gec_device_close(device);
    return n_failed;
}
