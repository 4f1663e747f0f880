// A whole text in, one result out.

#include "api/model.h"

typedef struct {
    GectrainResult shown;
    GecArena *arena; // holds this too
} Result;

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

static bool show(Result *result, const char *text, GecTextEdits found, GecError *err)
{
    GectrainEdit *edits = GEC_NEW(result->arena, GectrainEdit, found.edits.count, err);
    GecCodePoints counter = {text, 0};
    for (size_t i = 0; edits && i < found.edits.count; i++) {
        const GecEdit *edit = &found.edits.items[i];
        size_t start = gec_code_points_before(&counter, text + edit->start);
        edits[i] = (GectrainEdit){edit->start,
                                  edit->end,
                                  start,
                                  gec_code_points_before(&counter, text + edit->end),
                                  edit->replacement,
                                  edit->type,
                                  edit->confidence};
    }
    result->shown =
        (GectrainResult){gec_edits_apply(found.edits, text, result->arena, err), edits, found.edits.count,
                         found.n_abandoned_lines, .n_foreign_sentences = found.n_foreign_sentences};
    return edits && result->shown.corrected;
}

static bool correct(GectrainModel *model, const char *text, const char *markup,
                    const GectrainOptions *options, GecCancellation cancellation, Result *result,
                    GecError *err)
{
    GecDocument document;
    GecTextEdits found;
    bool ok = gec_document_begin(&document, model, options, err);
    document.proofreader.settings.cancellation = cancellation;
    ok = ok && gec_markup_named(markup ? markup : "text", &document.markup, err) &&
         gec_proofread_text(&document, text, result->arena, &found, err) && show(result, text, found, err);
    result->shown.open_fence_line = document.plain.open_fence_line;
    gec_document_end(&document);
    return ok;
}

GectrainResult *gectrain_correct_cancellable(GectrainModel *model, const char *text, const char *markup,
                                             const GectrainOptions *options, bool (*should_stop)(void *state),
                                             void *state, GectrainError *error)
{
    GecError err;
    GecArena *arena = gec_arena_new(&err);
    Result *result = arena ? GEC_NEW(arena, Result, 1, &err) : NULL;
    if (result)
        result->arena = arena;
    if (result && correct(model, text, markup, options ? options : &(GectrainOptions){0},
                          (GecCancellation){should_stop, state}, result, &err))
        return &result->shown;
    gec_arena_free(arena);
    return reported(NULL, &err, error);
}

GectrainResult *gectrain_correct_document(GectrainModel *model, const char *text, const char *markup,
                                          const GectrainOptions *options, GectrainError *error)
{
    return gectrain_correct_cancellable(model, text, markup, options, NULL, NULL, error);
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
