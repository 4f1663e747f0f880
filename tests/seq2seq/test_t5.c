// T5's tokeniser and its stepwise decoder. tests/parity has its logits and gradients.
#include <math.h>

#include "backend/device.h"
#include "base/files.h"
#include "base/random.h"
#include "infer/model_file.h"
#include "infer/search/search.h"
#include "nn/relative_positions.h"
#include "seq2seq/batch.h"
#include "support/pretrained.h"

static GecDevice *cpu(void)
{
    static GecDevice *device;
    GecError err;
    assert_ok(device || (device = gec_device_open("cpu", 1, &err)));
    return device;
}

static void buckets_begin_where_t5s_do(void **state)
{
    (void)state;
    static const int STARTS[2][16] = {{8, 12, 16, 23, 32, 46, 64, 91},
                                      {16, 19, 21, 24, 27, 31, 35, 40, 46, 52, 59, 67, 77, 87, 99, 113}};
    GecError err;
    GecTape *tape = gec_tape_new(cpu(), &err);
    gec_tape_begin(tape, (GecPass){0});
    for (int is_causal = 0; is_causal < 2; is_causal++) {
        const int32_t *at =
            gec_relative_positions(tape, &(GecParam){.master.n_rows = 32}, 128, is_causal).buckets + 128;
        for (int i = 0, n_exact = STARTS[is_causal][0]; i < n_exact; i++) {
            int distance = STARTS[is_causal][i];
            assert_int_equal(at[-distance], n_exact + i);
            assert_int_equal(at[1 - distance], n_exact + i - 1);
            assert_int_equal(at[distance], is_causal ? 0 : 16 + n_exact + i);
        }
    }
    gec_tape_free(tape);
}

static double log_prob_of(const float *logits, int count, int id)
{
    double total = 0;
    for (int i = 0; i < count; i++)
        total += exp((double)logits[i]);
    return logits[id] - log(total);
}

static void a_search_has_the_probabilities_of_a_whole_pass(void **state)
{
    (void)state;
    static const char *const FOLDERS[] = {"tests/parity/t5", "tests/parity/flan-t5"};
    GecError err;
    for (size_t i = 0; i < GEC_COUNT(FOLDERS); i++) {
        GecModel *model = gec_model_file_open(FOLDERS[i], cpu(), &err);
        GecExample example;
        assert_ok(model && gec_seq2seq_set_prefix(&model->seq2seq, "fix:", &err) &&
                  gec_seq2seq_encode(&model->seq2seq, "She go home .", test_arena(), &example, &err));
        assert_string_equal(gec_vocab_decode(model->seq2seq.vocab, example.unprefixed, test_arena(), &err),
                            "She go home .");
        assert_true(example.source.count > example.unprefixed.count);
        GecPredictor *predictor = gec_predictor_new(&(const GecSeq2Seq *){&model->seq2seq}, 1, &err);
        const GecHypotheses *found =
            gec_search(predictor, &(GecSearch){model->decode, &(double){0.01}, .n_lambdas = 1}, &example, 1,
                       &(int){30}, test_arena(), &err);
        assert_ok(found);
        example.target = found->items->pieces;
        assert_int_equal(example.target.items[0], example.unprefixed.items[0]);

        const GecTransformer *network = model->seq2seq.transformer;
        GecTape *tape = gec_tape_new(cpu(), &err);
        gec_tape_begin(tape, (GecPass){0});
        GecPacked source = gec_pack_side(tape, &example, 1, GEC_SIDE_SOURCE),
                  input = gec_pack_decoder_input(tape, network, &example, 1);
        GecMemory encoded = gec_transformer_encode(tape, network, &source, (GecMemory){0}, (GecDropouts){0});
        const float *logits = gec_tensor_download(
            tape, gec_transformer_logits(tape, network, &input, encoded, (GecMemory){0}, (GecDropouts){0}));
        int n_pieces = gec_seq2seq_vocab_size(&model->seq2seq);
        for (int at = 0; at < example.target.count; at++)
            assert_near(found->items->log_probs[at],
                        log_prob_of(logits + at * n_pieces, n_pieces, example.target.items[at]), 1e-4);
        gec_tape_free(tape);
        gec_predictor_free(predictor);
        gec_model_free(model);
    }
}

// At so low a λ, the model copies all that it can.
static void what_the_tokeniser_loses_is_kept(void **state)
{
    (void)state;
    const char *text = "We saw señor Li … at {the} café 中 today\n";
    assert_string_equal(run("$GECTRAIN correct tests/parity/t5 --edit-all --lambda 0.001 --min-confidence 0 "
                            "%s | tr ' ' '\\n' | grep -cxE 'señor|…|\\{the\\}|café|中'",
                            scratch_file("lossy.txt", text))
                            .out,
                        "5\n");
}

static void a_damaged_tokeniser_is_refused_or_works(void **state)
{
    (void)state;
    GecError err;
    GecRandom random = {.key = 1};
    size_t size_bytes, n_refused = 0;
    for (int trial = 0; trial < 600; trial++) {
        char *bytes = gec_file_read("tests/parity/t5/spiece.model", 1 << 20, test_arena(), &size_bytes, &err);
        assert_ok(bytes);
        for (int i = 0; i < 6; i++) // the character map comes last
            bytes[size_bytes - 1 - gec_draw_below(&random, 1100)] = (char)gec_draw_below(&random, 256);
        GecVocab *vocab = gec_vocab_from_bytes(bytes, size_bytes, &err);
        GecIds ids;
        n_refused += !vocab && strstr(err.message, "character map");
        if (vocab)
            gec_vocab_encode(vocab, "café … ééé \x01\x7f ÿ€𝄞", test_arena(), &ids, &err);
        gec_vocab_free(vocab);
    }
    assert_true(n_refused > 0);
}

static void an_unsupported_t5_is_refused_by_name(void **state)
{
    (void)state;
    const char *folder = scratch_path("other");
    run("cp -r tests/parity/t5 %s", folder);
    set_in_folder(folder, "config.json", "feed_forward_proj", "\"gated-silu\"");
    assert_contains(run("$GECTRAIN configs/quickstart.ini model.init=%s --dry-run", folder).err,
                    "'gated-silu'");
    set_in_folder(folder, "config.json", "model_type", "\"umt5\"");
    assert_contains(run("$GECTRAIN info %s", folder).err, "model_type is 'umt5'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buckets_begin_where_t5s_do),
        cmocka_unit_test(a_search_has_the_probabilities_of_a_whole_pass),
        cmocka_unit_test(what_the_tokeniser_loses_is_kept),
        cmocka_unit_test(a_damaged_tokeniser_is_refused_or_works),
        cmocka_unit_test(an_unsupported_t5_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
