#include <stdlib.h>

#include "infer/search/align.h"
#include "infer/stub.h"

enum { N_LAMBDAS = 49, N_SOURCES = 24, MAX_TEST_BEAM = 5, MAX_LENGTH = 40 };

static const char *aligned_word(const char *source, const char *hypothesis)
{
    Stub *stub = stub_new(copy_rule);
    GecIds words = stub_example(stub, hypothesis).source;
    int32_t pieces[MAX_LENGTH] = {GEC_ID_END};
    memcpy(pieces + 1, words.items, words.count * sizeof *pieces);
    int32_t id = gec_align(stub_example(stub, source).source, (GecIds){pieces, words.count}, 3);
    return id == GEC_UNALIGNED ? "none" : id == GEC_ID_END ? "</s>" : stub->words[id];
}

static void aligns_by_the_shortest_unambiguous_suffix(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"", "a"},    {"a", "b"},      {"a b", "c"},    {"a b c a", "b"},  {"a b c a b", "d"},
        {"z c", "a"}, {"a z", "none"}, {"z a", "none"}, {"z a b", "none"}, {"a b c a b d", "</s>"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_string_equal(aligned_word("a b c a b d", cases[i][0]), cases[i][1]);
    assert_string_equal(aligned_word("a b c d a b c e", "a b c d a b c"), "none");
}

static void he_go_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    (void)source;
    const struct {
        const char *prefix, *next;
        double probability;
    } table[] = {{"", "he", 0.9},        {"", "go", 0.1},       {"he", "goes", 0.6},
                 {"he", "go", 0.4},      {"he go", NULL, 0.8},  {"he go", "goes", 0.2},
                 {"he goes", NULL, 0.9}, {"he goes", "go", 0.1}};
    GecError err;
    const char *text = stub_decode(&stub->codec, prefix, test_arena(), &err);
    bool is_listed = false;
    for (size_t i = 0; i < GEC_COUNT(table); i++) {
        if (strcmp(table[i].prefix, text) == 0) {
            weights[table[i].next ? stub_id(stub, table[i].next) : GEC_ID_END] = table[i].probability;
            is_listed = true;
        }
    }
    if (!is_listed)
        weights[GEC_ID_END] = 1;
}

static void lambda_weights_the_aligned_piece(void **state)
{
    (void)state;
    const double lambdas[] = {0.5, 1, 2};
    const struct {
        const char *text;
        double score;
    } expected[][2] = {{{"he go", -0.2075}, {"he goes", -0.2230}},
                       {{"he goes", -0.2405}, {"he go", -0.4149}},
                       {{"he goes", -0.2756}, {"he go", -0.8299}}};
    GecError err;
    Stub *stub = stub_new(he_go_rule);
    GecExample source = stub_example(stub, "he go");
    GecSearch search = {PAPER_DECODE, lambdas, 3, .n_best = 2};
    search.decode.beam = 2;
    GecHypotheses *found = gec_search(&stub->base, &search, &source, 1, NULL, test_arena(), &err);
    assert_ok(found);
    for (int l = 0; l < 3; l++) {
        assert_int_equal(found[l].count, 2);
        for (int i = 0; i < 2; i++) {
            assert_string_equal(stub_decode(&stub->codec, found[l].items[i].pieces, test_arena(), &err),
                                expected[l][i].text);
            assert_near(found[l].items[i].score, expected[l][i].score, 5e-5);
        }
    }
    assert_near(found[2].items[0].log_probs[0], log(0.9), 1e-6);
    assert_near(found[2].items[0].log_probs[1], log(0.6), 1e-6);
    assert_near(found[2].items[0].log_probs[2], log(0.9), 1e-6);
}

// A weak corrector that depends on its whole prefix. Few levels of weight make many ties, and the ids that
// must never be emitted are as likely as any.
static void noisy_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    (void)stub;
    uint64_t key = source.count;
    for (int i = 0; i < prefix.count; i++)
        key = gec_random_key(key, prefix.items[i]);
    for (uint32_t id = 0; id < STUB_VOCAB; id++)
        weights[id] = pow(3, floor(5 * pow(gec_random_uniform(key, id), 6)));
    weights[source.items[GEC_MIN(prefix.count, source.count - 1)]] +=
        200 * gec_random_uniform(key, STUB_VOCAB);
}

