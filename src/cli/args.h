// A command, and the parsing of its flags and operands.
#pragma once

#include "base/option.h"

typedef struct {
    const char *name;
    const char *operands; // "MODEL [FILE]"
    const char *summary;  // one line
    const char *details;  // more for --help, or NULL
    size_t min_operands, max_operands;
    // Ends with a zeroed row. Without a default, a flag's field is 0, or -1 for a choice and NaN for a real.
    const GecOption *flags;
    size_t options_bytes;
    // The arena lasts until the program ends. Results go to stdout, messages to stderr.
    bool (*run)(const void *options, GecTextList operands, GecArena *arena, GecError *err);
} GecCommand;

// Parses the words after the command's name, then runs it or prints its help.
bool gec_command_run(const GecCommand *command, int argc, char **argv, GecError *err);

// A command that succeeds may ask for the exit status that tells of findings.
void gec_command_found_something(void);
bool gec_command_has_found_something(void);
