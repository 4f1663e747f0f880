#include "pipeline/gold_files.h"

#include <string.h>

#include "pipeline/inputs/files.h"
#include "pipeline/stages/common/scoring.h"

static bool write_m2(FILE *out, const void *context, GecError *err)
{
    (void)err;
    const GecM2 *m2 = context;
    for (size_t i = 0; i < m2->blocks.count; i++)
        gec_m2_write_block(out, &m2->blocks.items[i]);
    return true;
}

static bool write_labels(FILE *out, const void *context, GecError *err)
{
    (void)err;
    const GecPairs *pairs = context;
    for (const GecPair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        fprintf(out, "S %s\n", pair->source);
        for (int word = 0; word < pair->n_words; word++)
            if (pair->is_wrong[word])
                fprintf(out, "A %d %d|||UNK|||-NONE-|||REQUIRED|||-NONE-|||0\n", word, word + 1);
        fputc('\n', out);
    }
    return true;
}

// The file's name within the run's folder; NULL for the NULL of a failure.
static const char *short_name(const GecRun *run, const char *path)
{
    return path ? path + strlen(gec_run_folder(run).text) + 1 : NULL;
}

static bool copy_as_m2(const GecRun *run, const char *name, GecFileWriter *write, const void *gold,
                       GecMethod *method, GecError *err)
{
    const char *path = gec_run_output_path(run, name, "gold.m2", err);
    return path && gec_file_write(path, write, gold, err) &&
           gec_text_list_add(&method->copy.gold, short_name(run, path), run->env->arena, err);
}

static const char *copy_lines(const GecRun *run, const char *name, const char *suffix, GecLines lines,
                              GecError *err)
{
    GecWords words = {(const char **)lines.items, lines.count};
    return short_name(run, gec_run_write_output(run, name, suffix, words, err));
}

static bool copy_as_text(const GecRun *run, const GecEvalSet *set, GecMethod *method, GecError *err)
{
    bool ok = (method->copy.source = copy_lines(run, set->name, "source", set->set.source, err));
    for (size_t r = 0; ok && r < set->set.n_references; r++)
        ok = gec_text_list_add(
            &method->copy.gold,
            copy_lines(run, set->name, gec_name("ref%zu", r).text, set->set.references[r], err),
            run->env->arena, err);
    return ok;
}

static bool copy_test_sets(const GecRun *run, GecResults *results, GecError *err)
{
    GecMeasurement *first = results->test;
    for (size_t i = 0; i < GEC_MIN(run->data->eval_sets.count, results->sets.count); i++) {
        const GecEvalSet *set = &run->data->eval_sets.items[i];
        GecMethod *method = &results->sets.items[i].method;
        if (set->set.was_tokenized &&
            !(set->source_path ? copy_as_text(run, set, method, err)
                               : copy_as_m2(run, set->name, write_m2, &set->set.gold, method, err)))
            return false;
        if (set->metric && first)
            first->method.copy = method->copy;
        first = set->metric ? NULL : first;
    }
    return true;
}

static bool is_dev_one_whole_file(const GecRunData *data)
{
    for (size_t i = 0; i < data->listings.count; i++) {
        const GecCorpusListing *corpus = &data->listings.items[i];
        if (gec_is_used_as(corpus, "dev"))
            return !data->test.count && (size_t)corpus->sentences == data->dev.count && !*corpus->target &&
                   !corpus->excluded && !corpus->tokenized_here &&
                   (!corpus->dropped_empty || data->dev_gold.blocks.count != data->dev.count);
    }
    return false;
}

bool gec_gold_files_write(const GecRun *run, GecResults *results, GecError *err)
{
    const GecRunData *data = run->data;
    return copy_test_sets(run, results, err) &&
           (is_dev_one_whole_file(data) ||
            ((!results->sweep ||
              copy_as_m2(run, "sweep", write_m2, &data->dev_gold, &results->sweep->method, err)) &&
             (!results->ged ||
              copy_as_m2(run, "ged", write_labels, &data->dev, &results->ged->method, err))));
}
