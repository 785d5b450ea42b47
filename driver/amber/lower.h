/* Turns a scene into a capture, and the expectations that stand between its commands. */
#ifndef GCNSIM_DRIVER_AMBER_LOWER_H
#define GCNSIM_DRIVER_AMBER_LOWER_H

#include "driver/amber/sources.h"

struct placed_expectation {
    uint32_t position; /* how many of the capture's commands come before it */
    const struct scene_command *statement;
};

struct scene_warning {
    const char *message;
    uint32_t line;
};

struct lowered_scene {
    const struct scene *scene;
    struct capture capture;
    ARRAY(struct placed_expectation) expectations;
    ARRAY(struct scene_warning) warnings;
};

/* Runs the front end on the shaders too. The scene's buffers become the capture's resources.
 * Throws. */
const struct lowered_scene *lower_scene(struct arena *arena, const struct scene *scene,
                                        const struct source_options *options);

#endif
