#include "pipeline/alternative.h"

#include <string.h>

#include "backend/device.h"
#include "pipeline/stage_state.h"

// A run.dir from the command line is the alternative's too, and may hold that one's run.
static bool find_if_begun(const GecConfig *config, bool *has_begun, GecError *err)
{
    json_t *records = gec_stage_states_read(config->run.dir, err), *record;
    const char *stage, *file = basename(config->run.cpu_alternative), *dot = strrchr(file, '.');
    GecName other = gec_name("%.*s", (int)(dot ? (size_t)(dot - file) : strlen(file)), file);
    *has_begun = json_object_size(records);
    json_object_foreach (records, stage, record)
        *has_begun &= strcmp(gec_json_text(record, "config"), other.text) != 0;
    json_decref(records);
    return records;
}

static bool find_if_replaced(const GecConfig *config, bool *is_replaced, GecError *err)
{
    const GecRunSection *run = &config->run;
    *is_replaced = false;
    if (!run->cpu_alternative || run->inherits_alternative || strcmp(run->device, "auto") != 0)
        return true;
    bool has_begun;
    GecDevice *device =
        find_if_begun(config, &has_begun, err) ? gec_device_open("auto", run->threads, err) : NULL;
    *is_replaced = device && !device->is_gpu && !has_begun;
    gec_device_close(device);
    return device;
}

const GecConfig *gec_config_read_for_machine(GecConfigReader *read, const char *path,
                                             const char *const *overrides, size_t n_overrides,
                                             GecArena *arena, GecError *err)
{
    bool is_replaced;
    const GecConfig *named = read(path, overrides, n_overrides, arena, err);
    if (!named || !find_if_replaced(named, &is_replaced, err))
        return NULL;
    if (!is_replaced)
        return named;
    GecConfig *other = (path = gec_config_beside(named, named->run.cpu_alternative, arena, err))
                           ? read(path, overrides, n_overrides, arena, err)
                           : NULL;
    if (other)
        other->stands_in_for = named->path;
    else
        gec_error_prefix(err, "there is no GPU, so %s gives way to its run.cpu_alternative", named->path);
    return other;
}
