// Shows long work on stderr: a bar on a terminal, a plain line now and then in a log. Work that ends
// quickly shows nothing. Every function accepts a NULL progress, so callers need not check.
#pragma once

typedef struct GecProgress GecProgress;

// `label` and `unit` must outlive it. A `total` of 0 is unknown.
GecProgress *gec_progress_start(const char *label, const char *unit, double total);
// For commands other than a run, whose standard error may end up in a document. NULL unless that is a
// terminal.
GecProgress *gec_progress_on_terminal(const char *label, const char *unit);
void gec_progress_set_total(GecProgress *progress, double total);
void gec_progress_resume(GecProgress *progress, double done);                   // was done before the start
void gec_progress_update(GecProgress *progress, double done, const char *note); // `note` may be NULL
void gec_progress_clear(GecProgress *progress); // makes way for a message; the next update draws it again
void gec_progress_end(GecProgress *progress);

double gec_clock_seconds(void); // monotonic

typedef struct {
    char text[32];
} GecDuration;

GecDuration gec_duration(double seconds); // "45 s", "12 min", "3 h 20 min", "9.5 days"
