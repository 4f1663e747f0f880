#include "pipeline/stages/common/scoring.h"

#include <math.h>
#include <string.h>

#include "base/escape.h"
#include "pipeline/inputs/files.h"

bool gec_run_dev_method(const GecRun *run, size_t n_sentences, GecMethod *method, GecError *err)
{
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    const char *paths = "", *digest = "";
    size_t n_files = 0;
    for (size_t i = 0; paths && i < run->data->listings.count; i++) {
        const GecCorpusListing *corpus = &run->data->listings.items[i];
        if (!gec_is_used_as(corpus, "dev"))
            continue;
        gec_hasher_add_text(hasher, digest = corpus->digest);
        const char *target = corpus->target;
        paths = gec_arena_printf(run->env->arena, err, "%s%s%s", paths, n_files++ ? ", " : "",
                                 *target ? target : corpus->path);
    }
    GecDigest of_all = gec_hasher_finish(hasher);
    method->sentences = (int64_t)n_sentences;
    return (method->gold = paths) &&
           (method->gold_digest =
                n_files > 1 ? gec_arena_printf(run->env->arena, err, "%s", of_all.hex) : digest);
}

void gec_print_score(const char *stage, const char *what, const GecMetric *metric, const GecScore *score)
{
    fprintf(stderr, "%s: ", stage);
    gec_write_escaped(stderr, what, GEC_AS_TERMINAL);
    if (!isnan(score->lambda))
        fprintf(stderr, ", lambda %.2f", score->lambda);
    if (score->min_confidence > 0)
        fprintf(stderr, ", floor %.2f", score->min_confidence);
    if (metric->uses_references)
        fprintf(stderr, ": %s %.1f\n", metric->label, 100 * gec_headline_of(score));
    else
        fprintf(stderr, ": precision %.1f, recall %.1f, F0.5 %.1f\n", 100 * score->precision,
                100 * score->recall, 100 * score->f);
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
               ? gec_arena_printf(run->env->arena, err, "%s/%s.%s", folder, name, ending)
               : NULL;
}

const char *gec_run_write_output(const GecRun *run, const char *name, const char *suffix, GecWords lines,
                                 GecError *err)
{
    const char *path = gec_run_output_path(run, name, gec_name("%s.txt", suffix).text, err);
    return path && gec_file_write(path, write_lines, &lines, err) ? path : NULL;
}
