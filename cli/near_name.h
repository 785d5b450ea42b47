/* Finds the name that a mistyped word was probably meant to be. */
#ifndef GCNSIM_CLI_NEAR_NAME_H
#define GCNSIM_CLI_NEAR_NAME_H

#include <stddef.h>

/* Starts with its first two members set. */
struct near_name {
    const char *word;
    size_t length;
    const char *name; /* the best so far; null while none is near enough */
    size_t distance;
};

void near_name_consider(struct near_name *search, const char *name);

#endif
