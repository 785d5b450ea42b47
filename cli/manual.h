/* The man page and shell completion, written from the same tables as the help. */
#ifndef GCNSIM_CLI_MANUAL_H
#define GCNSIM_CLI_MANUAL_H

void print_man_page(void);

/* For bash, and for zsh after bashcompinit. */
void print_completion(void);

#endif
