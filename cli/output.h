/* What commands print. Results go to standard output, and complaints to standard error. */
#ifndef GCNSIM_CLI_OUTPUT_H
#define GCNSIM_CLI_OUTPUT_H

#include <jansson.h>

#include "gcnsim.h"

/* Both print "gcnsim: " and the message, and return the status to end with. */
enum gcnsim_status print_error(const struct gcnsim_error *error);
enum gcnsim_status print_failure(enum gcnsim_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Prints an object as one line, and releases it. */
void print_json(json_t *object);

/* A JSON string of any bytes, such as a path: what is not UTF-8 becomes a question mark. */
json_t *json_text(const char *text);

/* Of several inputs' statuses, the one to end with. Wrong results and bad input come before
 * "unsupported", so that a script which accepts status 3 misses nothing. */
enum gcnsim_status worst_status(enum gcnsim_status a, enum gcnsim_status b);

#endif
