/* From a scene's shaders, and the user's replacements for them, to what each stage will run. */
#ifndef GCNSIM_DRIVER_AMBER_SOURCES_H
#define GCNSIM_DRIVER_AMBER_SOURCES_H

#include "debugger/session/options.h"
#include "driver/amber/scene.h"

struct stage_input {
    const struct scene_shader *shader; /* the replacement, if any; null for an absent stage */
    struct stage_source source;        /* empty for GCN code */
    struct stage_source replaced;      /* the source that GCN code stands in for, if it compiles */
};

struct pipeline_sources {
    struct stage_input stages[STAGE_COUNT];
};

/* One for each of the scene's pipelines; those that never run are left empty. Throws. */
const struct pipeline_sources *prepare_sources(struct arena *arena, const struct scene *scene,
                                               const struct options *options);

#endif
