#include "support/support.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "base/files.h"
#include "base/sanitizer.h"

static GecArena *arena;
static char scratch_folder[] = "/tmp/gectrain-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void clean_up(void)
{
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    gec_arena_free(arena);
}

GecArena *test_arena(void)
{
    GecError err;
    if (!arena) {
        assert_ok(arena = gec_arena_new(&err));
        assert_non_null(mkdtemp(scratch_folder));
        atexit(clean_up);
    }
    return arena;
}

// As it was before a plan's long lines were broken.
static const char *unwrapped(const char *text)
{
    char *copy = format("%s", text), *end = copy;
    while (*text) {
        bool is_break = text[0] == '\n' && text[1] == ' ';
        *end++ = is_break ? ' ' : *text;
        text += 1 + (is_break ? strspn(text + 1, " ") : 0);
    }
    *end = '\0';
    return copy;
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part) && !strstr(unwrapped(text), part))
        fail_msg("'%s' is not in:\n%s", part, text);
}

void assert_near(double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%.9g is not within %g of %.9g", actual, tolerance, expected);
}

static char *format_list(const char *pattern, va_list args)
{
    GecError err;
    char *text;
    assert_true(vasprintf(&text, pattern, args) >= 0);
    char *copy = gec_arena_strndup(test_arena(), text, strlen(text), &err);
    free(text);
    assert_ok(copy);
    return copy;
}

char *format(const char *pattern, ...)
{
    va_list args;
    va_start(args, pattern);
    char *text = format_list(pattern, args);
    va_end(args);
    return text;
}

const char *scratch_path(const char *name)
{
    test_arena();
    return format("%s/%s", scratch_folder, name);
}

const char *scratch_file(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

char *read_file(const char *path)
{
    GecError err;
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    rewind(file);
    char *text = GEC_NEW(test_arena(), char, size + 1, &err);
    assert_ok(text);
    assert_int_equal(fread(text, 1, size, file), size);
    fclose(file);
    return text;
}

const char *corpus_path(const char *name)
{
    const char *root = getenv("GECTRAIN_DATA");
    const char *path = format("%s/%s", root ? root : "data", name);
    if (!gec_file_exists(path)) {
        print_message("%s is not here; set GECTRAIN_DATA to the corpora's folder\n", path);
        skip();
    }
    return path;
}

void skip_if_sanitized(void)
{
    if (GEC_IS_SANITIZED) {
        print_message("it cannot run under AddressSanitizer\n");
        skip();
    }
}

const char *within_limits(void)
{
    return GEC_IS_SANITIZED ? "exec" : "ulimit -t 1; ulimit -v 976562; OMP_NUM_THREADS=2 exec";
}

Outcome run(const char *pattern, ...)
{
    va_list args;
    va_start(args, pattern);
    const char *command = format_list(pattern, args);
    va_end(args);
    const char *out = scratch_path("stdout"), *err = scratch_path("stderr");
    int status = system(format("(%s) </dev/null >%s 2>%s", command, out, err));
    return (Outcome){WEXITSTATUS(status), read_file(out), read_file(err)};
}
