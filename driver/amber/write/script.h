/* Turns one draw or dispatch back into a script, with its shaders and data. */
#ifndef GCNSIM_DRIVER_AMBER_WRITE_SCRIPT_H
#define GCNSIM_DRIVER_AMBER_WRITE_SCRIPT_H

#include "driver/capture/capture.h"
#include "driver/capture/replacements.h"
#include "driver/device/device.h"

#define SCRIPT_FILE_NAME "scene.amber"

struct excerpt {
    const struct capture *capture;
    struct device *device; /* which has run all that comes before the command */
    struct command command;
    const char *title;                   /* for the comment at the top */
    ARRAY(struct named_value) options;   /* for GOLDEN OPTION */
    ARRAY(const struct object *) blanks; /* buffers and images to write as zeros */
};

/* An image, or a range of a buffer, that the script declares. */
struct script_resource {
    const char *name;
    const struct object *object;
    const struct memory *memory;
    uint64_t offset, size; /* in the memory */
    struct data_type type;
    bool is_written;
};

/* The bytes of one with data are the device's, so they last until it runs again. */
struct script_file {
    const char *name;
    struct bytes bytes;
    bool has_data;
};

struct written_script {
    ARRAY(struct script_file) files; /* the script is the last */
    ARRAY(struct script_resource *) resources;
};

/* The command with the counts of an indirect one filled in. Both of these throw. */
struct command script_direct_command(struct arena *arena, struct device *device,
                                     const struct command *command);

/* The command is direct. What a script cannot say is refused by name. */
struct written_script script_write(struct arena *arena, const struct excerpt *excerpt);

#endif