static GecExample *random_sources(void)
{
    GecError err;
    GecRandom random = {.key = 7};
    GecExample *sources = GEC_NEW(test_arena(), GecExample, N_SOURCES, &err);
    for (int s = 0; s < N_SOURCES; s++) {
        int count = 2 + (int)gec_draw_below(&random, 12);
        sources[s].source = (GecIds){GEC_NEW(test_arena(), int32_t, count, &err), count};
        for (int i = 0; i < count - 1; i++)
            sources[s].source.items[i] = GEC_N_SPECIAL_IDS + (int)gec_draw_below(&random, 8);
        sources[s].source.items[count - 1] = GEC_ID_END;
    }
    return sources;
}

typedef struct {
    int32_t pieces[MAX_LENGTH]; // after a leading end
    int count, order;
    double score;
} Naive;

static int compare_naive(const void *left, const void *right)
{
    const Naive *a = left, *b = right;
    return a->score != b->score ? (a->score < b->score) - (a->score > b->score) : a->order - b->order;
}

static int extend_naively(Stub *stub, GecIds source, const Naive *live, int n_live, int cap, double lambda,
                          Naive *candidates)
{
    int count = 0;
    for (int h = 0; h < n_live; h++) {
        Naive parent = live[h];
        float log_probs[STUB_VOCAB];
        stub_log_probs(stub, source, (GecIds){parent.pieces + 1, parent.count}, log_probs);
        int32_t aligned =
            lambda == 1 ? GEC_UNALIGNED : gec_align(source, (GecIds){parent.pieces, parent.count + 1}, 3);
        for (int id = 0; id < STUB_VOCAB; id++) {
            if (id == GEC_ID_END ? parent.count == 0 : id < GEC_N_SPECIAL_IDS || parent.count == cap)
                continue;
            Naive *child = &candidates[count];
            *child = parent;
            child->pieces[++child->count] = id;
            child->score += id == aligned ? lambda * log_probs[id] : log_probs[id];
            child->order = count++;
        }
    }
    qsort(candidates, count, sizeof *candidates, compare_naive);
    return count;
}

// The textbook way: whole rows of scores, a sort, and nothing shared. At λ = 1 it aligns nothing.
static void assert_as_naive(Stub *stub, GecIds source, GecDecodeSettings decode, double lambda, int n_best,
                            GecHypotheses found)
{
    Naive live[MAX_TEST_BEAM] = {{.pieces = {GEC_ID_END}}}, finished[MAX_TEST_BEAM],
          candidates[MAX_TEST_BEAM * STUB_VOCAB];
    int n_live = 1, n_finished = 0, cap = (int)decode.max_length_a * (source.count - 1) + decode.max_length_b;
    for (int t = 0; t <= cap && n_finished < decode.beam; t++) {
        int count = extend_naively(stub, source, live, n_live, cap, lambda, candidates);
        n_live = 0;
        for (int i = 0; i < GEC_MIN(count, 2 * decode.beam); i++) {
            Naive candidate = candidates[i];
            bool ends = candidate.pieces[candidate.count] == GEC_ID_END;
            if (!ends && n_live < decode.beam)
                live[n_live++] = candidate;
            if (ends && i < decode.beam && n_finished < decode.beam) {
                candidate.score /= pow(t + 1, decode.length_penalty);
                candidate.order = n_finished;
                finished[n_finished++] = candidate;
            }
        }
    }
    qsort(finished, n_finished, sizeof *finished, compare_naive);
    assert_int_equal(found.count, GEC_MIN(n_finished, n_best));
    for (int i = 0; i < found.count; i++) {
        GecIds pieces = found.items[i].pieces;
        assert_true(found.items[i].score == finished[i].score);
        assert_int_equal(pieces.count, finished[i].count - 1);
        assert_memory_equal(pieces.items, finished[i].pieces + 1, pieces.count * sizeof *pieces.items);
        assert_int_equal(found.items[i].is_truncated, pieces.count == cap);
    }
}

static GecDecodeSettings short_decode(int beam, double length_penalty)
{
    return (GecDecodeSettings){beam, 3, length_penalty, .max_length_a = 1, .max_length_b = 4};
}

static void check_against_naive(Stub *stub, GecSearch search, int n_sources)
{
    GecError err;
    GecExample *sources = random_sources();
    search.n_best = search.n_best ? search.n_best : search.decode.beam;
    GecHypotheses *found = gec_search(&stub->base, &search, sources, n_sources, NULL, test_arena(), &err);
    assert_ok(found);
    for (int s = 0; s < n_sources; s++)
        for (int l = 0; l < search.n_lambdas; l++)
            assert_as_naive(stub, sources[s].source, search.decode, search.lambdas[l], search.n_best,
                            found[s * search.n_lambdas + l]);
}

