/* The outside of a capture file: a magic number, a version, and one Zstandard frame with a
 * checksum. Inside that are the length of a JSON description, the description, and the data that it
 * points to. */
#ifndef GCNSIM_DRIVER_CAPTURE_FILE_CONTAINER_H
#define GCNSIM_DRIVER_CAPTURE_FILE_CONTAINER_H

#include "base/array.h"
#include "base/file.h"

enum { CAPTURE_VERSION = 1, CAPTURE_DATA_ALIGNMENT = 8 };

#define MAX_CAPTURE_BYTES (UINT64_C(1) << 32) /* of the file, and of what it unpacks to */

struct capture_contents {
    struct bytes description, data;
};

/* Pieces of data, each of which starts on a multiple of the alignment. */
typedef ARRAY(struct bytes) piece_list;

/* The file is written whole or not at all. All three throw, naming the file. */
void container_write(struct arena *arena, const char *path, struct bytes description,
                     piece_list data);
struct capture_contents container_read(struct arena *arena, const char *path);

/* Splits what the frame unpacks to. */
struct capture_contents container_split(struct diag *diag, const char *path, struct bytes unpacked);

static inline uint64_t container_padded(uint64_t size)
{
    return (size + CAPTURE_DATA_ALIGNMENT - 1) / CAPTURE_DATA_ALIGNMENT * CAPTURE_DATA_ALIGNMENT;
}

#endif
