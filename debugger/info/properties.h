/* The state, the bindings and the uniform values of a draw or a dispatch, in words. */
#ifndef GCNSIM_DEBUGGER_INFO_PROPERTIES_H
#define GCNSIM_DEBUGGER_INFO_PROPERTIES_H

#include "debugger/info/sheet.h"

/* The command is direct. Throws through the arena's diag. */
void properties_of_command(struct property_sheet *sheet, const struct command *command);

#endif
