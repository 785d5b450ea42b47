/* Opens a capture file as a capture that is ready to replay. */
#ifndef GCNSIM_DRIVER_CAPTURE_FILE_READ_H
#define GCNSIM_DRIVER_CAPTURE_FILE_READ_H

#include "driver/capture/file/container.h"
#include "driver/capture/replacements.h"

static inline bool is_capture_path(const char *path)
{
    return path_has_extension(path, ".gcap");
}

/* Both validate every shader, put the user's replacements in, and throw. */
struct capture *capture_read(struct arena *arena, const char *path,
                             const struct source_options *options);
struct capture *capture_from_contents(struct arena *arena, const char *path,
                                      struct capture_contents contents,
                                      const struct source_options *options);

#endif
