// Callers who share a model: one batch, own settings, cancelling, and the cache.
#include <stdatomic.h>
#include <unistd.h>

#include "api/model.h"
#include "infer/correct.h"
#include "support/support.h"

enum { N_CALLERS = 6, BATCH_TOKENS = 40 };

// It replaces each sentence's first word by its λ. A batch does not end while the gate is shut.
typedef struct {
    GecCorrector base;
    atomic_bool is_shut, has_begun;
} Gated;

static bool propose(GecCorrector *corrector, const GecCorrectorInput *inputs, size_t count, GecArena *arena,
                    GecCandidates **results, GecError *err)
{
    Gated *gated = (Gated *)corrector;
    for (gated->has_begun = true; gated->is_shut;)
        usleep(100);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(inputs[i].tokens.items->text, "fail") == 0)
            return gec_fail(err, "the model failed");
        results[i] = GEC_NEW(arena, GecCandidates, 1, err);
        *results[i] = (GecCandidates){GEC_NEW(arena, GecCandidate, 1, err), .count = 1};
        GecEdit *edit = GEC_NEW(arena, GecEdit, 1, err);
        results[i]->items->edits = (GecEdits){edit, 1, 1};
        *edit =
            (GecEdit){0, 1, gec_arena_printf(arena, err, "%c", 'a' + (int)*inputs[i].settings->lambdas.items),
                      "R", .confidence = 0.5};
    }
    return true;
}

static bool knows(const GecCorrector *corrector, int32_t code_point)
{
    (void)corrector, (void)code_point;
    return true;
}

static GectrainModel gated_model(Gated *gated, size_t cache_bytes)
{
    *gated = (Gated){.base = {propose, .knows = knows}};
    return (GectrainModel){.models.corrector = &gated->base,
                           .balance = {1, 0},
                           .queue = gec_queue(&gated->base, BATCH_TOKENS, cache_bytes)};
}

typedef struct {
    GectrainModel *model;
    const char *text;
    GectrainOptions options;
    atomic_bool must_stop;
    pthread_t thread;
    char answer[2048];
} Caller;

static bool should_stop(void *caller)
{
    return ((Caller *)caller)->must_stop;
}

static void *call(void *state)
{
    Caller *caller = state;
    GectrainError err;
    caller->options.tokenized = true;
    GectrainResult *result = gectrain_correct_cancellable(caller->model, caller->text, "text",
                                                          &caller->options, should_stop, caller, &err);
    snprintf(caller->answer, sizeof caller->answer, "%s", result ? result->corrected : err.message);
    gectrain_result_free(result);
    return NULL;
}

static const char *answer_to(GectrainModel *model, const char *text, GectrainOptions options)
{
    Caller caller = {model, text, .options = options};
    call(&caller);
    return format("%s", caller.answer);
}

static void start(Caller *caller)
{
    assert_int_equal(pthread_create(&caller->thread, NULL, call, caller), 0);
}

static void hold_the_model(Gated *gated, Caller *first)
{
    gated->is_shut = true;
    for (start(first); !gated->has_begun;)
        usleep(100);
}

static void sentences_that_wait_share_a_batch(void **state)
{
    (void)state;
    Gated gated;
    GectrainModel model = gated_model(&gated, 0);
    Caller callers[N_CALLERS];
    for (int i = 0; i < N_CALLERS; i++)
        callers[i] = (Caller){&model, "x y", .options.lambda = i + 1};
    hold_the_model(&gated, callers);
    for (int i = 1; i < N_CALLERS; i++)
        start(&callers[i]);
    for (int n_calls = 0; n_calls < N_CALLERS; usleep(100)) {
        pthread_mutex_lock(&model.queue.lock);
        n_calls = model.queue.n_calls;
        pthread_mutex_unlock(&model.queue.lock);
    }
    gated.is_shut = false;
    for (int i = 0; i < N_CALLERS; i++) {
        pthread_join(callers[i].thread, NULL);
        assert_string_equal(callers[i].answer, format("%c y", 'b' + i));
    }
    assert_int_equal(model.queue.n_batches, 2);
}

static const char *many_lines(int count)
{
    return run("seq %d | sed 's/.*/x word& y/'", count).out;
}

static void a_waiting_caller_can_leave_and_a_long_text_stops_between_batches(void **state)
{
    (void)state;
    Gated gated;
    GectrainModel model = gated_model(&gated, 0);
    Caller running = {&model, .text = many_lines(500)}, waiting = {&model, .text = "x y"};
    hold_the_model(&gated, &running);
    start(&waiting);
    usleep(10000);
    waiting.must_stop = running.must_stop = true;
    pthread_join(waiting.thread, NULL);
    assert_contains(waiting.answer, "cancelled");
    gated.is_shut = false;
    pthread_join(running.thread, NULL);
    assert_contains(running.answer, "cancelled");
    assert_in_range(model.queue.n_decoded, 1, BATCH_TOKENS / 3);
    assert_contains(answer_to(&model, "fail y", (GectrainOptions){0}), "the model failed");
    assert_string_equal(answer_to(&model, "x y", (GectrainOptions){0}), "b y");
}

