#include "pipeline/forecast.h"

#include <string.h>

#include "base/progress.h"

bool gec_forecast_add(GecForecast *forecast, const char *folder, const GecStageState *state, bool *is_new,
                      GecError *err)
{
    const char *stage =
        gec_arena_printf(forecast->arena, err, "%s/%s-%s", folder, state->stage->name, state->address.hex);
    if (!stage)
        return false;
    *is_new = true;
    for (size_t i = 0; *is_new && i < forecast->stages.count; i++)
        *is_new = strcmp(forecast->stages.items[i], stage) != 0;
    if (!*is_new)
        return true;
    const char **slot = GEC_PUSH(forecast->arena, &forecast->stages, err);
    return slot && (*slot = stage);
}

void gec_forecast_print(const GecForecast *forecast, FILE *stream)
{
    if (forecast->n_plans > 1)
        fprintf(stream, "All %d plans together: %s.\n", forecast->n_plans,
                gec_duration(forecast->seconds).text);
}