static GecSearch all_lambdas(void)
{
    static double lambdas[N_LAMBDAS];
    for (int l = 0; l < N_LAMBDAS; l++)
        lambdas[l] = (l + 2) / 20.0;
    return (GecSearch){short_decode(5, 1), lambdas, .n_lambdas = N_LAMBDAS};
}

static void lambda_one_is_plain_beam_search(void **state)
{
    (void)state;
    const double one = 1;
    for (int beam = 1; beam <= MAX_TEST_BEAM; beam++)
        for (int halves = 0; halves <= 2; halves++)
            check_against_naive(stub_new(noisy_rule),
                                (GecSearch){short_decode(beam, halves / 2.0), &one, 1, .batch = beam},
                                N_SOURCES);
}

static void one_tree_equals_49_searches_for_less_work(void **state)
{
    (void)state;
    Stub *shared = stub_new(noisy_rule), *separate = stub_new(noisy_rule);
    GecSearch search = all_lambdas();
    check_against_naive(shared, search, N_SOURCES);
    for (int l = 0; l < N_LAMBDAS; l++)
        check_against_naive(separate, (GecSearch){search.decode, &search.lambdas[l], .n_lambdas = 1},
                            N_SOURCES);
    assert_true(3 * shared->n_rows_run < separate->n_rows_run);
    assert_true(shared->n_slots_used < shared->n_rows_run); // dead branches gave their slots back
}

static void equal_prefixes_run_once(void **state)
{
    (void)state;
    GecError err;
    Stub *stub = stub_new(copy_rule);
    GecExample source = stub_example(stub, "a b c");
    GecSearch search = all_lambdas();
    assert_ok(gec_search(&stub->base, &search, &source, 1, NULL, test_arena(), &err));
    assert_int_equal(stub->n_rows_run, 4);
}

static void little_memory_changes_no_result(void **state)
{
    (void)state;
    const int limits[] = {1, 100, 500};
    for (size_t i = 0; i < GEC_COUNT(limits); i++) {
        Stub *stub = stub_new(noisy_rule);
        stub->base.max_slots = limits[i];
        check_against_naive(stub, all_lambdas(), 6);
        assert_in_range(stub->n_slots_used, 1, limits[i] + 5 * N_LAMBDAS); // one step may overshoot
    }
}

static void lengths_can_be_forced(void **state)
{
    (void)state;
    GecError err;
    const double one = 1;
    const int lengths[] = {30, 1, 7};
    GecSearch search = {short_decode(5, 1), &one, .n_lambdas = 1};
    GecHypotheses *found =
        gec_search(&stub_new(noisy_rule)->base, &search, random_sources(), 3, lengths, test_arena(), &err);
    assert_ok(found);
    for (int s = 0; s < 3; s++)
        assert_int_equal(found[s].items->pieces.count, lengths[s] - 1);
}

// Mostly copies, wherever in the source it has got to, but now and then replaces, inserts or drops a piece.
static void editing_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    noisy_rule(stub, source, prefix, weights);
    int place = 0;
    uint64_t key = source.count;
    for (int i = 0; i < prefix.count; i++) {
        key = gec_random_key(key, prefix.items[i]);
        for (int skipped = 0; skipped < 2 && place + skipped < source.count - 1; skipped++) {
            if (source.items[place + skipped] == prefix.items[i]) {
                place += skipped + 1;
                break;
            }
        }
    }
    weights[source.items[place]] += gec_random_uniform(key, 99) < 0.9 ? 3000 : 0;
}

static void drafts_give_greedy_output_in_fewer_passes(void **state)
{
    (void)state;
    GecSearch search = all_lambdas();
    search.decode.beam = 1;
    for (search.batch = 1; search.batch <= 8; search.batch *= 8) {
        check_against_naive(stub_new(editing_rule), search, N_SOURCES);
        check_against_naive(stub_new(noisy_rule), search, N_SOURCES);
    }
    Stub *with = stub_new(editing_rule), *without = stub_new(editing_rule);
    for (int l = 0; l < N_LAMBDAS; l += 6) {
        GecSearch single = {search.decode, &search.lambdas[l], 1, .batch = 1};
        check_against_naive(with, single, N_SOURCES);
        single.skips_drafts = true;
        check_against_naive(without, single, N_SOURCES);
    }
    assert_true(2 * with->n_passes < without->n_passes);
}

