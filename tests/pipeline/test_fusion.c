// BERT or RoBERTa, fused into a corrector that was trained without it.
#include "backend/device.h"
#include "infer/model_file.h"
#include "seq2seq/batch.h"
#include "support/pretrained.h"
#include "support/runs.h"

// Its confidences show every digit that a user can see.
static const char *edits_of(const char *model, const char *flags)
{
    Outcome outcome = run("$GECTRAIN correct %s sample/try.txt --tokenized --device cpu --format nbest "
                          "--lambda 2 --min-confidence 0 %s",
                          model, flags);
    assert_int_equal(outcome.status, 0);
    return outcome.out;
}

static const char *fused(const char *name, const char *init, const char *overrides)
{
    const char *config =
        scratch_file("fuse.ini", "[data]\ntrain = sample/dev.m2\ndev = sample/dev.m2\nmax_dev_sentences = "
                                 "4\n[train]\nmax_updates = 0\nwarmup = 0\n");
    Outcome outcome = run("$GECTRAIN %s run.dir=%s run.device=cpu run.share=false model.init=%s %s", config,
                          scratch_path(name), init, overrides);
    if (outcome.status)
        fail_msg("%s", outcome.err);
    return scratch_path(format("%s/model.h5", name));
}

static double dev_loss(const char *name)
{
    return json_real_value(
        json_at(parse_json(read_file(scratch_path(format("%s/results.json", name)))), "train.dev_loss"));
}

static void before_its_first_update_a_fused_model_is_its_starting_model(void **state)
{
    (void)state;
    toy_results(
        "plain", TOY_WITHOUT_BERT
        " sweep.enabled=false train.epochs=40 train.lr=1e-2 train.validations=0 decode.max_length_b=10");
    const char *const inits[] = {scratch_path("plain/model.h5"), tiny_bart_folder("bart")};
    const char *const berts[] = {tiny_bert_folder("bert"), tiny_roberta_folder("roberta")};
    for (int i = 0; i < 2; i++) {
        const char *start = fused(format("start-%d", i), inits[i], "");
        const char *added = fused(format("added-%d", i), inits[i], format("bert.model=%s", berts[i]));
        fused(format("averaged-%d", i), inits[i], format("bert.model=%s model.fusion=average", berts[i]));
        assert_true(dev_loss(format("added-%d", i)) == dev_loss(format("start-%d", i)));
        assert_true(dev_loss(format("averaged-%d", i)) != dev_loss(format("start-%d", i)));
        assert_string_equal(edits_of(added, ""), edits_of(start, ""));
        assert_string_equal(edits_of(added, "--int8"), edits_of(start, "--int8"));
    }
    assert_contains(edits_of(scratch_path("added-0/model.h5"), ""), "\"score\": -");
}

static GecModel *open_fused(const char *name, const char *bert, const char *overrides)
{
    GecError err;
    const char *path = fused(name, tiny_bart_folder("bart"), format("bert.model=%s %s", bert, overrides));
    GecModel *corrector = gec_model_file_open(path, gec_device_open("cpu", 1, &err), &err);
    assert_ok(corrector);
    return corrector;
}

static void close_fused(GecModel *corrector)
{
    GecDevice *device = corrector->seq2seq.device;
    gec_model_free(corrector);
    gec_device_close(device);
}

static const char *word_starts(const GecModel *corrector, const char *text)
{
    GecError err;
    GecExample example;
    assert_ok(gec_seq2seq_encode(&corrector->seq2seq, text, test_arena(), &example, &err));
    const char *starts = "";
    for (int i = 0; i < example.n_word_starts; i++)
        starts = format("%s %d:%d", starts, example.word_starts[i].source, example.word_starts[i].bert);
    return starts;
}

static void the_two_tokenisers_are_aligned_by_word(void **state)
{
    (void)state;
    GecModel *bert = open_fused("with-bert", tiny_bert_folder("bert"), "");
    GecModel *roberta = open_fused("with-roberta", tiny_roberta_folder("roberta"), "");
    // BART has S he | _go e s | _the, BERT has She | go ##es | the, and RoBERTa has a space first.
    assert_string_equal(word_starts(bert, "She goes the"), " 1:1 3:2 6:4 7:5");
    assert_string_equal(word_starts(roberta, "She goes the"), " 1:1 3:4 6:7 7:8");
    assert_string_equal(word_starts(roberta, ""), " 1:1");
    const char *text = "go";
    for (int i = 0; i < 200; i++) // more than BERT's 128 positions
        text = format("%s go", text);
    assert_contains(word_starts(bert, text), " 126:126 202:127");
    assert_contains(word_starts(roberta, text), " 126:126 202:127");
    close_fused(bert);
    close_fused(roberta);
}

