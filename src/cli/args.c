#include "cli/args.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_help(const GecCommand *command)
{
    printf("usage: gectrain %s%s%s%s[flags]\n\n%s\n", command->name, *command->name ? " " : "",
           command->operands, *command->operands ? " " : "", command->summary);
    if (command->details)
        printf("\n%s\n", command->details);
    printf("\nflags:\n");
    for (const GecOption *flag = command->flags; flag->name; flag++) {
        printf("  %s%s%s\n      %s", flag->name, flag->value ? " " : "", flag->value ? flag->value : "",
               flag->help);
        if (flag->initial)
            printf(" (default: %s)", flag->initial);
        printf("\n");
    }
}

static bool set_flag(const GecOption *flag, char *options, const char *text, GecArena *arena, GecError *err)
{
    void *field = options + flag->offset;
    if (flag->type == OPTION_TEXT) // an empty one stays, where a config's key would be unset
        return (*(const char **)field = text);
    return gec_option_parse(flag, text, field, arena, err) ||
           (!gec_is_out_of_memory(err) &&
            gec_fail_usage(err, "%s takes %s, not '%s'", flag->name, gec_option_values(flag).text, text));
}

// Takes "--name", "--name=value" or "--name value" from argv[*at], leaving *at on the last word used.
static bool take_flag(const GecOption *flags, char *options, char **argv, int *at, GecArena *arena,
                      GecError *err)
{
    const char *word = argv[*at];
    size_t length = strcspn(word, "=");
    const GecOption *flag = flags;
    while (flag->name && !(strlen(flag->name) == length && strncmp(flag->name, word, length) == 0))
        flag++;
    if (!flag->name)
        return gec_fail_usage(err, "unknown flag %.*s", (int)length, word);

    const char *value = word[length] ? word + length + 1 : NULL;
    if (flag->type == OPTION_BOOL && value)
        return gec_fail_usage(err, "%s takes no value", flag->name);
    if (flag->type != OPTION_BOOL && !value && !(value = argv[++*at]))
        return gec_fail_usage(err, "%s needs a value: %s", flag->name, flag->value);
    return set_flag(flag, options, value ? value : "true", arena, err);
}

static bool parse_and_run(const GecCommand *command, int argc, char **argv, GecArena *arena, GecError *err)
{
    char *options = GEC_NEW(arena, char, command->options_bytes, err);
    if (!options)
        return false;
    for (const GecOption *flag = command->flags; flag->name; flag++) {
        if (flag->type == OPTION_CHOICE)
            *(int *)(options + flag->offset) = -1;
        if (flag->type == OPTION_REAL)
            *(double *)((char *)options + flag->offset) = NAN;
        if (flag->initial && !set_flag(flag, options, flag->initial, arena, err))
            return false;
    }

    GecTextList operands = {0};
    bool flags_ended = false;
    for (int at = 0; at < argc; at++) {
        const char *word = argv[at];
        if (flags_ended || word[0] != '-' || !word[1]) {
            if (!gec_text_list_add(&operands, word, arena, err))
                return false;
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_help(command);
            return true;
        } else if (!take_flag(command->flags, options, argv, &at, arena, err)) {
            return false;
        }
    }
    if (operands.count < command->min_operands)
        return gec_fail_usage(err, "expected %s", command->operands);
    if (operands.count > command->max_operands)
        return gec_fail_usage(err, "unexpected argument '%s'", operands.items[command->max_operands]);
    return command->run(options, operands, arena, err);
}

bool gec_command_run(const GecCommand *command, int argc, char **argv, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    bool ok = arena && parse_and_run(command, argc, argv, arena, err);
    gec_arena_free(arena);
    return ok;
}

static bool has_found;

void gec_command_found_something(void)
{
    has_found = true;
}

bool gec_command_has_found_something(void)
{
    return has_found;
}
