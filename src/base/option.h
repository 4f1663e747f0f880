// An option is a command's flag or a config's key. Its row drives parsing, checks, help and the manual.
#pragma once

#include <jansson.h>
#include <limits.h>

#include "base/arena.h"

enum { GEC_UNLIMITED = INT_MAX, GEC_AUTO = -1 };

typedef struct {
    const char *path;
    const char *target_path; // of parallel files; otherwise NULL
    bool optional;
} GecCorpusName;

typedef GEC_LIST(GecCorpusName) GecCorpusNames;

// Each comment gives the type of the field.
typedef enum {
    OPTION_BOOL,    // bool
    OPTION_SWITCH,  // int: a bool, or GEC_AUTO
    OPTION_INT,     // int
    OPTION_LIMIT,   // int, which "unlimited" sets to GEC_UNLIMITED
    OPTION_REAL,    // double
    OPTION_CHOICE,  // int: the index among the choices
    OPTION_TEXT,    // const char *
    OPTION_DEVICE,  // const char *
    OPTION_LIST,    // GecTextList, which each use extends
    OPTION_FILE,    // GecCorpusName, without a target
    OPTION_CORPORA, // GecCorpusNames
} GecOptionType;

typedef struct {
    const char *name; // "--beam" or "beam"
    size_t offset;    // of its field, within the command's options or the config's section
    GecOptionType type;
    const char *initial; // the default, as it would be typed; or NULL
    const char *help;
    const char *value;    // the choices, as "m2|errant"; or else what stands for a flag's value in its help
    const char *if_unset; // for the manual, where there is no `initial`
    double min, max;      // a `max` of 0 is no bound
    bool excludes_min, excludes_max;
} GecOption;

typedef struct {
    char text[96];
} GecOptionValues;

GecOptionValues gec_option_values(const GecOption *option); // "a whole number from 1 to 64"

// `field` is the option's own.
bool gec_option_parse(const GecOption *option, const char *text, void *field, GecArena *arena, GecError *err);
json_t *gec_option_to_json(const GecOption *option, const void *field);

bool gec_corpora_extend(GecCorpusNames *corpora, const char *text, GecArena *arena, GecError *err);

// Cuts white space from both ends, in place.
char *gec_trim(char *text);