static void drafts_save_a_beam_some_passes(void **state)
{
    (void)state;
    Stub *with = stub_new(editing_rule), *without = stub_new(editing_rule);
    with->base.is_memory_bound = true;
    for (int beam = 2; beam <= MAX_TEST_BEAM; beam++) {
        GecSearch search = {short_decode(beam, 1), &(double){0.7}, 1, .batch = 1};
        check_against_naive(with, search, N_SOURCES);
        check_against_naive(without, search, N_SOURCES);
    }
    assert_true(with->n_passes < without->n_passes);
}

static void a_copy_takes_one_pass(void **state)
{
    (void)state;
    GecError err;
    Stub *stub = stub_new(copy_rule);
    GecExample source = stub_example(stub, "a b a b a b c");
    GecSearch search = {short_decode(1, 1), &(double){0.5}, .n_lambdas = 1};
    assert_ok(gec_search(&stub->base, &search, &source, 1, NULL, test_arena(), &err));
    assert_int_equal(stub->n_passes, 1);
    assert_int_equal(stub->n_rows_run, 8);
}

static void seats_are_refilled_and_beams_stop_early_to_no_effect(void **state)
{
    (void)state;
    for (int halves = 0; halves <= 2; halves++) {
        Stub *whole = stub_new(editing_rule), *early = stub_new(editing_rule);
        GecSearch search = all_lambdas();
        search.decode.length_penalty = halves / 2.0;
        whole->base.max_rows = early->base.max_rows = 100;
        check_against_naive(whole, search, N_SOURCES);
        search.n_best = 1;
        check_against_naive(early, search, N_SOURCES);
        assert_true(early->n_rows_run < whole->n_rows_run);
        assert_true(early->n_refills > 0);
    }
}

static void noise_follows_the_key_of_its_source(void **state)
{
    (void)state;
    GecError err;
    Stub *stub = stub_new(editing_rule);
    GecExample sources[] = {random_sources()[0], random_sources()[0], random_sources()[0]};
    GecSearch search = {short_decode(5, 1), &(double){1}, 1, .noise = 6, .noise_keys = (uint64_t[]){7, 8, 7}};
    const GecHypotheses *noisy = gec_search(&stub->base, &search, sources, 3, NULL, test_arena(), &err);
    assert_ok(noisy);
    assert_true(noisy[0].items->score == noisy[2].items->score);
    assert_true(noisy[0].items->score != noisy[1].items->score);
    for (int s = 0; s < 2; s++) { // a step gains up to β, and the winner has had more than its share
        const GecHypothesis *best = noisy[s].items;
        double gain = best->score;
        for (int i = 0; i <= best->pieces.count; i++)
            gain -= best->log_probs[i] / (double)(best->pieces.count + 1);
        assert_true(gain > 3 && gain < 6);
    }
}

static void a_start_mark_is_forced_at_no_cost(void **state)
{
    (void)state;
    GecError err;
    int32_t pieces[] = {GEC_ID_START, 7, 8, GEC_ID_END};
    GecSearch search = {short_decode(1, 1), &(double){0.1}, .n_lambdas = 1};
    for (; search.decode.beam <= 2; search.decode.beam++) {
        const GecHypotheses *found =
            gec_search(&stub_new(noisy_rule)->base, &search, &(GecExample){.source = {pieces, 4}}, 1, NULL,
                       test_arena(), &err);
        assert_ok(found);
        assert_int_equal(found->items->pieces.count, 3);
        assert_memory_equal(found->items->pieces.items, pieces, 3 * sizeof *pieces);
        assert_true(found->items->log_probs[0] == 0 && found->items->log_probs[1] < 0);
    }
}

// Copies from the end, and is 90% sure that "go" is right.
static void backward_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    int place = source.count - 2 - prefix.count;
    int32_t next = place < 0 ? GEC_ID_END : source.items[place];
    weights[next] = 9;
    if (next == stub_id(stub, "go"))
        weights[stub_id(stub, "goes")] = 1;
}

static void a_right_to_left_model_decodes_alone(void **state)
{
    (void)state;
    GecError err;
    Stub *stub = stub_new(backward_rule);
    stub->base.is_right_to_left = true;
    GecExample source = stub_example(stub, "we all go home");
    GecSearch search = {PAPER_DECODE, (double[]){1, 30}, .n_lambdas = 2};
    const GecHypotheses *found = gec_search(&stub->base, &search, &source, 1, NULL, test_arena(), &err);
    assert_ok(found);
    assert_string_equal(stub_decode(&stub->codec, found[0].items->pieces, test_arena(), &err),
                        "we all go home");
    assert_near(found[0].items->log_probs[2], log(0.9), 1e-6);
    assert_string_equal(stub_decode(&stub->codec, found[1].items->pieces, test_arena(), &err),
                        "we all goes home");
}

