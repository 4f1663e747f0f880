#include "base/progress.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { BAR_CELLS = 20, BAR_STEP = 5 };
static const double QUIET_SECONDS = 1, TERMINAL_INTERVAL = 0.2, LOG_INTERVAL = 30;

// The rate is that of the last few minutes, since work changes pace: a cache fills, or sentences get shorter.
static const double MARK_INTERVAL = 120;

typedef struct {
    double at, done;
} Mark;

struct GecProgress {
    const char *label, *unit;
    double total, next_at;
    Mark older, newer;
    bool on_terminal, is_drawn;
};

double gec_clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

GecDuration gec_duration(double seconds)
{
    GecDuration duration;
    double minutes = round(seconds / 60);
    if (seconds < 100)
        snprintf(duration.text, sizeof duration.text, "%.0f s", seconds);
    else if (minutes < 100)
        snprintf(duration.text, sizeof duration.text, "%.0f min", minutes);
    else if (minutes < 48 * 60)
        snprintf(duration.text, sizeof duration.text, "%.0f h %.0f min", floor(minutes / 60),
                 fmod(minutes, 60));
    else
        snprintf(duration.text, sizeof duration.text, "%.1f days", minutes / (24 * 60));
    return duration;
}

GecProgress *gec_progress_start(const char *label, const char *unit, double total)
{
    GecProgress *progress = malloc(sizeof *progress);
    if (!progress)
        return NULL;
    *progress = (GecProgress){.label = label,
                              .unit = unit,
                              .total = total,
                              .older.at = gec_clock_seconds(),
                              .on_terminal = isatty(STDERR_FILENO)};
    progress->newer = progress->older;
    progress->next_at = progress->older.at + (progress->on_terminal ? QUIET_SECONDS : LOG_INTERVAL);
    return progress;
}

GecProgress *gec_progress_on_terminal(const char *label, const char *unit)
{
    return isatty(STDERR_FILENO) ? gec_progress_start(label, unit, 0) : NULL;
}

void gec_progress_set_total(GecProgress *progress, double total)
{
    if (progress)
        progress->total = total;
}

void gec_progress_resume(GecProgress *progress, double done)
{
    if (progress)
        progress->older.done = progress->newer.done = done;
}

static void draw(GecProgress *progress, double fraction, const char *figures)
{
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    int width = window.ws_col ? window.ws_col - 1 : 79; // a wrapped line would stay
    // The bar gives way to the figures, in steps, so that it does not flicker.
    int room = width - (int)(strlen(progress->label) + strlen(" [] ") + strlen(figures));
    int n_cells = room < BAR_CELLS ? room / BAR_STEP * BAR_STEP : BAR_CELLS;
    char bar[BAR_CELLS + 4] = "", line[512];
    if (progress->total > 0 && n_cells > 0)
        snprintf(bar, sizeof bar, "[%-*.*s] ", n_cells, (int)(fraction * n_cells), "====================");
    snprintf(line, sizeof line, "%s %s%s", progress->label, bar, figures);
    fprintf(stderr, "\r%.*s\033[K", width, line);
    progress->is_drawn = true;
}

void gec_progress_update(GecProgress *progress, double done, const char *note)
{
    double now = gec_clock_seconds();
    if (!progress || now < progress->next_at || done <= progress->older.done)
        return;
    progress->next_at = now + (progress->on_terminal ? TERMINAL_INTERVAL : LOG_INTERVAL);

    double rate = (done - progress->older.done) / (now - progress->older.at), fraction = 0;
    if (now - progress->newer.at >= MARK_INTERVAL) {
        progress->older = progress->newer;
        progress->newer = (Mark){now, done};
    }
    char share[80], figures[320];
    if (progress->total > 0) {
        fraction = fmin(1, done / progress->total);
        snprintf(share, sizeof share, "%.0f%%, %s left", floor(100 * fraction),
                 gec_duration((1 - fraction) * progress->total / rate).text);
    } else {
        snprintf(share, sizeof share, "%.0f done", done);
    }
    snprintf(figures, sizeof figures, "%s, %.*f %s/s%s%s", share, rate < 100, rate, progress->unit,
             note ? ", " : "", note ? note : "");
    if (progress->on_terminal)
        draw(progress, fraction, figures);
    else
        fprintf(stderr, "%s: %s\n", progress->label, figures);
}

void gec_progress_clear(GecProgress *progress)
{
    if (progress && progress->is_drawn) {
        fputs("\r\033[K", stderr);
        progress->is_drawn = false;
    }
}

void gec_progress_end(GecProgress *progress)
{
    gec_progress_clear(progress);
    free(progress);
}
