/* Turns a capture file's description back into records, and refuses whatever is not sound. */
#ifndef GCNSIM_DRIVER_CAPTURE_FILE_DECODER_H
#define GCNSIM_DRIVER_CAPTURE_FILE_DECODER_H

#include "driver/capture/capture.h"
#include "driver/capture/file/container.h"
#include "driver/capture/file/schema.h"

struct decoded_capture {
    ARRAY(void *) tables[TABLE_COUNT];
    const struct image *shown; /* the image that the frame presents; may be null */
};

/* Fills in the capture's objects and commands. They point into the data. Throws. */
struct decoded_capture decode_capture(struct arena *arena, struct capture *capture,
                                      struct capture_contents contents);

#endif
