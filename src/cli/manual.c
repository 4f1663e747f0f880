// The man page and shell completion, made from the tables of flags and config keys.
#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "config/options.h"

typedef struct {
    enum { MAN, BASH } format;
} Options;

// Text as roff takes it literally, within a line or from the start of one.
static void put_roff(const char *text)
{
    fputs("\\&", stdout);
    for (const char *at = text; *at; at++) {
        if (strncmp(at, "λ", strlen("λ")) == 0) {
            fputs("\\(*l", stdout);
            at += strlen("λ") - 1;
        } else if (*at == '\\' || *at == '-') {
            fputs(*at == '-' ? "\\-" : "\\e", stdout);
        } else {
            putchar(*at);
        }
        if (*at == '\n')
            fputs(at[1] == ' ' ? ".br\n\\&" : "\\&", stdout);
    }
}

static void put_roff_line(const char *before, const char *text)
{
    fputs(before, stdout);
    put_roff(text);
    putchar('\n');
}

static void describe_command(const GecCommand *command)
{
    printf(".SS\ngectrain %s%s", command->name, *command->name ? " " : "");
    put_roff_line("", command->operands);
    put_roff(command->summary);
    puts(".");
    if (command->details)
        put_roff_line(".PP\n", command->details);
    for (const GecOption *flag = command->flags; flag->name; flag++) {
        fputs(".TP\n\\fB", stdout);
        put_roff(flag->name);
        put_roff_line("\\fR ", flag->value ? flag->value : "");
        put_roff(flag->help);
        puts(".");
        if (flag->initial)
            put_roff_line("Default: ", flag->initial);
    }
}

static void describe_section(const GecSection *section)
{
    printf(".SS [%s]\n", section->name);
    put_roff_line("", section->help);
    for (const GecOption *option = section->options; option < section->options + section->n_options;
         option++) {
        printf(".TP\n\\fB%s.%s\\fR = ", section->name, option->name);
        put_roff_line("", gec_option_values(option).text);
        put_roff(option->help);
        put_roff_line(".\nDefault: ", option->initial ? option->initial : option->if_unset);
    }
}

static void print_man_page(void)
{
    puts(".TH GECTRAIN 1 \"\" \"gectrain " GEC_VERSION "\"\n.nh\n.ad l\n"
         ".SH NAME\ngectrain \\- train, tune, score and run grammatical error correctors\n"
         ".SH SYNOPSIS\n.B gectrain\nCONFIG [section.key=value...] [flags]\n.br\n"
         ".B gectrain\nCOMMAND [operands] [flags]\n"
         ".SH DESCRIPTION\nResults go to standard output, progress and messages to standard error.\n"
         "A file named \\- is standard input, and any input may be gzipped.\n"
         "The configs that come with the program are found from any folder, as configs/NAME.ini.\n"
         ".SH COMMANDS");
    describe_command(&gec_command_train);
    for (size_t i = 0; i < GEC_N_COMMANDS; i++)
        describe_command(gec_commands[i]);
    puts(".SH CONFIG KEYS");
    for (size_t i = 0; i < GEC_N_SECTIONS; i++)
        describe_section(gec_sections[i]);
    puts(".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nSwitches colour off.\n"
         ".TP\n.B HF_HOME, HF_HUB_CACHE, HF_HUB_OFFLINE, HF_ENDPOINT, HF_TOKEN\n"
         "As for Hugging Face's own client, whose cache is shared.\n"
         ".SH EXIT STATUS\n0 when done, 1 after a failure, 2 for wrong usage.");
}

static void complete_flags(const GecCommand *command)
{
    printf("    %s)\n        words='--help", *command->name ? command->name : "*");
    for (const GecOption *flag = command->flags; flag->name; flag++)
        printf(" %s", flag->name);
    puts("'\n        case $previous in");
    for (const GecOption *flag = command->flags; flag->name; flag++)
        if (flag->value && strchr(flag->value, '|')) // capitals and brackets stand for a value of the user's
            printf("        %s) choices='%s' ;;\n", flag->name, flag->value);
    puts("        esac");
}

static void print_bash_completion(void)
{
    puts("_gectrain() {\n    local current=$2 previous=$3 words choices='' keys=''\n    case "
         "${COMP_WORDS[1]} in");
    for (size_t i = 0; i < GEC_N_COMMANDS; i++) {
        complete_flags(gec_commands[i]);
        puts("        ;;");
    }
    complete_flags(&gec_command_train);
    fputs("        keys='", stdout);
    for (size_t i = 0; i < GEC_N_SECTIONS; i++)
        for (size_t k = 0; k < gec_sections[i]->n_options; k++)
            printf("%s.%s= ", gec_sections[i]->name, gec_sections[i]->options[k].name);
    fputs("'\n        ;;\n    esac\n    ((COMP_CWORD == 1)) && words='--help --version' keys='", stdout);
    for (size_t i = 0; i < GEC_N_COMMANDS; i++)
        printf("%s ", gec_commands[i]->name);
    puts("'\n"
         "    if [[ $choices ]]; then\n"
         "        words=$(tr '|' '\\n' <<<\"$choices\" | grep -o '^[a-z][a-z0-9_-]*')\n"
         "    elif [[ $current != -* ]]; then\n"
         "        words=${current:+$keys}\n"
         "        ((COMP_CWORD == 1)) && words=$keys\n"
         "    fi\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\"; [[ $choices ]] || compgen -f "
         "-- \"$current\")\n"
         "    [[ ${COMPREPLY[*]} == *= ]] && compopt +o filenames -o nospace 2>/dev/null\n"
         "    return 0\n"
         "}\n"
         "complete -o filenames -F _gectrain gectrain");
}

static bool run(const void *flags, GecTextList operands, GecArena *arena, GecError *err)
{
    (void)operands, (void)arena, (void)err;
    const Options *options = flags;
    (options->format == MAN ? print_man_page : print_bash_completion)();
    return true;
}

static const GecOption FLAGS[] = {
    {"--format", offsetof(Options, format), OPTION_CHOICE, "man", "Which of the two", .value = "man|bash"},
    {0},
};

const GecCommand gec_command_manual = {
    .name = "manual",
    .operands = "",
    .summary = "Prints the man page, or completion for bash",
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
