/* Help, written from the tables of commands and options. */
#ifndef GCNSIM_CLI_COMMAND_HELP_H
#define GCNSIM_CLI_COMMAND_HELP_H

#include "cli/command.h"

void print_command_help(const struct command *command);

/* Prints words from `column` on, breaking lines to fit and indenting the later ones as far. */
void print_wrapped(const char *text, int column);

void print_example(const struct example *example);

#endif