static void a_sentence_is_decoded_once_whatever_its_floor_and_guards(void **state)
{
    (void)state;
    Gated gated;
    GectrainModel model = gated_model(&gated, 1 << 20);
    assert_string_equal(answer_to(&model, "x y", (GectrainOptions){0}), "b y");
    assert_string_equal(answer_to(&model, "x y", (GectrainOptions){.min_confidence = 0.6}), "x y");
    assert_string_equal(
        answer_to(&model, "x y", (GectrainOptions){.keep_words = (const char *[]){"x", NULL}}), "x y");
    assert_string_equal(answer_to(&model, "x z\nx y", (GectrainOptions){0}), "b z\nb y");
    assert_int_equal(model.queue.n_decoded, 2);
    assert_string_equal(answer_to(&model, "x y", (GectrainOptions){.lambda = 2}), "c y");
    gec_queue_free(&model.queue);
}

static void the_cache_is_bounded_and_keeps_what_is_in_use(void **state)
{
    (void)state;
    enum { MAX_BYTES = 1 << 18, N_ROUNDS = 100, N_LINES = 50 };
    Gated gated;
    GectrainModel model = gated_model(&gated, MAX_BYTES);
    for (int round = 0; round < N_ROUNDS; round++) {
        const char *text = "x often\n";
        for (int line = 0; line < N_LINES; line++)
            text = format("%sx %d %d\n", text, round, line);
        assert_contains(answer_to(&model, text, (GectrainOptions){0}), "b often\nb ");
        const GecSentenceCache *cache = &model.queue.cache;
        assert_true(gec_arena_bytes(cache->young.arena) +
                        (cache->old.arena ? gec_arena_bytes(cache->old.arena) : 0) <=
                    MAX_BYTES);
    }
    assert_int_equal(model.queue.n_decoded, 1 + N_ROUNDS * N_LINES);
    gec_queue_free(&model.queue);
}

static const char *edits_as_text(const GecCandidates *candidates)
{
    const char *text = "";
    for (size_t i = 0; i < candidates->items->edits.count; i++) {
        const GecEdit *edit = &candidates->items->edits.items[i];
        text = format("%s %zu %s %.3f", text, edit->first_token, edit->new_words, edit->confidence);
    }
    return text;
}

// The model is a combination, so both a search and a tagger take part.
static void in_one_batch_each_sentence_keeps_its_own_lambda(void **state)
{
    (void)state;
    static const double LAMBDAS[] = {1e-3, 1, 30};
    GecError err;
    GectrainModel *model =
        gec_library_open((const char *[]){"tests/seq2seq/format-3-combination.h5"}, 1,
                         (GectrainSettings){"cpu", .threads = 1}, (GecModelInput){0}, false, &err);
    assert_ok(model);
    GecGuardedLine line = {.is_protected = (bool[64]){0}};
    assert_ok(
        gec_tokens_at_spaces("My sister go to the market every day .", test_arena(), &line.tokens, &err));
    GecCorrectorSettings settings[3];
    GecRequest requests[3];
    for (int i = 0; i < 3; i++) {
        settings[i] = (GecCorrectorSettings){{&LAMBDAS[i], 1}, .wants_confidence = true};
        requests[i] = (GecRequest){&line, 0, line.tokens.count, &settings[i], true};
    }
    GecCandidates **together = gec_correct(model->models.corrector, requests, 3, test_arena(), &err);
    assert_ok(together);
    for (int i = 0; i < 3; i++) {
        GecCandidates **alone = gec_correct(&model->queue.base, &requests[i], 1, test_arena(), &err);
        assert_ok(alone);
        assert_string_equal(edits_as_text(together[i]), edits_as_text(*alone));
    }
    assert_string_not_equal(edits_as_text(together[0]), edits_as_text(together[2]));
    gectrain_close(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sentences_that_wait_share_a_batch),
        cmocka_unit_test(a_waiting_caller_can_leave_and_a_long_text_stops_between_batches),
        cmocka_unit_test(a_sentence_is_decoded_once_whatever_its_floor_and_guards),
        cmocka_unit_test(the_cache_is_bounded_and_keeps_what_is_in_use),
        cmocka_unit_test(in_one_batch_each_sentence_keeps_its_own_lambda),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
