#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "cli/commands.h"

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_FOUND };

static void print_overview(FILE *stream)
{
    fprintf(stream, "gectrain trains, tunes, scores and runs grammatical error correctors.\n\n"
                    "usage: gectrain CONFIG [section.key=value...] [--dry-run]\n"
                    "       gectrain COMMAND [--help]\n\ncommands:\n");
    for (size_t i = 0; i < GEC_N_COMMANDS; i++)
        fprintf(stream, "  %-9s%s\n", gec_commands[i]->name, gec_commands[i]->summary);
}

static const GecCommand *find_command(const char *word)
{
    for (size_t i = 0; i < GEC_N_COMMANDS; i++)
        if (strcmp(word, gec_commands[i]->name) == 0)
            return gec_commands[i];
    bool may_be_config = word[0] == '-' || strpbrk(word, "./") || gec_file_exists(word);
    return may_be_config ? &gec_command_train : NULL;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("gectrain " GEC_VERSION);
        return EXIT_DONE;
    }
    const GecCommand *command = find_command(argv[1]);
    if (!command) {
        fprintf(stderr, "gectrain: '%s' is neither a command nor a config; see gectrain --help\n", argv[1]);
        return EXIT_USAGE;
    }

    signal(SIGXFSZ, SIG_IGN); // a file-size limit then fails the write, which is reported
    GecError err = {0};
    int n_skipped = command == &gec_command_train ? 1 : 2;
    bool ok = gec_command_run(command, argc - n_skipped, argv + n_skipped, &err);
    if (ok && (fflush(stdout) != 0 || ferror(stdout)))
        ok = gec_fail(&err, "cannot write to standard output: %s", strerror(errno));
    if (ok)
        return gec_command_has_found_something() ? EXIT_FOUND : EXIT_DONE;
    fprintf(stderr, "gectrain: %s\n", err.message);
    if (err.is_usage)
        fprintf(stderr, "See gectrain %s --help\n", *command->name ? command->name : "CONFIG");
    return err.is_usage ? EXIT_USAGE : EXIT_FAILED;
}
