/* Runs the program that a command's operands name, on the Vulkan driver. */
#ifndef GCNSIM_CLI_EXEC_PROGRAM_H
#define GCNSIM_CLI_EXEC_PROGRAM_H

#include <stdio.h>

#include "cli/command.h"

/* Findings and summaries go to `report`. Gives the status to exit with, which may be the program's.
 */
int run_program(const struct invocation *invocation, FILE *report);

#endif
