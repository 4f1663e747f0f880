// The library as its users meet it, with a trained model.
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/kernel_files.h"
#include "gectrain.h"
#include "support/support.h"

#define MODEL "tests/seq2seq/format-1.h5"
#define TEXT "My sister go to the market every day. 🐙\r\n\nYesterday Tom buys a umbrella."

enum { N_THREADS = 4, N_ROUNDS = 3 };

typedef struct {
    GectrainModel *model;
    GectrainOptions options;
    GectrainResult *alone;
    int n_agreed;
} Worker;

static void *work(void *context)
{
    Worker *worker = context;
    for (int round = 0; round < N_ROUNDS; round++) {
        GectrainResult *result = gectrain_correct(worker->model, TEXT, &worker->options, NULL);
        worker->n_agreed += result && strcmp(result->corrected, worker->alone->corrected) == 0;
        gectrain_result_free(result);
    }
    return NULL;
}

static void threads_share_a_model_and_the_process_stays_as_it_was(void **state)
{
    (void)state;

    GectrainError err;
    GectrainModel *model =
        gectrain_open((const char *[]){MODEL}, 1, &(GectrainSettings){"cpu", .threads = 1}, &err);
    assert_ok(model);
    assert_true(gectrain_lambda(model, "balance") == 0.75);
    Worker workers[N_THREADS];
    pthread_t threads[N_THREADS];
    for (int i = 0; i < N_THREADS; i++) {
        workers[i] = (Worker){model, .options = {.lambda = i % 2 ? 1e-6 : 0}};
        assert_ok(workers[i].alone = gectrain_correct(model, TEXT, &workers[i].options, &err));
    }
    assert_string_not_equal(workers[0].alone->corrected, workers[1].alone->corrected);
    for (int i = 0; i < N_THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    for (int i = 0; i < N_THREADS; i++)
        pthread_join(threads[i], NULL);
    gectrain_close(model);
    assert_string_equal(run("$GECTRAIN correct " MODEL " %s", scratch_file("text", TEXT)).out,
                        workers[0].alone->corrected);
    for (int i = 0; i < N_THREADS; i++) {
        assert_int_equal(workers[i].n_agreed, N_ROUNDS);
        gectrain_result_free(workers[i].alone);
    }
    volatile float denormal = 1e-40f;
    assert_true(denormal * 2 > 0);
}

// As a server does that loads the library, forks its workers, and unloads it.
static void a_forked_child_corrects_and_the_library_unloads(void **state)
{
    (void)state;
    GectrainError err;
    void *library = dlopen(getenv("GECTRAIN_LIBRARY"), RTLD_NOW);
    assert_non_null(library);
#define CALL(function) ((__typeof__(function) *)dlsym(library, #function))
    GectrainModel *model =
        CALL(gectrain_open)((const char *[]){MODEL}, 1, &(GectrainSettings){"cpu", .threads = 4}, &err);
    assert_ok(model);
    const char *text = run("cut -f1 sample/train.tsv | head -200").out;
    GectrainResult *first = CALL(gectrain_correct)(model, text, NULL, &err);
    assert_ok(first);
    assert_int_equal(gec_kernel_number("/proc/self", "status", "Threads:", 0), 4);
    pid_t child = fork();
    if (!child) {
        alarm(120);
        GectrainResult *again = CALL(gectrain_correct)(model, text, NULL, &err);
        CALL(gectrain_close)(model);
        _exit(!again || strcmp(again->corrected, first->corrected) != 0);
    }
    int status;
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    CALL(gectrain_result_free)(first);
    CALL(gectrain_close)(model);
    assert_int_equal(dlclose(library), 0);
}

static void the_example_runs(void **state)
{
    (void)state;
    Outcome outcome = run("$GECTRAIN_EXAMPLE " MODEL " '🐙. My sister go to the market every day.'");
    assert_string_equal(outcome.err, "");
    assert_contains(outcome.out, "🐙. My sister goes to the market every day.\n'go' -> 'goes' R:VERB:SVA ");
    outcome = run("$GECTRAIN_EXAMPLE absent.h5 text");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "absent.h5");
}

static void only_its_own_names_are_exported(void **state)
{
    (void)state;
    assert_string_equal(
        run("nm -D --defined-only $GECTRAIN_LIBRARY | cut -d' ' -f3 | LC_ALL=C sort | xargs").out,
        "gectrain_close gectrain_correct gectrain_correct_cancellable gectrain_correct_document "
        "gectrain_lambda "
        "gectrain_min_confidence gectrain_open gectrain_result_free\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_a_model_and_the_process_stays_as_it_was),
        cmocka_unit_test(only_its_own_names_are_exported),
        cmocka_unit_test(a_forked_child_corrects_and_the_library_unloads),
        cmocka_unit_test(the_example_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
