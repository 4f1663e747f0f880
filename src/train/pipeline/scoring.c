#include "train/pipeline/scoring.h"

#include <string.h>

#include "base/escape.h"
#include "train/report/markup.h"

bool gec_is_used_as(const json_t *listing, const char *role)
{
    return strcmp(gec_json_text(listing, "role"), role) == 0 &&
           json_is_true(json_object_get(listing, "used"));
}

json_t *gec_run_dev_method(const GecRun *run, size_t n_sentences, GecError *err)
{
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return NULL;
    const char *paths = "", *digest = "";
    size_t n_files = 0;
    for (size_t i = 0; paths && i < json_array_size(run->corpora); i++) {
        const json_t *corpus = json_array_get(run->corpora, i);
        if (!gec_is_used_as(corpus, "dev"))
            continue;
        gec_hasher_add_text(hasher, digest = gec_json_text(corpus, "digest"));
        const char *target = gec_json_text(corpus, "target");
        paths = gec_arena_printf(run->arena, err, "%s%s%s", paths, n_files++ ? ", " : "",
                                 *target ? target : gec_json_text(corpus, "path"));
    }
    GecDigest of_all = gec_hasher_finish(hasher);
    return gec_json_made(json_pack("{ss ss sI}", "gold", paths, "gold_digest",
                                   n_files > 1 ? of_all.hex : digest, "sentences", (json_int_t)n_sentences),
                         err);
}

void gec_print_score(const char *stage, const char *what, const json_t *score)
{
    fprintf(stderr, "%s: ", stage);
    gec_write_escaped(stderr, what, GEC_AS_TERMINAL);
    if (json_object_get(score, "lambda"))
        fprintf(stderr, ", lambda %.2f", gec_json_number(score, "lambda"));
    if (gec_json_number(score, "min_confidence") > 0)
        fprintf(stderr, ", floor %.2f", gec_json_number(score, "min_confidence"));
    if (json_object_get(score, "gleu"))
        fprintf(stderr, ": GLEU %.1f\n", 100 * gec_json_number(score, "gleu"));
    else
        fprintf(stderr, ": precision %.1f, recall %.1f, F0.5 %.1f\n",
                100 * gec_json_number(score, "precision"), 100 * gec_json_number(score, "recall"),
                100 * gec_json_number(score, "f"));
}

static bool write_lines(FILE *out, const void *context, GecError *err)
{
    (void)err;
    const GecWords *lines = context;
    for (size_t i = 0; i < lines->count; i++)
        fprintf(out, "%s\n", lines->items[i]);
    return true;
}

const char *gec_run_output_path(const GecRun *run, const char *name, const char *ending, GecError *err)
{
    const char *folder = gec_run_path(run, "outputs", "", err);
    return folder && gec_make_folders(folder, err)
               ? gec_arena_printf(run->arena, err, "%s/%s.%s", folder, name, ending)
               : NULL;
}

const char *gec_run_write_output(const GecRun *run, const char *name, const char *suffix, GecWords lines,
                                 GecError *err)
{
    const char *path = gec_run_output_path(run, name, gec_scope("%s.txt", suffix).text, err);
    return path && gec_file_write(path, write_lines, &lines, err) ? path : NULL;
}
