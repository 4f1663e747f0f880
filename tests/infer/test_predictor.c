#include <math.h>

#include "backend/cpu/cpu.h"
#include "infer/ensemble.h"
#include "infer/search/search.h"
#include "infer/untrained.h"
#include "seq2seq/batch.h"

enum { N_SENTENCES = GEC_COUNT(SENTENCES), N_ASKED = 8 };

static int open_device(void **state)
{
    GecError err;
    assert_ok(*state = gec_device_open("cpu", 1, &err));
    return 0;
}

static int close_device(void **state)
{
    gec_device_close(*state);
    return 0;
}

static GecPredictor *predictor_of(GecModel *const *members, int n_members, GecError *err)
{
    const GecSeq2Seq **networks = GEC_NEW(test_arena(), const GecSeq2Seq *, n_members, err);
    for (int m = 0; m < n_members; m++)
        networks[m] = &members[m]->seq2seq;
    return gec_predictor_new(networks, n_members, err);
}

static GecExample *encode_sentences(GecModel *const *members, int n_members)
{
    GecError err;
    GecExample *sources = GEC_NEW(test_arena(), GecExample, N_SENTENCES * n_members, &err);
    for (int i = 0; i < N_SENTENCES * n_members; i++)
        assert_ok(gec_seq2seq_encode(&members[i % n_members]->seq2seq, SENTENCES[i / n_members], test_arena(),
                                     &sources[i], &err));
    return sources;
}

// Of some pieces, as the first of the last sentence.
static void first_log_probs(GecModel *const *members, int n_members, float *log_probs)
{
    GecError err;
    GecPredictor *predictor = predictor_of(members, n_members, &err);
    assert_ok(predictor &&
              predictor->set_batch(
                  predictor,
                  &(GecDecoderBatch){encode_sentences(members, n_members), .n_sources = N_SENTENCES}, &err));
    int32_t sentence = N_SENTENCES - 1, piece = GEC_ID_END, slot = 0,
            asked[N_ASKED] = {2, 5, 9, 40, 99, 150, 260, 270};
    int32_t top_id;
    float top_log_prob;
    GecPrediction prediction = {{1, &sentence, &piece, &(GecSpan){0, 1}, &slot, 1},
                                1,
                                N_ASKED,
                                asked,
                                log_probs,
                                &top_id,
                                .top_log_probs = &top_log_prob};
    assert_ok(predictor->predict(predictor, &prediction, &err));
    gec_predictor_free(predictor);
}

static void an_ensemble_averages_members_that_read_their_own_berts(void **state)
{
    GecModel *members[] = {untrained_model(*state, (Recipe){1, 320, 70}),
                           untrained_model(*state, (Recipe){2, 320, 500}),
                           untrained_model(*state, (Recipe){3, 320, 0})};

    float alone[3][N_ASKED], together[N_ASKED];
    for (int m = 0; m < 3; m++)
        first_log_probs(members + m, 1, alone[m]);
    first_log_probs(members, 3, together);
    for (int i = 0; i < N_ASKED; i++)
        assert_near(together[i], logf((expf(alone[0][i]) + expf(alone[1][i]) + expf(alone[2][i])) / 3), 1e-4);
    for (int m = 0; m < 3; m++)
        gec_model_free(members[m]);
}

static void members_must_share_a_vocabulary(void **state)
{
    GecError err;
    GecModel *a = untrained_model(*state, (Recipe){1, 320, 0}),
             *b = untrained_model(*state, (Recipe){1, 300, 0});
    assert_null(predictor_of((GecModel *[]){a, a, b}, 3, &err));
    assert_contains(err.message, "models 1 and 3 have different vocabularies");
    gec_model_free(a);
    gec_model_free(b);
}

// Returns [sentences, λ values].
static const GecHypotheses *search_with(GecModel *const *members, int n_members, GecSearch search)
{
    GecError err;
    GecPredictor *predictor = predictor_of(members, n_members, &err);
    assert_ok(predictor);
    predictor->max_rows = 61;
    predictor->is_memory_bound = true;
    const GecHypotheses *found = gec_search(predictor, &search, encode_sentences(members, n_members),
                                            N_SENTENCES, NULL, test_arena(), &err);
    assert_ok(found);
    gec_predictor_free(predictor);
    return found;
}

