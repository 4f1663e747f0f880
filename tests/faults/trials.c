#include "trials.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/random.h"
#include "injector.h"
#include "snapshot.h"
#include "support/support.h"

typedef GEC_LIST(uint64_t) Set;

typedef struct {
    Scenario scenario;
    const char *unbroken, *live, *trial;
    Set resumed; // checksums of folders
    size_t n_points[FAULT_FILE + 1], n_tried, n_harmless, n_wrong;
} Trials;

typedef struct {
    pid_t id;
    int socket;
} Process;

static bool add_new(Set *set, uint64_t item)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i] == item)
            return false;
    GecError err;
    assert_ok(GEC_PUSH(test_arena(), set, &err));
    set->items[set->count - 1] = item;
    return true;
}

static Process start(const Trials *trials, const char *folder, bool asks)
{
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), 0);
    const char *command =
        format("cd %s && ASAN_OPTIONS=detect_leaks=0 exec $GECTRAIN_FAULTY %s </dev/null >stdout 2>stderr",
               folder, trials->scenario.arguments);
    pid_t id = fork();
    if (id == 0) {
        if (asks)
            dup2(ends[1], FAULT_SOCKET);
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    close(ends[1]);
    return (Process){id, ends[0]};
}

static bool next_point(Process process, FaultPoint *point)
{
    return read(process.socket, point, sizeof *point) > 0;
}

static void give(Process process, FaultOrder order)
{
    assert_true(write(process.socket, &order, sizeof order) > 0);
}

static int finish(Process process)
{
    int status;
    assert_int_equal(waitpid(process.id, &status, 0), process.id);
    close(process.socket);
    return status;
}

static const char *last_line(const char *folder)
{
    char *text = read_file(format("%s/stderr", folder)), *line = text;
    for (char *end; (end = strchr(line, '\n')) && end[1];)
        line = end + 1;
    return line;
}

// A stage that was shared just before the failure is then taken from there, and the ledger says so.
static const char *difference(const Trials *trials, const char *folder)
{
    const char *results = trials->scenario.resumes ? "-x stdout" : "";
    Outcome outcome =
        run("diff -r -x stderr -x stages.json -x tensorboard %s %s %s | cut -c-200 | head -n 8; cd %s; "
            "for ledger in $(find . -name stages.json); do "
            "for side in . %s; do grep -v '\"shared\": true' $side/$ledger | tr -d , | cksum; "
            "done | uniq -u; done",
            results, trials->unbroken, folder, folder, trials->unbroken);
    return *outcome.out ? format("its results differ:\n%s", outcome.out) : NULL;
}

// What is wrong with the way that the trial ended, or NULL.
static const char *judge(Trials *trials, FaultKind kind, int status)
{
    if (WIFSIGNALED(status))
        return WTERMSIG(status) == SIGALRM ? "it hangs" : strsignal(WTERMSIG(status));
    if (status == 0) {
        trials->n_harmless++;
        return difference(trials, trials->trial);
    }
    const char *message = last_line(trials->trial);
    if (WEXITSTATUS(status) != 1 || strstr(message, "gectrain: ") != message ||
        !strstr(message, kind == FAULT_MEMORY ? "memory" : "No space left") || strstr(message, "delete") ||
        strstr(message, "damaged") || strstr(message, "away"))
        return format("status %d, with %s", WEXITSTATUS(status), message);
    if (folder_has_draft(trials->trial))
        return "it leaves a draft";
    if (!trials->scenario.resumes || !add_new(&trials->resumed, folder_checksum(trials->trial)))
        return NULL;
    if (finish(start(trials, trials->trial, false)) != 0)
        return format("the rerun fails with %s", last_line(trials->trial));
    const char *problem = difference(trials, trials->trial);
    return problem ? format("after the rerun, %s", problem) : NULL;
}

static int fail_in_fork(const Trials *trials, Process process)
{
    int status;
    copy_folder(trials->live, trials->trial);
    give(process, FAULT_FORK);
    assert_true(read(process.socket, &status, sizeof status) > 0);
    return status;
}

// A fork would lose the other threads.
static int fail_in_new_run(const Trials *trials, uint64_t id)
{
    copy_folder(trials->scenario.folder, trials->trial);
    Process process = start(trials, trials->trial, true);
    for (FaultPoint point; next_point(process, &point);)
        give(process, point.id == id ? FAULT_FAIL : FAULT_PASS);
    return finish(process);
}

static void try_point(Trials *trials, Process process, FaultPoint point)
{
    if (!point.can_fork)
        give(process, FAULT_PASS);
    int status = point.can_fork ? fail_in_fork(trials, process) : fail_in_new_run(trials, point.id);
    const char *problem = judge(trials, point.kind, status), *addresses = "";
    trials->n_tried++;
    if (!problem)
        return;
    trials->n_wrong++;
    for (int i = 0; i < FAULT_CALLERS; i++)
        addresses = format("%s %x", addresses, point.callers[i]);
    print_message("failing in %s  %s\n",
                  run("addr2line -fse $GECTRAIN_FAULTY %s | grep -v : | xargs", addresses).out, problem);
}

void stop_after(Scenario scenario, const char *file)
{
    const char *path = format("%s/%s", scenario.folder, file);
    Process process = start(&(Trials){.scenario = scenario}, scenario.folder, true);
    for (FaultPoint point; next_point(process, &point);)
        give(process, gec_file_exists(path) ? FAULT_FAIL : FAULT_PASS);
    assert_int_equal(WEXITSTATUS(finish(process)), 1);
    assert_true(gec_file_exists(path));
}

void try_faults(Scenario scenario, int spacing)
{
    static Set known;
    const char *wanted = getenv("GECTRAIN_FAULTS");
    spacing = wanted && strcmp(wanted, "all") == 0 ? 1 : spacing;
    Trials trials = {scenario, scratch_path("unbroken"), scratch_path("live"),
                     .trial = scratch_path("trial")};
    copy_folder(scenario.folder, trials.unbroken);
    if (finish(start(&trials, trials.unbroken, false)) != 0)
        fail_msg("%s", last_line(trials.unbroken));

    GecRandom random = {.key = 1};
    copy_folder(scenario.folder, trials.live);
    Process process = start(&trials, trials.live, true);
    for (FaultPoint point; next_point(process, &point);) {
        bool is_new = point.kind != FAULT_MEMORY || add_new(&known, point.id);
        trials.n_points[point.kind] += is_new;
        if (is_new && gec_draw_below(&random, spacing) == 0)
            try_point(&trials, process, point);
        else
            give(process, FAULT_PASS);
    }
    assert_int_equal(finish(process), 0);
    assert_string_equal(difference(&trials, trials.live) ?: "", "");
    print_message("%zu allocations, %zu writes and %zu other calls on files; tried %zu, of which %zu did no "
                  "harm; resumed from %zu states\n",
                  trials.n_points[FAULT_MEMORY], trials.n_points[FAULT_WRITE], trials.n_points[FAULT_FILE],
                  trials.n_tried, trials.n_harmless, trials.resumed.count);
    assert_int_equal(trials.n_wrong, 0);
    assert_true(trials.n_points[FAULT_MEMORY] > 0);
    assert_true(trials.n_tried < 10 || trials.n_harmless < trials.n_tried / 2); // the failures do happen
}
