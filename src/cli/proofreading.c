#include "cli/proofreading.h"

#include <math.h>

#include "base/escape.h"
#include "proofread/conventions.h"

static bool look_up_setting(const char *name, const GectrainModel *model, const char *path,
                            GectrainOptions *api_options, GecError *err)
{
    const GecEnsemble *models = &model->models;
    const char *others = *models->digest.hex ? " ... (all the models)" : "";
    const char *whose = *others ? "another set of models" : "an ensemble";
    api_options->lambda = gectrain_lambda(model, name);
    if (!api_options->min_confidence)
        api_options->min_confidence = gectrain_min_confidence(model, name);
    if (models->is_swept_for_other_models && strcasecmp(name, "balance") == 0)
        fprintf(stderr,
                "gectrain: lambda is 1, since the stored settings were chosen for %s; to choose anew, run: "
                "gectrain sweep %s%s --gold DEV.m2 --save\n",
                whose, path, others);
    return !isnan(api_options->lambda) ||
           gec_fail(err,
                    "%s has no '%s' setting yet; give --lambda a number, or run: gectrain sweep %s%s "
                    "--gold DEV.m2 --save",
                    *others ? "this ensemble" : path, name, path, others);
}

static bool add_keep_file(const char *path, GecTextList *words, GecArena *arena, GecError *err)
{
    GecLines lines = {0};
    if (!gec_lines_read(path, arena, &lines, err))
        return false;
    for (size_t i = 0; i < lines.count; i++) {
        GecWords phrase;
        const char *trimmed;
        if (!gec_words_split(lines.items[i], arena, &phrase, err) ||
            !(trimmed = gec_words_join(phrase, arena, err)) || !gec_text_list_add(words, trimmed, arena, err))
            return false;
    }
    return true;
}

// A copy that can grow, without touching the original.
static bool copy_list(GecTextList *list, GecArena *arena, GecError *err)
{
    GecTextList original = *list;
    *list = (GecTextList){0};
    for (size_t i = 0; i < original.count; i++)
        if (!gec_text_list_add(list, original.items[i], arena, err))
            return false;
    return true;
}

static bool end_list(GecTextList *list, GecArena *arena, GecError *err)
{
    const char **null = GEC_PUSH(arena, list, err);
    return null;
}

bool gec_proofreading_read(const GecProofreadingFlags *flags, GecArena *arena, GecProofreading *proofreading,
                           GecError *err)
{
    GecTextList words = flags->keep_words, patterns = flags->keep_patterns, types = flags->ignored_types;
    bool ok =
        copy_list(&words, arena, err) && copy_list(&patterns, arena, err) && copy_list(&types, arena, err);
    for (size_t i = 0; ok && i < flags->keep_files.count; i++)
        ok = add_keep_file(flags->keep_files.items[i], &words, arena, err);
    if (!ok || !end_list(&words, arena, err) || !end_list(&patterns, arena, err) ||
        !end_list(&types, arena, err))
        return false;
    double floor = isnan(flags->min_confidence) ? 0
                   : flags->min_confidence      ? flags->min_confidence
                                                : GECTRAIN_NO_FLOOR;
    *proofreading =
        (GecProofreading){*flags,
                          {0, floor, words.items, patterns.items, flags->beam, .edit_all = flags->edit_all},
                          types.items};
    proofreading->flags.lambda = flags->lambda ? flags->lambda : "balance";
    GecKeepList *list = gec_keep_list_new(NULL, patterns.items, err);
    ok = list &&
         gec_lambda_parse("--lambda", proofreading->flags.lambda, &proofreading->options.lambda, err) &&
         gec_check_error_types(types.items, err);
    gec_keep_list_free(list);
    return ok;
}

GectrainModel *gec_proofreading_open(const GecProofreadingFlags *flags, GecTextList paths, GecError *err)
{
    static const char *const LANGUAGES[] = {"english", "neutral"};
    GectrainSettings settings = {flags->device, flags->language < 0 ? NULL : LANGUAGES[flags->language],
                                 flags->threads, flags->int8, flags->exact};
    GectrainModel *model =
        gec_library_open(paths.items, paths.count, settings, GEC_MODEL_INPUT(flags), true, err);
    if (model)
        gec_announce_device(flags->device, model->device);
    return model;
}

bool gec_proofreading_begin(GecProofreading *proofreading, GectrainModel *model, const char *model_path,
                            const char *path, GecDocument *document, GecError *err)
{
    GectrainOptions *options = &proofreading->options;
    *document = (GecDocument){0};
    if ((!options->lambda && !look_up_setting(proofreading->flags.lambda, model, model_path, options, err)) ||
        !gec_document_begin(document, model, options, err))
        return false;
    int markup = proofreading->flags.markup ? proofreading->flags.markup - 1 : gec_markup_of_path(path);
    document->markup = markup < 0 ? GEC_MARKUP_TEXT : (GecMarkup)markup;
    document->proofreader.ignored_types = proofreading->ignored_types;
    return true;
}

static void tally(GecLineTally *tally, size_t count, size_t line)
{
    tally->first_line = tally->count ? tally->first_line : line;
    tally->count += count;
}

void gec_proofreading_note(GecProofreadingNotes *notes, const GecLine *line, const GecLineResult *result)
{
    notes->n_lines++;
    tally(&notes->split, result->was_split, line->number);
    tally(&notes->abandoned, result->was_abandoned, line->number);
    tally(&notes->foreign, result->n_foreign, line->number);
}

static void say_where(const char *name, size_t line)
{
    fputs("; the first is ", stderr);
    gec_write_escaped(stderr, name, GEC_AS_TERMINAL);
    fprintf(stderr, ":%zu\n", line);
}

static void report_lines(GecLineTally tally, size_t n_lines, const char *what, const char *name)
{
    if (!tally.count)
        return;
    fprintf(stderr, "gectrain: %zu of %zu lines %s", tally.count, n_lines, what);
    say_where(name, tally.first_line);
}

void gec_proofreading_report(const GecProofreadingNotes *notes, const GecDocument *document, const char *name)
{
    report_lines(notes->split, notes->n_lines, "were too long for the model, and were corrected in parts",
                 name);
    report_lines(
        notes->abandoned, notes->n_lines,
        "were left uncorrected, wholly or partly, since decoding looped, lost text or hit its length cap",
        name);
    if (notes->foreign.count) {
        fprintf(stderr,
                "gectrain: %zu %s in another language than the model's, and left alone without --edit-all",
                notes->foreign.count, notes->foreign.count > 1 ? "sentences were" : "sentence was");
        say_where(name, notes->foreign.first_line);
    }
    if (document->plain.open_fence_line) {
        fputs("gectrain: a code fence never closes, so its code was taken to end at the next sentence",
              stderr);
        say_where(name, document->plain.open_fence_line);
    }
}
