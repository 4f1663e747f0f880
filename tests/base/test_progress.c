#include "support/support.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/progress.h"

static void durations_read_naturally(void **state)
{
    (void)state;
    static const struct {
        double seconds;
        const char *text;
    } CASES[] = {{0, "0 s"},          {45, "45 s"},          {720, "12 min"},
                 {7199, "2 h 0 min"}, {12000, "3 h 20 min"}, {820800, "9.5 days"}};
    for (size_t i = 0; i < GEC_COUNT(CASES); i++) {
        GecDuration duration = gec_duration(CASES[i].seconds);
        assert_string_equal(duration.text, CASES[i].text);
    }
}

// Resumes work at 20 of 100, and reports 50 after a pause.
static void work(int descriptor, useconds_t pause)
{
    int usual = dup(STDERR_FILENO);
    dup2(descriptor, STDERR_FILENO);
    GecProgress *progress = gec_progress_start("train", "updates", 0);
    gec_progress_set_total(progress, 100);
    gec_progress_resume(progress, 20);
    usleep(pause);
    gec_progress_update(progress, 50, "loss 1.234, 1000 words/s");
    gec_progress_end(progress);
    dup2(usual, STDERR_FILENO);
    close(usual);
}

static void quick_work_writes_nothing_to_a_log(void **state)
{
    (void)state;
    const char *path = scratch_file("log", "");
    int log = open(path, O_WRONLY);
    work(log, 0);
    close(log);
    assert_string_equal(read_file(path), "");

    gec_progress_set_total(NULL, 1);
    gec_progress_resume(NULL, 1);
    gec_progress_update(NULL, 1, NULL);
    gec_progress_end(NULL);
}

static void a_terminal_gets_a_bar_that_fits_and_is_wiped(void **state)
{
    (void)state;
    enum { COLUMNS = 80 };
    int screen = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0);
    int terminal = open(ptsname(screen), O_WRONLY | O_NOCTTY);
    assert_int_equal(ioctl(terminal, TIOCSWINSZ, &(struct winsize){.ws_col = COLUMNS}), 0);
    work(terminal, 1050000);

    char shown[512] = "";
    while (!strstr(shown, "\r\033[K") && poll(&(struct pollfd){screen, POLLIN, 0}, 1, 5000) > 0)
        assert_true(read(screen, shown + strlen(shown), sizeof shown - 1 - strlen(shown)) > 0);
    close(terminal);
    close(screen);
    assert_contains(shown, "\rtrain [=======        ] 50%, ");
    assert_contains(shown, "1000 words/s\033[K\r\033[K");
    assert_true(strcspn(shown, "\033") <= COLUMNS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(durations_read_naturally),
        cmocka_unit_test(quick_work_writes_nothing_to_a_log),
        cmocka_unit_test(a_terminal_gets_a_bar_that_fits_and_is_wiped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
