#include "train/pseudo/error_types.h"

#include <math.h>
#include <string.h>

#include "train/pair_edits.h"

typedef struct {
    json_int_t n_sentences, n_changed, n_words, n_edits;
    json_t *types;
} Census;

static size_t count_sampled(GecPairs pairs)
{
    return GEC_MIN(pairs.count, GEC_TYPED_PAIRS);
}

static GecPair sampled(GecPairs pairs, size_t index)
{
    return pairs.items[index * pairs.count / count_sampled(pairs)];
}

static bool count_pair(Census *census, const GecAnnotator *annotator, GecPair pair, GecArena *scratch,
                       GecError *err)
{
    GecPairEdits found;
    if (!gec_pair_edits(annotator, pair, scratch, &found, err))
        return false;
    if (!found.is_aligned)
        return true;
    GecTypedEdits edits = found.edits;
    census->n_sentences++;
    census->n_changed += edits.count > 0;
    census->n_words += (json_int_t)found.target.count;
    census->n_edits += (json_int_t)edits.count;
    for (size_t i = 0; i < edits.count; i++) {
        const char *colon = strchr(edits.items[i].type, ':'), *type = colon ? colon + 1 : edits.items[i].type;
        json_int_t count = json_integer_value(json_object_get(census->types, type));
        if (json_object_set_new(census->types, type, json_integer(count + 1)) != 0)
            return gec_fail(err, "out of memory");
    }
    return true;
}

static bool take_census(Census *census, const GecAnnotator *annotator, GecPairs pairs, GecError *err)
{
    GecArena *scratch = gec_arena_new(err);
    bool ok = scratch && (census->types = gec_json_made(json_object(), err));
    for (size_t i = 0; ok && i < count_sampled(pairs); i++, gec_arena_reset(scratch))
        ok = count_pair(census, annotator, sampled(pairs, i), scratch, err);
    gec_arena_free(scratch);
    return ok;
}

static double overlap(Census a, Census b)
{
    double sum = 0;
    const char *type;
    json_t *count;
    json_object_foreach (a.types, type, count)
        sum += fmin(json_number_value(count) / (double)a.n_edits,
                    json_number_value(json_object_get(b.types, type)) / (double)GEC_MAX(b.n_edits, 1));
    return sum;
}

static json_t *census_json(Census census)
{
    return json_pack("{sI sI sI sI sO}", "sentences", census.n_sentences, "changed", census.n_changed,
                     "words", census.n_words, "edits", census.n_edits, "types", census.types);
}

json_t *gec_compare_error_types(GecPairs noisy, GecPairs real, GecError *err)
{
    Census of_noise = {0}, of_real = {0};
    GecAnnotator *annotator = gec_annotator_for_pairs(real, err);
    json_t *comparison = NULL;
    if (annotator && take_census(&of_noise, annotator, noisy, err) &&
        take_census(&of_real, annotator, real, err))
        comparison = gec_json_made(json_pack("{so so sf}", "noise", census_json(of_noise), "real",
                                             census_json(of_real), "overlap", overlap(of_noise, of_real)),
                                   err);
    json_decref(of_noise.types);
    json_decref(of_real.types);
    gec_annotator_close(annotator);
    return comparison;
}
