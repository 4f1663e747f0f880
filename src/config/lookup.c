// Finds sections and keys by name, whatever their letter case.
#include <ctype.h>
#include <string.h>

#include "base/edit_distance.h"
#include "config/options.h"

enum { MAX_NAME_BYTES = 64 };

static size_t lower_case(const char *name, int32_t letters[MAX_NAME_BYTES])
{
    size_t length = strnlen(name, MAX_NAME_BYTES);
    for (size_t i = 0; i < length; i++)
        letters[i] = tolower((unsigned char)name[i]);
    return length;
}

static size_t distance(const char *typed, const char *name)
{
    int32_t a[MAX_NAME_BYTES], b[MAX_NAME_BYTES];
    uint32_t row[MAX_NAME_BYTES + 1];
    return gec_edit_distance(a, lower_case(typed, a), b, lower_case(name, b), 1, row);
}

const GecSection *gec_section_find(const char *name, GecError *err)
{
    const GecSection *nearest = gec_sections[0];
    for (size_t n = 1; n < GEC_N_SECTIONS; n++)
        if (distance(name, gec_sections[n]->name) < distance(name, nearest->name))
            nearest = gec_sections[n];
    if (strcasecmp(name, nearest->name) == 0)
        return nearest;
    gec_error_set(err, "unknown section [%.64s]; the nearest is [%s]", name, nearest->name);
    return NULL;
}

static const GecOption *nearest_option(const GecSection *section, const char *key)
{
    const GecOption *nearest = section->options;
    for (size_t i = 1; i < section->n_options; i++)
        if (distance(key, section->options[i].name) < distance(key, nearest->name))
            nearest = &section->options[i];
    return nearest;
}

const GecOption *gec_option_find(const GecSection *section, const char *key, GecError *err)
{
    const GecOption *nearest = nearest_option(section, key);
    if (strcasecmp(key, nearest->name) == 0)
        return nearest;

    // Unless it looks like a slip for a key of this section, it may stand in the wrong one.
    enum { SLIP = 1 };
    const GecSection *home = section;
    for (size_t n = 1; n < GEC_N_SECTIONS && distance(key, nearest->name) > SLIP; n++) {
        size_t i = (gec_section_index(section) + n) % GEC_N_SECTIONS;
        const GecOption *other = nearest_option(gec_sections[i], key);
        if (strcasecmp(key, other->name) == 0 && strcmp(other->name, "enabled") != 0)
            home = gec_sections[i], nearest = other;
    }
    if (strcasecmp(key, "enabled") == 0)
        gec_error_set(err, "[%s] is not a stage, so it cannot be switched on or off", section->name);
    else
        gec_error_set(err, "unknown key %s.%.64s; the nearest is %s.%s", section->name, key, home->name,
                      nearest->name);
    return NULL;
}
