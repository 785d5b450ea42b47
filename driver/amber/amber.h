/* AmberScript, the language of the Vulkan conformance suite's script tests. docs/scenes.md lists
 * the keywords that we add. */
#ifndef GCNSIM_DRIVER_AMBER_AMBER_H
#define GCNSIM_DRIVER_AMBER_AMBER_H

#include "driver/amber/scene.h"

/* `text` has LF line ends. The files that it names are looked for beside `path`. Throws. */
struct scene *amber_read(struct arena *arena, const char *path, const char *text);

#endif
