#include "infer/models.h"

#include <stdlib.h>

bool gec_models_load(GecModels *models, const char *const *paths, size_t n_paths, GecDevice *device,
                     GecError *err)
{
    *models = (GecModels){.members = calloc(n_paths, sizeof *models->members)};
    if (!models->members)
        return gec_fail(err, "out of memory");
    for (size_t m = 0; m < n_paths; m++, models->n_members++)
        if (!(models->members[m] = gec_corrector_load(paths[m], device, err)))
            return false;
    models->predictor =
        gec_predictor_new((const GecCorrector *const *)models->members, models->n_members, err);
    return models->predictor;
}

void gec_models_free(GecModels *models)
{
    gec_predictor_free(models->predictor);
    for (int m = 0; m < models->n_members; m++)
        gec_corrector_free(models->members[m]);
    free(models->members);
}