static void the_added_attention_learns(void **state)
{
    (void)state;
    GecError err;
    GecModel *corrector =
        open_fused("trained", tiny_roberta_folder("roberta"), "train.max_updates=3 model.drop_net=0");
    for (int side = 0; side < 2; side++) {
        const GecParam *out =
            gec_weights_find(gec_transformer_weights(corrector->seq2seq.transformer),
                             side ? "decoder.0.bert.out.weight" : "encoder.0.bert.out.weight");
        float *values = GEC_NEW(test_arena(), float, gec_param_count(out), &err);
        gec_param_read(corrector->seq2seq.device, out, values);
        assert_true(values[0] != 0);
    }
    close_fused(corrector);
}

static void a_round_without_bert_is_shared_with_a_run_without_it(void **state)
{
    (void)state;
    const char *rounds = "run.share=true sweep.enabled=false train.epochs=1 train.2.epochs=1";
    toy_results("shared/none", format("%s " TOY_WITHOUT_BERT, rounds));
    assert_contains(toy_run("shared/late", format("%s bert.first_round=2", rounds)).err, "train: reused");
    assert_true(json_is_null(json_at(model_info("shared/late/train.h5"), "bert")));
    json_t *info = model_info("shared/late/model.h5");
    assert_string_equal(json_string_value(json_at(info, "architecture.fusion")), "add");
    assert_true(json_is_true(json_at(info, "detects")));

    Outcome changed = toy_run("shared/late", format("%s bert.first_round=2 ged.lr=1e-4 --redo", rounds));
    assert_contains(changed.err, "train.2: done");
    assert_null(strstr(changed.err, "train: "));
}

static void a_detector_learns_error_types_and_exports_their_names(void **state)
{
    (void)state;
    const char *settings =
        "data.train=sample/train.tsv data.max_dev_sentences=200 bert.width=64 bert.ffn=128 bert.dropout=0 "
        "mlm.enabled=false "
        "ged.labels=types ged.epochs=4 ged.lr=3e-3 train.enabled=false sweep.enabled=false";
    assert_true(json_real_value(json_at(toy_results("typed", settings), "ged.f")) > 0.5);
    const char *folder = scratch_path("typed-hf");
    assert_int_equal(
        run("$GECTRAIN convert %s --to hf --output %s", scratch_path("typed/ged.h5"), folder).status, 0);
    json_t *config = parse_json(read_file(format("%s/config.json", folder)));
    assert_string_equal(json_string_value(json_at(config, "id2label.47")), "R:VERB:SVA");
}

static void a_roberta_is_tuned_stored_and_exported(void **state)
{
    (void)state;
    const char *roberta = tiny_roberta_folder("roberta"), *copy = scratch_path("roberta-copy");
    toy_results("roberta-run", format("bert.model=%s sweep.enabled=false train.epochs=1", roberta));
    assert_contains(run("echo 'She go .' | $GECTRAIN detect %s", scratch_path("roberta-run/model.h5")).out,
                    "go\t");
    toy_results(
        "untouched",
        format("bert.model=%s mlm.max_updates=0 ged.enabled=false train.enabled=false sweep.enabled=false",
               roberta));
    assert_int_equal(run("$GECTRAIN convert %s --to hf --output %s && diff -r %s %s",
                         scratch_path("untouched/mlm.h5"), copy, roberta, copy)
                         .status,
                     0);
    assert_contains(toy_run("as-init", format("model.init=%s", roberta)).err, "can only be fused in");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(before_its_first_update_a_fused_model_is_its_starting_model),
        cmocka_unit_test(the_two_tokenisers_are_aligned_by_word),
        cmocka_unit_test(the_added_attention_learns),
        cmocka_unit_test(a_round_without_bert_is_shared_with_a_run_without_it),
        cmocka_unit_test(a_detector_learns_error_types_and_exports_their_names),
        cmocka_unit_test(a_roberta_is_tuned_stored_and_exported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
