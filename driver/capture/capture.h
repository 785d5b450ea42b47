/* A frame as data: objects, their first contents, and commands. It holds no machine code of ours
 * and knows no engine, and no run changes it, so any number of devices can replay one. */
#ifndef GCNSIM_DRIVER_CAPTURE_CAPTURE_H
#define GCNSIM_DRIVER_CAPTURE_CAPTURE_H

#include "driver/capture/data_type.h"
#include "driver/capture/golden_rules.h"
#include "driver/device/commands.h"

/* Bytes that a user can look at: a buffer, an image, or both at once. */
struct capture_resource {
    const char *name; /* null for one that nobody named */
    uint32_t index;   /* in capture.resources */
    uint32_t line;
    struct data_type type;
    uint32_t elements; /* of an image: those of level 0, for one sample */

    bool is_image;
    enum image_dimension dimension;
    struct image_layout layout;
    bool is_attachment, is_presented;
    bool is_written; /* a command may change it */

    uint32_t size;          /* bytes, with every level and sample */
    const uint8_t *initial; /* the first `initial_size` bytes; the rest start as zeros */
    uint32_t initial_size;

    const struct memory *memory;
    uint64_t offset;
    const struct buffer *buffer; /* may be null for an image */
    const struct image *image;   /* null unless a command uses it as one */
};

/* A Vulkan feature, property or extension, spelt as device_require() takes it. */
struct requirement {
    const char *name;
    uint32_t line;
};

/* One slice that is resolved into another. */
struct resolved_slice {
    struct image_box from, to;
};

struct capture {
    const char *path;
    struct golden_rules golden;
    ARRAY(struct requirement) requirements;
    ARRAY(const struct object *) objects; /* by id; each comes after those that it points to */
    ARRAY(const struct capture_resource *) resources;
    ARRAY(const struct command *) commands;

    /* capture_index() works these out. */
    ARRAY(uint32_t) draws; /* and dispatches: where each is among the commands */
    ARRAY(struct resolved_slice) resolves;
    const struct capture_resource *main_image; /* that the last draw renders to; may be null */
    uint32_t main_level, main_layer;
    uint32_t width, height; /* of the largest render targets */
};

/* Gives the object its kind and the next id. */
void capture_add_object(struct arena *arena, struct capture *capture, struct object *object,
                        enum object_kind kind);

/* Once the capture is complete. */
void capture_index(struct arena *arena, struct capture *capture);

static inline const struct command *capture_draw(const struct capture *capture, uint32_t number)
{
    return capture->commands.items[capture->draws.items[number]];
}

/* Null if there is none. */
const struct capture_resource *capture_resource_named(const struct capture *capture,
                                                      const char *name);

/* The object with this id if it is a pipeline, or else null. */
static inline const struct pipeline *capture_pipeline(const struct capture *capture, uint32_t id)
{
    const struct object *object = capture->objects.items[id];
    return object->kind == OBJECT_PIPELINE ? (const struct pipeline *)object : NULL;
}

/* How many draws and dispatches come before a position among the commands. */
uint32_t capture_draws_before(const struct capture *capture, uint32_t position);

/* How many commands make up the first `draws` draws and dispatches. What follows the last of them
 * is left out, or a clear could wipe its result, but its resolves are kept. */
uint32_t capture_commands_through(const struct capture *capture, uint32_t draws);

enum { ANY_SLICE = INT32_MAX };

/* Whether the image is attached, or an attachment is resolved into it, at this level and layer;
 * or anywhere, if the level is ANY_SLICE. */
bool capture_targets_reach(const struct capture *capture, const struct render_targets *targets,
                           const struct image *image, uint32_t level, uint32_t layer);

#endif
