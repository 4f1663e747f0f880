// A whole text in, one result out.
#include <string.h>

#include "api/model.h"
#include "base/choice.h"

typedef struct {
    GectrainResult shown;
    GecArena *arena; // holds this too
    GEC_LIST(GectrainEdit) edits;
    GEC_LIST(char) corrected;
} Result;

typedef struct {
    Result *result;
    const char *text, *line; // the one at hand, within the text
    GecCodePoints counter;
} Job;

static void *reported(void *made, const GecError *err, GectrainError *error)
{
    if (!made && error)
        snprintf(error->message, sizeof error->message, "%s", err->message);
    return made;
}

GectrainModel *gectrain_open(const char *const *paths, size_t n_paths, const GectrainSettings *settings,
                             GectrainError *error)
{
    GecError err;
    return reported(gec_library_open(paths, n_paths, settings ? *settings : (GectrainSettings){0},
                                     (GecModelInput){0}, false, &err),
                    &err, error);
}

static bool add_edits(Job *job, GecEdits edits, GecError *err)
{
    Result *result = job->result;
    const char *line = job->line;
    for (const GecEdit *edit = edits.items; edit < edits.items + edits.count; edit++) {
        GectrainEdit *shown = GEC_PUSH(result->arena, &result->edits, err);
        if (!shown || !(shown->replacement = gec_arena_printf(result->arena, err, "%s", edit->replacement)) ||
            !(shown->type = gec_arena_printf(result->arena, err, "%s", edit->type)))
            return false;
        shown->start = line + edit->start - job->text;
        shown->end = line + edit->end - job->text;
        shown->start_code_point = gec_code_points_before(&job->counter, line + edit->start);
        shown->end_code_point = gec_code_points_before(&job->counter, line + edit->end);
        shown->confidence = edit->confidence;
    }
    return true;
}

static bool add_text(Result *result, const char *text, GecError *err)
{
    size_t length = strlen(text);
    if (!gec_arena_reserve(result->arena, &result->corrected.items, &result->corrected.capacity,
                           result->corrected.count + length + 1, 1, err))
        return false;
    memcpy(result->corrected.items + result->corrected.count, text, length + 1);
    result->corrected.count += length;
    return true;
}

static bool collect(void *state, GecLineBatch batch, const GecLineResult *results, GecArena *scratch,
                    GecError *err)
{
    (void)scratch;
    Job *job = state;
    Result *result = job->result;
    for (size_t i = 0; i < batch.count; i++) {
        const GecLine *line = &batch.items[i];
        job->line += strlen(line->bom);
        if (!add_edits(job, results[i].items->edits, err) || !add_text(result, line->bom, err) ||
            !add_text(result, results[i].items->text, err) || !add_text(result, line->ending, err))
            return false;
        job->line += line->length + strlen(line->ending);
        result->shown.n_abandoned_lines += results[i].was_abandoned;
        result->shown.n_foreign_sentences += results[i].n_foreign;
    }
    return true;
}

static bool check_text(const char *text, GecError *err)
{
    for (size_t number = 1; *text; number++) {
        size_t length = strcspn(text, "\n");
        if (length > INT32_MAX) // ICU's offsets
            return gec_fail(err, "line %zu is over the limit of 2 GiB", number);
        if (!gec_utf8_is_text(text, length))
            return gec_fail(err, "line %zu of the text is not UTF-8", number);
        text += length + (text[length] != 0);
    }
    return true;
}

static bool choose_markup(const char *name, GecMarkup *markup, GecError *err)
{
    int number = gec_choice_index(GEC_MARKUP_CHOICES, name ? name : "text");
    *markup = GEC_MAX(number, 0);
    return number >= 0 ||
           gec_fail(err, "the markup must be one of " GEC_MARKUP_CHOICES ", not '%.40s'", name);
}

static bool correct(GectrainModel *model, const char *text, const char *markup,
                    const GectrainOptions *options, Result *result, GecError *err)
{
    GecDocument document;
    GecUnreadText unread = {text, 0};
    Job job = {result, text, text, {text, 0}};
    bool ok = gec_document_begin(&document, model, options, err) &&
              choose_markup(markup, &document.markup, err) && check_text(text, err) &&
              add_text(result, "", err) &&
              gec_proofread_all(model, &document, gec_lines_of_text(&unread), "the text",
                                (GecResultSink){&job, collect}, err);
    result->shown.corrected = result->corrected.items;
    result->shown.edits = result->edits.items;
    result->shown.n_edits = result->edits.count;
    result->shown.open_fence_line = document.plain.open_fence_line;
    gec_document_end(&document);
    return ok;
}

GectrainResult *gectrain_correct_document(GectrainModel *model, const char *text, const char *markup,
                                          const GectrainOptions *options, GectrainError *error)
{
    GecError err;
    GecArena *arena = gec_arena_new(&err);
    Result *result = arena ? GEC_NEW(arena, Result, 1, &err) : NULL;
    if (result)
        result->arena = arena;
    if (result && correct(model, text, markup, options ? options : &(GectrainOptions){0}, result, &err))
        return &result->shown;
    gec_arena_free(arena);
    return reported(NULL, &err, error);
}

GectrainResult *gectrain_correct(GectrainModel *model, const char *text, const GectrainOptions *options,
                                 GectrainError *error)
{
    return gectrain_correct_document(model, text, "text", options, error);
}

void gectrain_result_free(GectrainResult *result)
{
    if (result)
        gec_arena_free(((Result *)result)->arena);
}
