/* The table of commands. */
#ifndef GCNSIM_CLI_COMMANDS_H
#define GCNSIM_CLI_COMMANDS_H

#include "cli/command.h"

/* Ends with null. */
extern const struct command *const commands[];

/* Prints a complaint and returns null if there is none of that name. */
const struct command *command_named(const char *name);

#endif