static void assert_same(const GecHypothesis *a, const GecHypothesis *b, double tolerance)
{
    assert_int_equal(a->pieces.count, b->pieces.count);
    assert_memory_equal(a->pieces.items, b->pieces.items, a->pieces.count * sizeof(int32_t));
    assert_near(a->score, b->score, tolerance);
}

// Against one sentence at one λ at a time, on one thread and without drafts.
static void sharing_work_changes_no_bit(void **state)
{
    GecError err;
    GecDevice *threaded = gec_device_open("cpu", 3, &err);
    assert_ok(threaded);
    double tolerance = gec_cpu_best_level() == GEC_CPU_PORTABLE ? 1e-4 : 0; // OpenBLAS promises less
    const double lambdas[] = {0.1, 0.4, 0.5, 1, 2.5};
    for (int as_int8 = 0; as_int8 <= 1; as_int8++) {
        GecModel *alone = untrained_model(*state, (Recipe){4, 320, 70}),
                 *shared = untrained_model(threaded, (Recipe){4, 320, 70});
        assert_ok(gec_model_prepack(shared, as_int8, &err) &&
                  (!as_int8 || gec_model_prepack(alone, true, &err)));
        GecDecodeSettings manners[] = {alone->decode, alone->decode, alone->decode};
        manners[1].beam = 1;
        manners[2].margin = 1;
        manners[2].shortlist = 64;
        for (size_t m = 0; m < GEC_COUNT(manners); m++) {
            GecDecodeSettings decode = manners[m];
            GecSearch search = {decode, lambdas, GEC_COUNT(lambdas), .batch = 3};
            const GecHypotheses *all = search_with(&shared, 1, search);
            for (int l = 0; l < search.n_lambdas; l++) {
                const GecHypotheses *each = search_with(
                    &alone, 1, (GecSearch){decode, &lambdas[l], 1, .batch = 1, .skips_drafts = true});
                const GecHypotheses *drafted =
                    search_with(&shared, 1, (GecSearch){decode, &lambdas[l], 1, .batch = 1});
                for (int s = 0; s < N_SENTENCES; s++) {
                    assert_same(all[s * search.n_lambdas + l].items, each[s].items, tolerance);
                    assert_same(drafted[s].items, each[s].items, tolerance);
                }
            }
        }
        gec_model_free(alone);
        gec_model_free(shared);
    }
    gec_device_close(threaded);
}

static void an_ensemble_of_one_model_twice_is_that_model(void **state)
{
    GecModel *model = untrained_model(*state, (Recipe){6, 320, 70});
    GecSearch search = {model->decode, &(double){0.5}, .n_lambdas = 1};
    const GecHypotheses *once = search_with(&model, 1, search),
                        *twice = search_with((GecModel *[]){model, model}, 2, search);
    for (int s = 0; s < N_SENTENCES; s++)
        assert_same(once[s].items, twice[s].items, 1e-5);
    gec_model_free(model);
}

// The mean log-probability of the reversed pieces, by the pass that training takes.
static double reverse_score(const GecModel *model, const char *source, GecIds pieces)
{
    GecError err;
    GecExample example = {0};
    assert_ok(gec_seq2seq_encode(&model->seq2seq, source, test_arena(), &example, &err));
    example.target = (GecIds){GEC_NEW(test_arena(), int32_t, pieces.count + 1, &err), pieces.count + 1};
    for (int i = 0; i <= pieces.count; i++)
        example.target.items[i] = i < pieces.count ? pieces.items[pieces.count - 1 - i] : GEC_ID_END;
    GecTape *tape = gec_tape_new(model->seq2seq.device, &err);
    assert_ok(tape);
    gec_tape_begin(tape, (GecPass){0});
    GecLossSums sums = {0}; // a CPU's memory is the host's
    GecPairBatch batch = {&example, 1, .bert = gec_bert_states(tape, model->seq2seq.bert, &example, 1, 0)};
    int count = gec_transformer_loss(tape, model->seq2seq.transformer, &batch, &sums);
    gec_tape_free(tape);
    return -sums.nll / count;
}

