// A command's flags, declared once: the table drives parsing, checks and --help.
#pragma once

#include "base/arena.h"

typedef GEC_LIST(const char *) GecArgList;

// The type of the field that a flag fills: bool, int, double, const char *, int (the index among
// `choices`) or GecArgList (the flag may repeat).
typedef enum { FLAG_BOOL, FLAG_INT, FLAG_REAL, FLAG_TEXT, FLAG_CHOICE, FLAG_LIST } GecFlagType;

typedef struct {
    const char *name; // "--beam"
    GecFlagType type;
    size_t offset;       // of its field in the command's options
    const char *value;   // "K" in the help; for FLAG_CHOICE, the choices: "m2|errant"
    const char *initial; // the default, as it would be typed; without one the field is 0, -1 for a choice or
                         // NaN for a real
    double min, max;     // of a number
    const char *help;
} GecFlag;

typedef struct {
    const char *name;
    const char *operands; // "MODEL [FILE]"
    const char *summary;  // one line
    const char *details;  // more for --help, or NULL
    size_t min_operands, max_operands;
    const GecFlag *flags; // ends with a zeroed row
    size_t options_bytes;
    // The arena lasts until the program ends. Results go to stdout, messages to stderr.
    bool (*run)(const void *options, GecArgList operands, GecArena *arena, GecError *err);
} GecCommand;

// Parses the words after the command's name, then runs it or prints its help.
bool gec_command_run(const GecCommand *command, int argc, char **argv, GecError *err);
