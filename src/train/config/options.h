// Every config key, declared once: the table drives parsing, checks and the reference page.
#pragma once

#include "train/config/config.h"

typedef enum {
    OPTION_BOOL,
    OPTION_INT,
    OPTION_LIMIT, // an int, or "unlimited"
    OPTION_REAL,
    OPTION_CHOICE,
    OPTION_TEXT,
    OPTION_DEVICE,
    OPTION_FILE, // one GecConfigCorpus, without a target
    OPTION_CORPORA,
} GecOptionType;

typedef struct {
    const char *key;
    size_t offset; // within its section
    GecOptionType type;
    const char *initial; // the default, as it would be typed
    const char *help;
    const char *if_unset; // for the reference, where there is no `initial`
    const char *choices;  // "a|b"
    double min, max;      // a `max` of 0 is no bound
    bool excludes_min, excludes_max;
} GecOption;

typedef struct {
    const char *name;
    size_t offset; // within GecConfig
    const GecOption *options;
    size_t n_options;
    const char *help;
} GecSection;

enum { GEC_N_SECTIONS = 21, GEC_MAX_SECTION_OPTIONS = 64 };

extern const GecSection *const gec_sections[GEC_N_SECTIONS];
extern const GecSection gec_section_train, gec_sections_later[GEC_MAX_LATER_ROUNDS];
size_t gec_section_index(const GecSection *section);

// Each fails by naming the nearest name that exists.
const GecSection *gec_section_find(const char *name, GecError *err);
const GecOption *gec_option_find(const GecSection *section, const char *key, GecError *err);

typedef struct {
    char text[96];
} GecOptionValues;

GecOptionValues gec_option_values(const GecOption *option); // "a whole number from 1 to 64"

// `field` is the option's place in a GecConfig.
bool gec_option_parse(const GecOption *option, const char *text, void *field, GecArena *arena, GecError *err);
json_t *gec_option_to_json(const GecOption *option, const void *field);

bool gec_corpora_extend(GecConfigCorpora *corpora, const char *text, GecArena *arena, GecError *err);

// Cuts white space from both ends, in place.
char *gec_config_trim(char *text);