static void right_to_left_members_add_their_score(void **state)
{
    GecModel *members[] = {untrained_model(*state, (Recipe){7, 320, 70}),
                           untrained_model(*state, (Recipe){8, 320, 0})};
    members[0]->seq2seq.is_right_to_left = true;
    GecSearch search = {members[0]->decode, &(double){0.3}, 1, .n_best = 5};
    const GecHypotheses *before = search_with(members + 1, 1, search),
                        *after = search_with(members, 2, search);
    for (int s = 0; s < N_SENTENCES; s++) {
        GecHypothesis best = {.score = -INFINITY};
        for (int i = 0; i < before[s].count; i++) {
            GecHypothesis hypothesis = before[s].items[i];
            hypothesis.score += reverse_score(members[0], SENTENCES[s], hypothesis.pieces);
            best = hypothesis.score > best.score ? hypothesis : best;
        }
        assert_int_equal(after[s].count, before[s].count);
        assert_same(after[s].items, &best, 1e-4);
    }
    gec_model_free(members[0]);
    gec_model_free(members[1]);
}

static void ids_can_be_searched_without_a_vocabulary(void **state)
{
    GecError err;
    GecModel *model = untrained_model(*state, (Recipe){5, 320, 0});
    gec_vocab_free(model->seq2seq.vocab);
    model->seq2seq.vocab = NULL;
    GecPredictor *predictor = predictor_of((GecModel *[]){model}, 1, &err);
    GecExample source = {.source = {(int32_t[]){7, 8, 9, GEC_ID_END}, 4}};
    GecSearch search = {model->decode, &(double){1}, .n_lambdas = 1};
    const GecHypotheses *found = gec_search(predictor, &search, &source, 1, &(int){4}, test_arena(), &err);
    assert_ok(found);
    assert_int_equal(found->items->pieces.count, 3);
    gec_predictor_free(predictor);
    gec_model_free(model);
}

static void a_shortlist_has_the_odds_of_the_whole_vocabulary(void **state)
{
    enum { N_LISTED = 64 };
    GecError err;
    for (int packing = 0; packing < 3; packing++) {
        GecModel *model = untrained_model(*state, (Recipe){5, 320, 0});
        assert_ok(!packing || gec_model_prepack(model, packing == 2, &err));
        GecPredictor *predictor = predictor_of(&model, 1, &err);
        GecDecoderBatch batch = {encode_sentences(&model, 1), .n_sources = N_SENTENCES};
        assert_ok(predictor && predictor->set_batch(predictor, &batch, &err));
        int32_t sentences[] = {0, N_SENTENCES - 1}, pieces[] = {GEC_ID_END, GEC_ID_END}, slots[] = {0, 1};
        int32_t asked[] = {5, 60, 5, 60}, top_ids[2];
        float whole[4], listed[4], again[2], top[2];
        GecPrediction prediction = {{2, sentences, pieces, (GecSpan[]){{0, 1}, {1, 1}}, slots, 2},
                                    1,
                                    2,
                                    asked,
                                    whole,
                                    top_ids,
                                    .top_log_probs = top};
        assert_ok(predictor->predict(predictor, &prediction, &err));

        prediction.n_listed = N_LISTED;
        prediction.asked_log_probs = listed;
        assert_ok(predictor->predict(predictor, &prediction, &err));
        assert_in_range(top_ids[1], 0, N_LISTED - 1);
        assert_true(listed[2] > whole[2]);
        assert_near(listed[2] - listed[3], whole[2] - whole[3], 1e-4);

        prediction = (GecPrediction){{.n_rows = 1}, 1, 2, asked, again, top_ids, top, .again = &(int32_t){1}};
        assert_ok(predictor->predict(predictor, &prediction, &err));
        assert_near(again[0], whole[2], 1e-5);
        assert_near(again[1], whole[3], 1e-5);
        gec_predictor_free(predictor);
        gec_model_free(model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ensemble_averages_members_that_read_their_own_berts),
        cmocka_unit_test(members_must_share_a_vocabulary),
        cmocka_unit_test(sharing_work_changes_no_bit),
        cmocka_unit_test(an_ensemble_of_one_model_twice_is_that_model),
        cmocka_unit_test(right_to_left_members_add_their_score),
        cmocka_unit_test(ids_can_be_searched_without_a_vocabulary),
        cmocka_unit_test(a_shortlist_has_the_odds_of_the_whole_vocabulary),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
