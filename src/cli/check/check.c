#include <errno.h>
#include <signal.h>

#include "base/escape.h"
#include "base/files.h"
#include "base/json.h"
#include "cli/check/project.h"
#include "cli/check/rewrite.h"
#include "cli/commands.h"
#include "proofread/formats.h"
#include "proofread/messages.h"

enum { FORMAT_TEXT, FORMAT_JSONL };

static const GecOption FLAGS[] = {
    {"--fix", offsetof(GecCheckFlags, fix), OPTION_BOOL, .help = "Rewrites each file with its corrections"},
    {"--format", offsetof(GecCheckFlags, format), OPTION_CHOICE, "text",
     "A line for each finding, as text or as JSON", .value = "text|jsonl"},
    GEC_EXCLUDE_FLAG,
    GEC_PROOFREADING_FLAGS,
    {0},
};

// The files under one operand.
typedef struct {
    GecProofreading proofreading;
    GecTextList files;
} Group;

typedef struct {
    const GecCheckFlags *flags;
    const char *model_path;
    GectrainModel *model;
    size_t n_files, n_findings, n_faulty_files, n_failures;
} Checker;

typedef struct {
    const GecCheckFlags *flags;
    const char *name;
    GecArena *arena;
    GecFixedFile rewrite;
    GecProofreadingNotes notes;
    size_t n_findings;
} File;

static bool print_finding(const File *file, const GecLine *line, const GecEdit *edit, GecCodePoints *counter,
                          GecArena *scratch, GecError *err)
{
    const char *message = gec_edit_message(edit, line->text, scratch, err), *start = line->text + edit->start;
    if (!message)
        return false;
    size_t column = 1 + gec_code_points_before(counter, start),
           end_column = 1 + gec_code_points_before(counter, line->text + edit->end);
    if (file->flags->format == FORMAT_TEXT) {
        if (edit->continues)
            return true;
        gec_write_escaped(stdout, file->name, GEC_AS_TERMINAL);
        printf(":%zu:%zu: ", line->number,
               column + (*start == ' ' && edit->end > edit->start + 1)); // a word takes the space before it
        gec_write_escaped(stdout, message, GEC_AS_TERMINAL);
        putchar('\n');
        return true;
    }
    if (!gec_utf8_is_text(file->name, strlen(file->name)))
        return gec_fail(err, "the name of %s is not UTF-8, which JSON needs", file->name);
    return gec_write_json_line(stdout,
                               json_pack("{ss sI sI sI ss% ss ss sf ss}", "file", file->name, "line",
                                         (json_int_t)line->number, "column", (json_int_t)column, "end_column",
                                         (json_int_t)end_column, "text", start, edit->end - edit->start,
                                         "replacement", edit->replacement, "type", edit->type, "confidence",
                                         edit->confidence, "message", message),
                               err);
}

static bool add_line(const GecLine *line, const char *text, GecArena *arena, GecGrowingText *all,
                     GecError *err)
{
    if (!gec_arena_reserve(arena, &all->items, &all->capacity,
                           all->count + strlen(line->bom) + strlen(text) + strlen(line->ending) + 1, 1, err))
        return false;
    all->count = stpcpy(stpcpy(stpcpy(all->items + all->count, line->bom), text), line->ending) - all->items;
    return true;
}

static bool take_lines(void *state, GecLineBatch batch, const GecLineResult *results, GecArena *scratch,
                       GecError *err)
{
    File *file = state;
    for (size_t i = 0; i < batch.count; i++) {
        const GecLine *line = &batch.items[i];
        const GecEditedLine *edited = results[i].items;
        GecCodePoints counter = {line->text, 0};
        gec_proofreading_note(&file->notes, line, &results[i]);
        for (const GecEdit *edit = edited->edits.items; edit < edited->edits.items + edited->edits.count;
             edit++) {
            file->n_findings += !edit->continues;
            if (!print_finding(file, line, edit, &counter, scratch, err))
                return false;
        }
        if (file->flags->fix && !(add_line(line, line->text, file->arena, &file->rewrite.before, err) &&
                                  add_line(line, edited->text, file->arena, &file->rewrite.after, err)))
            return false;
    }
    return fflush(stdout) == 0 || gec_fail(err, "cannot write to standard output: %s", strerror(errno));
}