static void a_right_to_left_model_reranks(void **state)
{
    (void)state;
    GecError err;
    Stub *stub = stub_new(fix_rule);
    GecExample sources[] = {stub_example(stub, "we all go home"), stub_example(stub, "go")};
    stub_id(stub, "goes");
    Stub backward = *stub;
    backward.rule = backward_rule;
    backward.base.max_rows = 3;
    stub->base.reranker = &backward.base;
    GecSearch search = {PAPER_DECODE, (double[]){1, 2}, .n_lambdas = 2};
    for (backward.base.max_slots = 1; backward.base.max_slots <= 100; backward.base.max_slots *= 100) {
        const GecHypotheses *found = gec_search(&stub->base, &search, sources, 2, NULL, test_arena(), &err);
        assert_ok(found);
        assert_int_equal(found[0].count, 1);
        assert_string_equal(stub_decode(&stub->codec, found[0].items->pieces, test_arena(), &err),
                            "we all go home");
        assert_near(found[0].items->score, (log(0.2) + log(0.9)) / 5, 1e-6);
        assert_string_equal(stub_decode(&stub->codec, found[3].items->pieces, test_arena(), &err), "goes");
        assert_near(found[3].items->score, (log(0.8) + log(0.1)) / 2, 1e-6);
    }
}

// At "b" the likelier piece leads to a dear one, and the other to a cheap one.
static void garden_path_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    int32_t last = prefix.count ? prefix.items[prefix.count - 1] : GEC_ID_END;
    weights[source.items[GEC_MIN(prefix.count, source.count - 1)]] = 1;
    if (prefix.count == 1)
        weights[stub_id(stub, "x")] = 0.5;
    for (int i = 0; last == stub_id(stub, "b") && i < 4; i++)
        weights[stub_id(stub, format("dear%d", i))] = 0.9;
}

static const char *best_with_margin(double margin, int n_best)
{
    GecError err;
    Stub *stub = stub_new(garden_path_rule);
    GecExample source = stub_example(stub, "a b c");
    GecSearch search = {short_decode(5, 1), &(double){1}, 1, n_best, .batch = 1};
    search.decode.margin = margin;
    const GecHypotheses *found = gec_search(&stub->base, &search, &source, 1, NULL, test_arena(), &err);
    assert_ok(found);
    return stub_decode(&stub->codec, found->items->pieces, test_arena(), &err);
}

static void a_hypothesis_lives_only_within_the_margin(void **state)
{
    (void)state;
    assert_string_equal(best_with_margin(0, 1), "a x c");
    assert_string_equal(best_with_margin(0.8, 1), "a x c"); // "x" is log 2 behind
    assert_string_equal(best_with_margin(0.6, 1), "a b c");
    assert_string_equal(best_with_margin(0.6, 2), "a x c"); // a list of the best is not pruned
}

static void near_tie_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    weights[source.items[GEC_MIN(prefix.count, source.count - 1)]] = 1;
    weights[stub_id(stub, "x")] = prefix.count ? 1e-3 : exp(-0.3);
}

static void the_margin_narrows_while_hypotheses_copy(void **state)
{
    (void)state;
    GecError err;
    Stub *stub = stub_new(near_tie_rule);
    GecExample source = stub_example(stub, "a b c d e f g h i j k l");
    GecSearch search = {short_decode(5, 1), &(double){1}, 1, .skips_drafts = true};
    search.decode.margin = 1;
    assert_ok(gec_search(&stub->base, &search, &source, 1, NULL, test_arena(), &err));
    // The copy's 13 rows, and "x" with the three pieces that it copies before 1/4 is less than its 0.3.
    assert_int_equal(stub->n_rows_run, 13 + 4);
}

// A rare piece takes `rare_share` of the second place, and a frequent one `rival_share`.
typedef struct {
    GecPredictor base;
    double rival_share, rare_share;
    int places[8]; // of the last step's rows
    int n_whole_rows;
} Listing;

enum { LISTED = GEC_PACKED_ROW_UNIT, RIVAL = 9, RARE = 2 * LISTED };
static int32_t listing_source[] = {5, 6, RARE + 1, 7, GEC_ID_END};

