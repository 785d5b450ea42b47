/* Runs a program, passes signals on to it, and listens to the driver in it and in its children.
 * Messages arrive as they are made, so a crash loses none. */
#ifndef GCNSIM_CLI_EXEC_SUPERVISOR_H
#define GCNSIM_CLI_EXEC_SUPERVISOR_H

#include "gcnsim.h"

typedef void message_handler(void *context, const struct gcnsim_message *message, const char *text);

struct program_end {
    int status; /* as a shell gives it; 0 if the program was ended after its last frame */
    int signal; /* that killed it; 0 for none */
};

/* Returns when the program has ended, and so has every process that has the driver open. If the
 * program cannot be started, it prints why. */
enum gcnsim_status supervise(char *const *arguments, message_handler *handler, void *context,
                             struct program_end *end);

#endif