static bool check_file(Checker *checker, GecDocument *document, const char *path, const char *encoding,
                       GecError *err)
{
    File file = {checker->flags, gec_input_name(path), gec_arena_new(err),
                 .rewrite = {path, encoding, .stamp = gec_file_stamp(path)}};
    GecLineReader *reader = file.arena ? gec_line_reader_open_as(path, encoding, err) : NULL;
    bool ok = reader &&
              gec_proofread_all(document, gec_lines_of_reader(reader), file.name,
                                (GecResultSink){&file, take_lines}, err) &&
              (!checker->flags->fix || !file.n_findings || gec_rewrite(&file.rewrite, file.arena, err));
    gec_proofreading_report(&file.notes, document, file.name);
    checker->n_files++;
    checker->n_findings += file.n_findings;
    checker->n_faulty_files += file.n_findings > 0;
    gec_line_reader_close(reader);
    gec_arena_free(file.arena);
    return ok;
}

// A file that cannot be read does not stop the others.
static bool check_group(Checker *checker, Group *group, GecError *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < group->files.count; i++) {
        const char *path = group->files.items[i];
        GecDocument document;
        GecError problem = {0};
        ok = gec_proofreading_begin(&group->proofreading, checker->model, checker->model_path, path,
                                    &document, err);
        if (ok && !check_file(checker, &document, path, group->proofreading.flags.encoding, &problem)) {
            fprintf(stderr, "gectrain: %s\n", problem.message);
            checker->n_failures++;
        }
        gec_document_end(&document);
    }
    return ok;
}

static bool read_group(const GecCheckFlags *flags, const char *path, GecArena *arena, Group *group,
                       GecError *err)
{
    GecProject project;
    if (flags->fix && !gec_is_folder(path) && !gec_input_can_be_reread(path))
        return gec_fail_usage(err, "--fix cannot rewrite %s; for a pipe, use gectrain correct",
                              gec_input_name(path));
    return gec_project_read(path, FLAGS, flags, arena, &project, err) &&
           gec_proofreading_read(&project.flags.shared, arena, &group->proofreading, err) &&
           gec_project_list(&project, path, arena, &group->files, err) &&
           (group->files.count || project.flags.excluded.count ||
            gec_fail(err,
                     "%s holds no document with a name that is known, such as *.md or *.txt; name its files",
                     path));
}

static bool run(const void *parsed, GecTextList operands, GecArena *arena, GecError *err)
{
    Checker checker = {parsed, .model_path = operands.items[0]};
    GecTextList models = {.items = operands.items, .count = 1};
    while (models.count + 1 < operands.count && !gec_is_folder(operands.items[models.count]) &&
           gec_names_model(operands.items[models.count]))
        models.count++;
    size_t n_groups = operands.count - models.count;
    Group *groups = GEC_NEW(arena, Group, n_groups, err);
    bool ok = groups;
    for (size_t i = 0; ok && i < n_groups; i++)
        ok = read_group(checker.flags, operands.items[models.count + i], arena, &groups[i], err);
    ok = ok && (checker.model = gec_proofreading_open(&checker.flags->shared, models, err));
    signal(SIGPIPE, SIG_DFL);
    for (size_t i = 0; ok && i < n_groups; i++)
        ok = check_group(&checker, &groups[i], err);
    gectrain_close(checker.model);
    if (!ok)
        return false;
    if (checker.n_findings)
        gec_command_found_something();
    if (checker.n_findings && !checker.n_failures)
        fprintf(stderr, "gectrain: %s %zu in %zu of %zu files\n", checker.flags->fix ? "fixed" : "found",
                checker.n_findings, checker.n_faulty_files, checker.n_files);
    return !checker.n_failures ||
           gec_fail(err, "%zu of %zu files failed", checker.n_failures, checker.n_files);
}

const GecCommand gec_command_check = {
    .name = "check",
    .operands = "MODEL PATH...",
    .summary = "Lists or fixes the errors in documents and folders",
    .details = "Prints file:line:column: and a message for each finding, and exits with 3 if there is any. A "
               "project's\n"
               "settings and words are read from the nearest " GEC_PROJECT_FILE ".",
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .flags = FLAGS,
    .options_bytes = sizeof(GecCheckFlags),
    .run = run,
};