static bool ignore_batch(GecPredictor *predictor, const GecDecoderBatch *batch, GecError *err)
{
    (void)predictor, (void)batch, (void)err;
    return true;
}

static bool predict_from_list(GecPredictor *predictor, const GecPrediction *asked, GecError *err)
{
    (void)err;
    Listing *listing = (Listing *)predictor;
    for (int row = 0; row < asked->step.n_rows; row++) {
        if (!asked->again)
            listing->places[row] = asked->step.paths[row].length - 1;
        int place = listing->places[asked->again ? asked->again[row] : row];
        listing->n_whole_rows += !asked->n_listed;
        double shares[3 * LISTED] = {[4] = 1e-9}, total = 0;
        shares[RIVAL] = place == 1 ? listing->rival_share : 0;
        shares[RARE] = place == 1 ? listing->rare_share : 0;
        shares[listing_source[place]] = 1 - shares[RIVAL] - shares[RARE];
        int count = asked->n_listed ? asked->n_listed : 3 * LISTED, best = 0;
        for (int id = 0; id < count; total += shares[id++])
            best = shares[id] > shares[best] ? id : best;
        for (int i = row * asked->n_asked; i < (row + 1) * asked->n_asked; i++) {
            assert_in_range(asked->asked_ids[i], 0, count - 1);
            asked->asked_log_probs[i] = (float)log(shares[asked->asked_ids[i]] / total);
        }
        for (int rank = 0; rank < asked->n_top; rank++) {
            asked->top_ids[row * asked->n_top + rank] = rank ? GEC_ID_PAD : best;
            asked->top_log_probs[row * asked->n_top + rank] =
                rank ? -INFINITY : (float)log(shares[best] / total);
        }
    }
    return true;
}

static void a_shortlist_confirms_only_sure_copies_of_its_own_pieces(void **state)
{
    (void)state;
    GecError err;
    const struct {
        double rival_share, rare_share;
        int32_t second_piece;
        int n_whole_rows;
    } cases[] = {{0.01, 0.01, 6, 1}, {0.6, 0.01, RIVAL, 2}, {0.1, 0.6, RARE, 2}};
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        Listing listing = {
            {1, 3 * LISTED, 8, 64, .gains_by_shortlist = true, ignore_batch, predict_from_list},
            .rival_share = cases[i].rival_share,
            cases[i].rare_share};
        GecSearch search = {short_decode(5, 1), &(double){0.9}, 1, .skips_drafts = true};
        search.decode.margin = 0.1;
        search.decode.shortlist = LISTED;
        GecExample source = {.source = {listing_source, GEC_COUNT(listing_source)}};
        const GecHypotheses *found = gec_search(&listing.base, &search, &source, 1, NULL, test_arena(), &err);
        assert_ok(found);
        assert_int_equal(found->items->pieces.count, 4);
        assert_int_equal(found->items->pieces.items[1], cases[i].second_piece);
        assert_int_equal(found->items->pieces.items[2], RARE + 1);
        assert_int_equal(listing.n_whole_rows, cases[i].n_whole_rows);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(aligns_by_the_shortest_unambiguous_suffix),
        cmocka_unit_test(lambda_weights_the_aligned_piece),
        cmocka_unit_test(lambda_one_is_plain_beam_search),
        cmocka_unit_test(one_tree_equals_49_searches_for_less_work),
        cmocka_unit_test(equal_prefixes_run_once),
        cmocka_unit_test(little_memory_changes_no_result),
        cmocka_unit_test(lengths_can_be_forced),
        cmocka_unit_test(drafts_give_greedy_output_in_fewer_passes),
        cmocka_unit_test(drafts_save_a_beam_some_passes),
        cmocka_unit_test(a_copy_takes_one_pass),
        cmocka_unit_test(seats_are_refilled_and_beams_stop_early_to_no_effect),
        cmocka_unit_test(noise_follows_the_key_of_its_source),
        cmocka_unit_test(a_start_mark_is_forced_at_no_cost),
        cmocka_unit_test(a_right_to_left_model_decodes_alone),
        cmocka_unit_test(a_right_to_left_model_reranks),
        cmocka_unit_test(a_hypothesis_lives_only_within_the_margin),
        cmocka_unit_test(the_margin_narrows_while_hypotheses_copy),
        cmocka_unit_test(a_shortlist_confirms_only_sure_copies_of_its_own_pieces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
