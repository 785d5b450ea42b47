/* A scene around a fragment shader that comes on its own. */
#ifndef GCNSIM_DRIVER_AMBER_BARE_SHADER_H
#define GCNSIM_DRIVER_AMBER_BARE_SHADER_H

#include "driver/amber/scene.h"

/* Fills the screen, with something in every input, uniform and texture that it uses. Throws. */
struct scene *scene_around_shader(struct arena *arena, const char *path);

#endif
