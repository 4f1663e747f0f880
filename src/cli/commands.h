// The commands, each defined in the file of its name.
#pragma once

#include "cli/args.h"

extern const GecCommand gec_command_train, gec_command_correct, gec_command_check, gec_command_combine,
    gec_command_sweep, gec_command_score, gec_command_convert, gec_command_fetch, gec_command_info,
    gec_command_doctor, gec_command_bench, gec_command_options, gec_command_manual, gec_command_detect,
    gec_command_noise, gec_command_table, gec_command_serve, gec_command_lsp;

// Those that have a name, as the help lists them.
enum { GEC_N_COMMANDS = 17 };
extern const GecCommand *const gec_commands[GEC_N_COMMANDS];
