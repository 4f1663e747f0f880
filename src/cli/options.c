#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "config/options.h"

typedef struct {
    bool markdown;
} Options;

static const GecOption FLAGS[] = {
    {"--markdown", offsetof(Options, markdown), OPTION_BOOL, .help = "Print the page docs/options.md"},
    {0},
};

static const char PREFACE[] =
    "# Config reference\n"
    "\n"
    "A config is an INI file. `gectrain options --markdown` prints this page.\n"
    "\n"
    "```ini\n"
    "include = bert_fuse_ged.ini   # before the first section; found beside this file\n"
    "\n"
    "[data]\n"
    "train = essays.m2, forum.tsv.gz,\n"
    "        chat.src:chat.tgt?    # an indented line extends a list\n"
    "\n"
    "[mlm]                         # a stage runs if its section is there, even empty\n"
    "\n"
    "[eval]\n"
    "enabled = false               # switches off a stage that was included\n"
    "```\n"
    "\n"
    "- A file's keys replace those it includes, and `section.key=value` on the command line replaces both.\n"
    "  Either way, naming a stage's section switches it on.\n"
    "- A **corpus list** is comma-separated. An entry is an M2 or TSV file, or `SOURCE:TARGET` for\n"
    "  parallel files. A trailing `?` makes it optional: if it is absent, the run goes on and says so.\n"
    "- Corpora are looked for under `data.root`, then in the working directory. Other relative paths,\n"
    "  except `include`, count from the working directory.\n"
    "- `#` or `;` starts a comment, at the start of a line or after a space; double quotes around a value\n"
    "  keep them in it. Sections, keys and choices may be in any letter case.\n"
    "- An empty value unsets a path or list that was included. A key may stand once in a file.\n"
    "- Includes nest at most 16 deep, in at most 64 files. A config or include that is not found is looked\n"
    "  for among the installed configs.\n";

static const char *default_of(const GecOption *option)
{
    return option->initial ? option->initial : option->if_unset;
}

// A later round's help says that it has the keys of [train].
static bool is_inherited(const GecSection *section, size_t index)
{
    return strchr(section->name, '.') && index > 0 && index < gec_section_train.n_options;
}

static void print_markdown(const GecSection *section)
{
    printf("\n## [%s]\n\n%s\n\n| key | default | takes | meaning |\n|---|---|---|---|\n", section->name,
           section->help);
    for (size_t i = 0; i < section->n_options; i++) {
        const GecOption *option = &section->options[i];
        if (is_inherited(section, i))
            continue;
        const char *tick = option->initial ? "`" : "";
        printf("| `%s` | %s%s%s | %s | %s. |\n", option->name, tick, default_of(option), tick,
               gec_option_values(option).text, option->help);
    }
}

static void print_text(const GecSection *section)
{
    printf("%s[%s] %s\n", section == gec_sections[0] ? "" : "\n", section->name, section->help);
    for (size_t i = 0; i < section->n_options; i++) {
        const GecOption *option = &section->options[i];
        if (is_inherited(section, i))
            continue;
        printf("  %s.%s: %s (%s%s)\n      %s\n", section->name, option->name, gec_option_values(option).text,
               strcmp(default_of(option), "required") == 0 ? "" : "default: ", default_of(option),
               option->help);
    }
}

static bool run(const void *flags, GecTextList operands, GecArena *arena, GecError *err)
{
    (void)operands, (void)arena, (void)err;
    const Options *options = flags;
    if (options->markdown)
        fputs(PREFACE, stdout);
    for (size_t i = 0; i < GEC_N_SECTIONS; i++)
        (options->markdown ? print_markdown : print_text)(gec_sections[i]);
    return true;
}

const GecCommand gec_command_options = {
    .name = "options",
    .operands = "",
    .summary = "Lists every config key, with its values and default",
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
