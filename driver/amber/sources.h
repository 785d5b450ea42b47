/* From a scene's shaders, and the user's replacements for them, to what each stage will run. */
#ifndef GCNSIM_DRIVER_AMBER_SOURCES_H
#define GCNSIM_DRIVER_AMBER_SOURCES_H

#include "driver/amber/scene.h"
#include "driver/capture/replacements.h"

struct pipeline_sources {
    struct pipeline_stage stages[STAGE_COUNT];
    const struct reflection *reflections[STAGE_COUNT]; /* null where there is no SPIR-V */
};

/* One for each of the scene's pipelines; those that never run are left empty. Throws. */
const struct pipeline_sources *prepare_sources(struct arena *arena, const struct scene *scene,
                                               const struct source_options *options);

#endif
