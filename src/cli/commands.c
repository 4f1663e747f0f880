#include "cli/commands.h"

const GecCommand *const gec_commands[GEC_N_COMMANDS] = {
    &gec_command_correct, &gec_command_check,   &gec_command_serve, &gec_command_lsp,     &gec_command_detect,
    &gec_command_sweep,   &gec_command_combine, &gec_command_score, &gec_command_table,   &gec_command_noise,
    &gec_command_convert, &gec_command_fetch,   &gec_command_info,  &gec_command_options, &gec_command_manual,
    &gec_command_doctor,  &gec_command_bench,
};
