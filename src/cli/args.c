#include "cli/args.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"

static void print_help(const GecCommand *command)
{
    printf("usage: gectrain %s%s%s%s[flags]\n\n%s\n", command->name, *command->name ? " " : "",
           command->operands, *command->operands ? " " : "", command->summary);
    if (command->details)
        printf("\n%s\n", command->details);
    printf("\nflags:\n");
    for (const GecFlag *flag = command->flags; flag->name; flag++) {
        printf("  %s%s%s\n      %s", flag->name, flag->value ? " " : "", flag->value ? flag->value : "",
               flag->help);
        if (flag->initial)
            printf(" (default: %s)", flag->initial);
        printf("\n");
    }
}

static bool append(GecArgList *list, const char *text, GecArena *arena, GecError *err)
{
    const char **slot = GEC_PUSH(arena, list, err);
    if (slot)
        *slot = text;
    return slot;
}

static bool set_number(const GecFlag *flag, void *field, const char *text, GecError *err)
{
    char *end;
    double number = strtod(text, &end);
    bool is_int = flag->type == FLAG_INT;
    if (end == text || *end || !(number >= flag->min && number <= flag->max) ||
        (is_int && number != floor(number)))
        return gec_fail_usage(err, "%s takes a %snumber from %.10g to %.10g, not '%s'", flag->name,
                              is_int ? "whole " : "", flag->min, flag->max, text);
    if (is_int)
        *(int *)field = (int)number;
    else
        *(double *)field = number;
    return true;
}

static bool set_flag(const GecFlag *flag, char *options, const char *text, GecArena *arena, GecError *err)
{
    void *field = options + flag->offset;
    switch (flag->type) {
    case FLAG_BOOL:
        *(bool *)field = true;
        return true;
    case FLAG_TEXT:
        *(const char **)field = text;
        return true;
    case FLAG_CHOICE:
        return (*(int *)field = gec_choice_index(flag->value, text)) >= 0 ||
               gec_fail_usage(err, "%s takes one of %s, not '%s'", flag->name, flag->value, text);
    case FLAG_LIST:
        return append(field, text, arena, err);
    default:
        return set_number(flag, field, text, err);
    }
}

// Takes "--name", "--name=value" or "--name value" from argv[*at], leaving *at on the last word used.
static bool take_flag(const GecFlag *flags, char *options, char **argv, int *at, GecArena *arena,
                      GecError *err)
{
    const char *word = argv[*at];
    size_t length = strcspn(word, "=");
    const GecFlag *flag = flags;
    while (flag->name && !(strlen(flag->name) == length && strncmp(flag->name, word, length) == 0))
        flag++;
    if (!flag->name)
        return gec_fail_usage(err, "unknown flag %.*s", (int)length, word);

    const char *value = word[length] ? word + length + 1 : NULL;
    if (flag->type == FLAG_BOOL && value)
        return gec_fail_usage(err, "%s takes no value", flag->name);
    if (flag->type != FLAG_BOOL && !value && !(value = argv[++*at]))
        return gec_fail_usage(err, "%s needs a value: %s", flag->name, flag->value);
    return set_flag(flag, options, value, arena, err);
}

static bool parse_and_run(const GecCommand *command, int argc, char **argv, GecArena *arena, GecError *err)
{
    char *options = GEC_NEW(arena, char, command->options_bytes, err);
    if (!options)
        return false;
    for (const GecFlag *flag = command->flags; flag->name; flag++) {
        if (flag->type == FLAG_CHOICE)
            *(int *)(options + flag->offset) = -1;
        if (flag->type == FLAG_REAL)
            *(double *)((char *)options + flag->offset) = NAN;
        if (flag->initial && !set_flag(flag, options, flag->initial, arena, err))
            return false;
    }

    GecArgList operands = {0};
    bool flags_ended = false;
    for (int at = 0; at < argc; at++) {
        const char *word = argv[at];
        if (flags_ended || word[0] != '-' || !word[1]) {
            if (!append(&operands, word, arena, err))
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
