/* Describes commands, and all that they point to, as the JSON of a capture file. Equal records are
 * written once. Its calls throw through the arena's diag. */
#ifndef GCNSIM_DRIVER_CAPTURE_FILE_ENCODER_H
#define GCNSIM_DRIVER_CAPTURE_FILE_ENCODER_H

#include <jansson.h>

#include "base/map.h"
#include "driver/capture/file/container.h"
#include "driver/capture/file/schema.h"

/* Starts with its first three members set, and the rest zeroed. */
struct encoder {
    struct arena *arena;

    /* Called each time that a record is first met in a batch. It may return another record to be
     * written in its place, or null for a null reference. */
    const void *(*meet)(void *context, enum table table, const void *record);
    void *context;

    json_t *tables[TABLE_COUNT], *commands;
    piece_list data;
    uint64_t data_bytes;

    struct map by_contents, by_identity, pieces;
    struct arena batch_arena; /* ends with the batch, as does the next */
    struct map met;
};

void encoder_start(struct encoder *encoder);
void encoder_release(struct encoder *encoder);

/* Within a batch, no record changes and no address is used twice. */
void encoder_end_batch(struct encoder *encoder);

/* A record's entry in its table; null for a null reference. */
json_t *encoder_reference(struct encoder *encoder, enum table table, const void *record);

/* A new reference. It is not yet among encoder.commands. */
json_t *encoder_command(struct encoder *encoder, const struct command *command);

/* Lists bytes among the data without copying them, and gives what refers to them. */
json_t *encoder_keep_bytes(struct encoder *encoder, struct bytes bytes);

/* Takes the value. Throws if it is null, as it is when memory has run out. */
void encoder_append(const struct encoder *encoder, json_t *array, json_t *value);
void encoder_set(const struct encoder *encoder, json_t *object, const char *key, json_t *value);

#endif
